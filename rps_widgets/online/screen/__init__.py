"""The `Lobby` widget."""
