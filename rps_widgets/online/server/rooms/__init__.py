"""Classrooms on the table server."""
