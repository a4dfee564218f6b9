"""The classic game: one person against the computer, round after round."""
