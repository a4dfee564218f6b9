"""A game unlike ours: it has no secrets, can be drawn, and a seat acts often in one round."""

TITLE = "Dice"
ICON, MENU_PLACE = "dice/die", 9
