"""Janken Bossu: win your way up the office, with five hands."""

TITLE = "Janken Bossu"
ICON, MENU_PLACE = "campaign/bossu", 1
