"""Janken Phases: phase rummy, with the three hands as suits."""

TITLE = "Janken Phases"
ICON, MENU_PLACE = "cards/wild", 3
