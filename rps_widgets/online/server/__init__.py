"""The table server: the one authority on every online game."""
