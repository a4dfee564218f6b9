"""The parts around the board. The `controls` trait says which of them are shown."""

from functools import partial
from typing import Any

from ipywidgets import Label, Widget

from rps_widgets.games.classic.friend import Friend
from rps_widgets.games.classic.friend_keys import friend_keys
from rps_widgets.games.classic.history import to_csv
from rps_widgets.games.classic.insights.panel import InsightsPanel
from rps_widgets.games.classic.opponent import LEVEL_OF, LEVELS
from rps_widgets.hands import Hand
from rps_widgets.widgets.bridge import Attributes
from rps_widgets.widgets.parts import button, html, label, row
from rps_widgets.widgets.switch import Switch


class Controls:
    """Each control does what code can do: it calls a method of the game, or sets a trait."""

    def __init__(self, game: Any) -> None:
        self._game = game  # an RpsGame, which imports this module
        self._own: list[tuple[str, object]] = []  # the latest opponent that is not a level
        self._has_keys = False
        self._described: object = None  # what the attributes were last worked out for
        self._title: Label | None = None
        self._levels: Switch | None = None
        self._panel: InsightsPanel | None = None

    @property
    def fit_opponent(self) -> bool:
        """Whether the controls are still right for the current opponent."""
        return self._is_friend() == self._has_keys and (self._has_keys or self._is_on_switch())

    def around(self, board: list[Widget]) -> list[Widget]:
        """Rebuild the controls, and return them with the board in its place among them."""
        game, say = self._game, self._game._say
        self._has_keys, self._described = self._is_friend(), None
        shown = set(game.controls) - ({"levels", "panel"} if self._has_keys else set())
        if not (self._has_keys or self._is_on_switch()):
            self._own = [(game._referee.opponent.name, self._selected())]
        self._levels = self._make_levels() if "levels" in shown else None
        self._panel = self._make_panel() if "panel" in shown else None
        # ipywidgets redraws all that follows a new child, so the title is kept.
        self._title = (self._title or label("", "rps-title")) if "title" in shown else None
        if self._title:
            self._title.value = say.title()
        keys = self._make_keys() if self._has_keys else None
        rules = None if game._hands.is_built_in else html(say.rules(), "rps-beats")
        parts = [self._title, *board, keys, rules, self._make_actions(), self._levels, self._panel]
        return [part for part in parts if part is not None]

    def draw(self) -> None:
        game = self._game
        if self._panel:
            self._panel.draw(game.panel_open)
        opponent = game._referee.opponent
        if (state := (opponent, opponent.is_waiting, game.panel_open)) != self._described:
            self._described = state
            game._bridge.describe(self._attributes())

    def _attributes(self) -> Attributes:
        """Return what screen readers and the stylesheets need to know of the controls."""
        say = self._game._say
        state = "waiting" if self._game._referee.opponent.is_waiting else ""
        attributes = {
            ":scope": {"role": "group", "aria-label": say("name"), "data-friend": state},
            ".rps-reset": {"aria-label": say("reset"), "aria-keyshortcuts": "R"},
            ".rps-exit": {"aria-label": say("exit"), "aria-keyshortcuts": "X"},
        }
        if self._levels:
            attributes |= self._levels.attributes(self._selected())
            attributes[".rps-opponent"]["aria-label"] = say("opponent")
        if self._panel:
            attributes |= self._panel.attributes()
        return attributes

    def _is_friend(self) -> bool:
        return isinstance(self._game._referee.opponent, Friend)

    def _is_on_switch(self) -> bool:
        return self._selected() in [*LEVELS, *(value for _, value in self._own)]

    def _selected(self) -> object:
        choice = self._game._referee.opponent.choice
        return LEVEL_OF.get(choice, choice) if isinstance(choice, str) else self._game.opponent

    def _make_actions(self) -> Widget | None:
        game = self._game
        buttons: list[Widget] = [
            button(game._say(name), game._guarded(action), f"rps-{name}")
            for name, action in {"reset": game.reset, "exit": game._exit}.items()
            if name in game.controls
        ]
        return row(buttons, "rps-actions") if buttons else None

    def _make_levels(self) -> Switch:
        game = self._game
        options = [*((game._say(level), level) for level in LEVELS), *self._own]
        return Switch("Opponent", options, game._guarded(partial(setattr, game, "opponent")))

    def _make_panel(self) -> InsightsPanel:
        game = self._game
        toggle, download = game._guarded(self._toggle_panel), game._guarded(self._download)
        return InsightsPanel(game._referee, game._say, toggle, download)

    def _make_keys(self) -> Widget:
        game = self._game
        return friend_keys(game._hands, game._say, game._bridge, game._guarded(self._throw_by_key))

    def _throw_by_key(self, seat: int, hand: Hand) -> None:
        friend = self._game._referee.opponent
        if isinstance(friend, Friend) and not (friend.has_thrown(seat) or self._game.over):
            friend.seat_to_throw = seat
            self._game.play(hand)

    def _toggle_panel(self) -> None:
        self._game.panel_open = not self._game.panel_open

    def _download(self) -> None:
        self._game._bridge.download("rps-history.csv", to_csv(self._game._referee.rounds))
