"""The arcade's pages. Each imports what it needs only when it is opened."""

import sys
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import rps_widgets
from rps_widgets.arcade.classic_page import ClassicPage, FriendPage
from rps_widgets.common.markup import join, tag
from rps_widgets.engine.registry import game_named, menu_entries
from rps_widgets.widgets.screen import Screen
from rps_widgets.widgets.stage import Stage

TITLE = "Rock, Paper, Scissors"
NO_TABLES = "Online tables need a server, and this site has none. You can still play a friend here."

# Under Pyodide, as on the static site, there are no sockets, processes or lasting files.
HAS_SERVER = sys.platform != "emscripten"


class Page(NamedTuple):
    caption: str
    picture: str
    build: Callable[[], Screen]
    has_rules: bool = False  # on the Rules page, under its own address
    needs_server: bool = False
    pitch: str = ""  # a page that has one gets a wide tile under the classic game
    leads_to: str = ""  # the page whose tile stands under this one

    @property
    def tab_title(self) -> str:
        return TITLE if self.build is ClassicPage else f"{self.caption} · {TITLE}"


class NoServerPage(Screen):
    """What a link to the lobby opens on the static site."""

    _stylesheets = ("stage", "pages")

    def __init__(self) -> None:
        super().__init__("Play online")
        self.add_class("rps-no-server")
        stage = Stage()
        stage.show([join(tag("h1", "Play online"), tag("p", NO_TABLES))])
        self._lay_out([stage])


def _challenge() -> Screen:
    from rps_widgets.arcade.challenge.page import ChallengePage

    return ChallengePage()


def _rules() -> Screen:
    from rps_widgets.arcade.rules_page import RulesPage

    return RulesPage(has_server=HAS_SERVER)


def _contact() -> Screen:
    from rps_widgets.arcade.contact import ContactPage

    return ContactPage()


def _solo(name: str) -> Screen:
    from rps_widgets.widgets.solo import SoloScreen

    return SoloScreen(game_named(name), options={}, seed=None, autosave=True)


# In the menu, the games that have solo pages come between these two groups.
# The lambdas delay each import, which happens when `rps_widgets` is first asked for the name.
FIRST = {
    "classic": Page("Classic", "rock", ClassicPage, has_rules=True),
    "challenge": Page(
        "Challenge", "eye", _challenge, pitch="Thirty throws against a bot that reads you"
    ),
}
LAST = {
    "friend": Page("Play a friend", "friends", FriendPage),
    "lobby": Page("Play online", "spock", lambda: rps_widgets.Lobby(), needs_server=True),
    "classroom": Page("Classroom", "scissors", lambda: rps_widgets.Classroom(), needs_server=True),
    "arena": Page(
        "Bot arena", "trophy", lambda: rps_widgets.Arena(), has_rules=True, needs_server=True
    ),
    "rules": Page("Rules", "question", _rules),
    "contact": Page("Contact", "paper", _contact, needs_server=True),
}
# Without a server this page is in no menu, but a link may still lead to it.
STAND_INS = {"lobby": Page("Play online", "spock", NoServerPage, leads_to="friend")}
HOST_PAGES: dict[str, Page] = {}  # what only one host has, which that host adds


def all_pages() -> dict[str, Page]:
    """Return this host's pages by address, in the order of the menu."""
    games = {
        name: Page(title, icon, partial(_solo, name), has_rules=True)
        for name, title, icon in menu_entries()
    }
    pages = FIRST | games | HOST_PAGES | LAST
    return {name: page for name, page in pages.items() if HAS_SERVER or not page.needs_server}
