"""Unpacks what a learning system hands a teacher, and restores the students' files."""
