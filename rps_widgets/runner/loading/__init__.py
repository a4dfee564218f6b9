"""Turns an entrant into a player of one match. Both back ends use it."""
