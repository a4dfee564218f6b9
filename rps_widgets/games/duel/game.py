"""The declaration by which the rest of the package finds this game."""

from rps_widgets.engine.game import Game
from rps_widgets.games.duel.board import DuelBoard
from rps_widgets.games.duel.manual import MANUAL
from rps_widgets.games.duel.rules import DuelRules
from rps_widgets.hands import NAMES

GAME = Game(
    name="duel",
    rules=DuelRules(),
    board=DuelBoard,
    manual=MANUAL,
    shared_pictures=(*NAMES, "question"),
)
