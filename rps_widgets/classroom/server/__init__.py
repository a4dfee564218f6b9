"""The rooms' part of the server."""
