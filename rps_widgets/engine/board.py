"""How a game on the engine looks, and what its buttons do."""

from abc import ABC, abstractmethod
from typing import Generic, cast

from markupsafe import Markup

from rps_widgets.common.markup import NOTHING, flag, is_for_game, parse_click, tag, tile
from rps_widgets.engine.rules import View
from rps_widgets.engine.table import Table
from rps_widgets.hands import NAMES


class Board(ABC, Generic[View]):
    """Draws a table's view and turns clicks into actions, alone or at an online table.

    It holds only what the rules do not care about, such as which hand is picked.
    """

    def __init__(self, table: Table) -> None:
        self.table = table
        self.toggles: dict[str, bool] = {}
        """On/off settings that last from turn to turn. A solo screen keeps them over a reload."""
        table.observe(self._on_new_view, "view")

    @property
    def view(self) -> View:
        return cast(View, self.table.view)

    def name(self, seat: int) -> str:
        """Return a seat's name as the viewer reads it."""
        return "You" if seat == self.table.seat else self.table.names[seat]

    @abstractmethod
    def draw(self) -> list[Markup]:
        """Return the regions of the scene."""

    @abstractmethod
    def news(self) -> str:
        """Return what a screen reader says about the scene."""

    @abstractmethod
    def click(self, verb: str, argument: str) -> None:
        """Handle a click. Both arguments come from a browser, and may be anything."""

    def sync(self) -> None:
        """Update the board's own state, such as the picked hand, when a new view arrives."""

    def _on_new_view(self, _change: object) -> None:
        if self.table.is_readable:
            self.sync()

    def receive(self, click: str) -> None:
        """Pass a click on to `click`, unless it was made in an earlier turn or another game."""
        verb, argument, turn = parse_click(click)
        if turn in ("", str(self.table.turn)) and is_for_game(click, self.table.id):
            self.click(verb, argument)

    @classmethod
    def settings(cls, options: dict[str, object]) -> Markup:
        """Return `choices` for the game's options. Each sends `set:option:value`."""
        return NOTHING

    @classmethod
    def summary(cls, options: dict[str, object]) -> str:
        """Put a table's options into a few words, for the lobby and for "Continue"."""
        return ""


def with_setting(options: dict[str, object], setting: str) -> dict[str, object]:
    """Return `options` with the change that a button in `Board.settings` asks for."""
    name, _, text = setting.partition(":")
    words: dict[str, object] = {"True": True, "False": False}
    return {**options, name: int(text) if text.isdecimal() else words.get(text, text)}


def throw_buttons(hands: int, thrown: int | None, turn: str) -> Markup:
    """Return a button for each hand, which sends `throw:name`. They are disabled after a throw."""
    more = {"turn": turn, "aria_disabled": flag(thrown is not None)}
    buttons = (
        tile(f"throw:{name}", name, hand == thrown, key=str(hand + 1), **more)
        for hand, name in enumerate(NAMES[:hands])
    )
    return tag("div.hand-row", buttons, role="group", aria_label="Hands")
