"""The Set step, in which a teacher writes an assignment and hands it out."""
