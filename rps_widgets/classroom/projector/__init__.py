"""The `Classroom` widget, for a projector."""
