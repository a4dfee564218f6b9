"""Finds the games. Each is imported only when it is asked for by name."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the menu needs no msgspec, which the site's snapshot cannot hold
    from rps_widgets.engine.game import Game

PACKAGE = "rps_widgets.games"


@cache
def game_names() -> tuple[str, ...]:
    """Return the names of the folders in `games/` that have a `game.py`."""
    folders = map(Path, import_module(PACKAGE).__path__)
    # The static site has only .pyc files.
    paths = (path for folder in folders for path in folder.glob("*/game.py*"))
    return tuple(sorted({path.parent.name for path in paths}))


def game_named(name: str) -> "Game":
    if name not in game_names():
        raise ValueError(f"{name!r:.60} is not a game: choose one of {', '.join(game_names())}")
    game: Game = import_module(f"{PACKAGE}.{name}.game").GAME
    return game


def menu_entries() -> list[tuple[str, str, str]]:
    """Return the name, title and icon of each game with solo pages, without loading any game."""
    packages = {name: import_module(f"{PACKAGE}.{name}") for name in game_names()}
    names = [name for name in packages if hasattr(packages[name], "MENU_PLACE")]
    names.sort(key=lambda name: packages[name].MENU_PLACE)
    return [(name, packages[name].TITLE, packages[name].ICON) for name in names]


def all_games() -> list["Game"]:
    return [game_named(name) for name in game_names()]
