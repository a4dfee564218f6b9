"""The arcade's pages, in the order of its menu."""

from importlib import import_module
from typing import Any, NamedTuple

from rps_widgets.widgets.screen import Screen


class Page(NamedTuple):
    caption: str
    picture: str
    home: str  # "module:Class", which is imported only when the page is opened
    options: dict[str, Any]

    def build(self) -> Screen:
        module, name = self.home.split(":")
        screen: Screen = getattr(import_module(f"rps_widgets.{module}"), name)(**self.options)
        return screen


KEPT = {"autosave": True}

# By address.
PAGES = {
    "classic": Page("Classic", "rock", "dashboard.classic_page:ClassicPage", {}),
    "campaign": Page("Janken Bossu", "campaign/bossu", "games.campaign.screen:Campaign", KEPT),
    "regatta": Page("Regatta", "regatta/crab", "games.regatta.screen:Regatta", KEPT),
    "cards": Page("Janken Phases", "cards/wild", "games.cards.screen:Cards", KEPT),
    "lobby": Page("Play online", "spock", "online.screen.lobby:Lobby", {}),
    "arena": Page("Bot arena", "campaign/trophy", "arena.screen.arena:Arena", {}),
    "rules": Page("Rules", "question", "dashboard.rules_page:RulesPage", {}),
    "contact": Page("Contact", "paper", "dashboard.contact:ContactPage", {}),
}
