"""Reads a learning system's download and gradebook, for tournaments and for marks alike."""
