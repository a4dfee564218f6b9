"""The tables' part of the server: the one authority on every online game."""
