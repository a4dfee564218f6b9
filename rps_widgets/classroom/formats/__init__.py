"""The ways in which a room can play: one `Format` in each file."""
