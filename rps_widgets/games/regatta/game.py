"""Declares this game, so that the registry finds it."""

from rps_widgets.engine.game import Game
from rps_widgets.games.regatta import TITLE
from rps_widgets.games.regatta.board import RegattaBoard
from rps_widgets.games.regatta.manual import MANUAL
from rps_widgets.games.regatta.pages import RegattaPages
from rps_widgets.games.regatta.rules import RegattaRules
from rps_widgets.hands import NAMES

GAME = Game(
    name="regatta",
    title=TITLE,
    rules=RegattaRules(),
    board=RegattaBoard,
    manual=MANUAL,
    solo=RegattaPages(),
    shared_pictures=NAMES[:3],
    migrations=[dict],  # version 2 only adds fields, which have defaults
)
