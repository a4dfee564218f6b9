"""Plays bots' matches. `confined/` and `loading/` are private: `backends.py` is the way in."""
