"""The classroom: a whole class plays in one room, with a projector and their phones."""
