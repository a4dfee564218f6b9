"""A dragon-boat race in which every obstacle is a hand."""

TITLE = "Regatta"
ICON, MENU_PLACE = "regatta/crab", 2
