"""Declares this game, so that the registry finds it."""

from rps_widgets.engine.game import Game
from rps_widgets.games.duel.board import DuelBoard
from rps_widgets.games.duel.rules import DuelRules
from rps_widgets.hands import NAMES

GAME = Game(
    name="duel",
    title="Duel",
    rules=DuelRules(),
    board=DuelBoard,
    manual=(
        "Open a table under Play online, and wait for a friend or add the computer. Each throw "
        "stays sealed on the server until both are in, so nobody gains by being slow. The first "
        "to the agreed number of wins takes the duel.",
    ),
    shared_pictures=(*NAMES, "question"),
)
