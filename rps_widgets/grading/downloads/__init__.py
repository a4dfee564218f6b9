"""Reads what a learning system hands a teacher: one module for each system's layout."""
