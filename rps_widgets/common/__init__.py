"""What any folder may use."""
