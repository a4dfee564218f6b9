"""Janken Bossu: win your way up the office, with five hands."""
