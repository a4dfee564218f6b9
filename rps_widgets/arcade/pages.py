"""The arcade's pages. Each imports what it needs only when it is opened."""

import sys
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import rps_widgets
from rps_widgets.arcade.classic_page import ClassicPage
from rps_widgets.engine.game import Game
from rps_widgets.engine.registry import all_games, game_named, game_names
from rps_widgets.widgets.screen import Screen

TITLE = "Rock, Paper, Scissors"

# Under Pyodide, as on the static site, there are no sockets, processes or lasting files.
HAS_SERVER = sys.platform != "emscripten"


class Page(NamedTuple):
    caption: str
    picture: str
    build: Callable[[], Screen]
    has_rules: bool = False  # on the Rules page, under its own address
    needs_server: bool = False

    @property
    def tab_title(self) -> str:
        return TITLE if self.build is ClassicPage else f"{self.caption} · {TITLE}"


def _rules() -> Screen:
    from rps_widgets.arcade.rules_page import RulesPage

    return RulesPage(has_server=HAS_SERVER)


def _contact() -> Screen:
    from rps_widgets.arcade.contact import ContactPage

    return ContactPage()


def _solo(game: Game) -> Screen:
    from rps_widgets.widgets.solo import SoloScreen

    return SoloScreen(game, options={}, seed=None, autosave=True)


# In the menu, the games that have solo pages come between these two groups.
# The lambdas delay each import, which happens when `rps_widgets` is first asked for the name.
FIRST = {"classic": Page("Classic", "rock", ClassicPage, has_rules=True)}
LAST = {
    "lobby": Page("Play online", "spock", lambda: rps_widgets.Lobby(), needs_server=True),
    "classroom": Page("Classroom", "scissors", lambda: rps_widgets.Classroom(), needs_server=True),
    "arena": Page(
        "Bot arena", "trophy", lambda: rps_widgets.Arena(), has_rules=True, needs_server=True
    ),
    "rules": Page("Rules", "question", _rules),
    "contact": Page("Contact", "paper", _contact, needs_server=True),
}
HOST_PAGES: dict[str, Page] = {}  # what only one host has, which that host adds


def page_at(address: str) -> Page | None:
    """Return one page, without importing any game but its own."""
    game = game_named(address) if address in game_names() else None
    if game and game.solo:
        return Page(game.title, game.solo.icon, partial(_solo, game), has_rules=True)
    page = (FIRST | HOST_PAGES | LAST).get(address)
    return page if page and (HAS_SERVER or not page.needs_server) else None


def all_pages() -> dict[str, Page]:
    """Return the pages by address, in the order of the menu."""
    games = sorted((game.solo.menu_place, game.name) for game in all_games() if game.solo)
    addresses = [*FIRST, *(name for _, name in games), *HOST_PAGES, *LAST]
    return {address: page for address in addresses if (page := page_at(address))}
