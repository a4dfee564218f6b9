"""Declares this game, so that the registry finds it."""

from rps_widgets.engine.game import Game
from rps_widgets.games.cards import TITLE
from rps_widgets.games.cards.board import CardBoard
from rps_widgets.games.cards.manual import MANUAL
from rps_widgets.games.cards.pages import CardPages
from rps_widgets.games.cards.rules import CardRules
from rps_widgets.hands import NAMES

GAME = Game(
    name="cards",
    title=TITLE,
    rules=CardRules(),
    board=CardBoard,
    manual=MANUAL,
    solo=CardPages(),
    shared_pictures=(*NAMES[:3], "trophy"),
    migrations=[dict],  # version 2 only adds fields, which have defaults
    preselected={"rules": "full"},
)
