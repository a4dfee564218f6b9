"""The panel below the game: why the computer threw what it did, and how you play."""
