"""A game's declaration: all that the engine, the lobby and the arcade need to know of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic

from markupsafe import Markup

from rps_widgets.common import assets
from rps_widgets.engine.board import Board
from rps_widgets.engine.rules import Rules, View

Migration = Callable[[dict[str, Any]], dict[str, Any]]


class SoloPages(ABC, Generic[View]):
    """The pages around the board in a game against the computer."""

    keys: ClassVar[Sequence[tuple[str, str]]] = ()
    """Each hot key, and what it does."""

    @abstractmethod
    def front(self, settings: Markup, start_buttons: Markup) -> Markup:
        """Return the first page, which must hold `start_buttons`."""

    @abstractmethod
    def introduction(self, settings: Markup, options: dict[str, object]) -> Markup:
        """Return the second page: how to play, and the buttons of `markup.back_or_start`."""

    @abstractmethod
    def options_in(self, view: View) -> dict[str, object]:
        """Return the options with which the game in `view` was started."""

    def scene(self, board: Board[View]) -> list[Markup]:
        """Return the running game's regions. A button in them may send "restart" or "again"."""
        return board.draw()


@dataclass(frozen=True, kw_only=True)
class Game:
    """A game's declaration. Each `games/<name>/game.py` defines one as `GAME`."""

    name: str
    """The folder's name, which is also the game's name in saves and in the protocol."""
    title: str
    rules: Rules[Any, Any, Any, Any]
    board: type[Board[Any]]
    manual: Sequence[str]
    """Its paragraphs on the Rules page, as text or as markup."""
    solo: SoloPages[Any] | None = None
    """Its pages for play against the computer. Its `__init__.py` puts it in the menu."""
    shared_pictures: Sequence[str] = ()
    """The pictures that it uses from the package's own `res/`, such as the hands."""
    migrations: Sequence[Migration] = ()
    """Each function upgrades a saved state, as decoded JSON, by one version."""
    preselected: Mapping[str, object] = field(default_factory=dict)
    """The options that its front page and the lobby start with, if not the `Options` defaults."""

    @property
    def version(self) -> int:
        """The version of its state, which each migration raises by one."""
        return 1 + len(self.migrations)

    @property
    def stylesheets(self) -> list[str]:
        return assets.of_game(self.name, "css")

    @property
    def pictures(self) -> list[str]:
        return [*self.shared_pictures, *assets.of_game(self.name, "res")]
