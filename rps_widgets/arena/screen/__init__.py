"""The `Arena` widget."""
