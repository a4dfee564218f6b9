"""Turns an entrant into a player of one match. Every back end uses it."""
