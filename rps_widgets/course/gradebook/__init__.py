"""The teacher's own CSV file: who is in it, and where the marks go."""
