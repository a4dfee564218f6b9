"""Rock, paper, scissors for Jupyter.

>>> from rps_widgets import RpsGame
>>> game = RpsGame(opponent="constant")
>>> game.play("paper")
>>> game.human.score
1
>>> game.close()
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rps_widgets import bots as bots
    from rps_widgets.arcade.screen import Arcade as Arcade
    from rps_widgets.arena.api import tournament as tournament
    from rps_widgets.arena.screen.arena import Arena as Arena
    from rps_widgets.arena.spar import spar as spar
    from rps_widgets.classroom.analysis.lesson import analyse as analyse
    from rps_widgets.classroom.projector.screen import Classroom as Classroom
    from rps_widgets.engine.match import Match as Match
    from rps_widgets.engine.rules import IllegalAction as IllegalAction
    from rps_widgets.engine.saves import SaveError as SaveError
    from rps_widgets.games.campaign.screen import Campaign as Campaign
    from rps_widgets.games.cards.screen import Cards as Cards
    from rps_widgets.games.classic.screen import RpsGame as RpsGame
    from rps_widgets.games.regatta.screen import Regatta as Regatta
    from rps_widgets.grading.api import check as check
    from rps_widgets.grading.api import grade as grade
    from rps_widgets.hands import Hands as Hands
    from rps_widgets.hands import Rps as Rps
    from rps_widgets.online.screen.lobby import Lobby as Lobby
    from rps_widgets.player import Player as Player
    from rps_widgets.widgets.hand_picker import HandPicker as HandPicker
    from rps_widgets.widgets.scoreboard import Scoreboard as Scoreboard

# Each name is imported on first use, so a script that only needs the rules loads no widget.
_HOMES = {
    "Arcade": "arcade.screen",
    "Arena": "arena.screen.arena",
    "Campaign": "games.campaign.screen",
    "Cards": "games.cards.screen",
    "Classroom": "classroom.projector.screen",
    "HandPicker": "widgets.hand_picker",
    "Hands": "hands",
    "IllegalAction": "engine.rules",
    "Lobby": "online.screen.lobby",
    "Match": "engine.match",
    "Player": "player",
    "Regatta": "games.regatta.screen",
    "Rps": "hands",
    "RpsGame": "games.classic.screen",
    "SaveError": "engine.saves",
    "Scoreboard": "widgets.scoreboard",
    "analyse": "classroom.analysis.lesson",
    "check": "grading.api",
    "grade": "grading.api",
    "spar": "arena.spar",
    "tournament": "arena.api",
}
__all__ = sorted([*_HOMES, "bots"])


def __getattr__(name: str) -> object:
    if name == "bots":
        return import_module(f"{__name__}.bots")
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
