"""A game unlike ours: it has no secrets, can be drawn, and a seat acts often in one round."""
