"""Runs any game that has `Rules`. It knows no particular game and no widget."""
