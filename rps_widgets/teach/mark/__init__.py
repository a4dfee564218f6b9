"""The step in which a teacher marks a class."""
