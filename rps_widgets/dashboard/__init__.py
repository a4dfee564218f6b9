"""The game as a web page of its own, served by Voila."""
