"""A dragon-boat race in which every obstacle is a hand."""
