"""The classic game as the arcade shows it, against the computer or a friend."""

from collections.abc import Callable
from typing import Any

from rps_widgets.common.text import listed
from rps_widgets.games.classic import journal
from rps_widgets.games.classic.opponent import LEVEL_OF, LEVELS
from rps_widgets.games.classic.screen import RpsGame
from rps_widgets.widgets.app_screen import AppScreen
from rps_widgets.widgets.errors import DownloadError
from rps_widgets.widgets.overlays import Answer


class KeptGame(RpsGame, AppScreen):
    """A game that its tab keeps over a reload, under the name `memory`."""

    _refusals = (journal.JournalError,)
    _opponents: tuple[str, ...] = tuple(LEVELS.values())  # those that a kept game may name

    def __init__(self, memory: str, opponent: str = "random", **settings: Any) -> None:
        self._journal = journal.Journal([])
        super().__init__(opponent, **settings)
        self._listen("recall_tab", self._recall)
        self._bridge.tab_memory = memory

    def _recall(self, text: str) -> None:
        try:
            if not self._referee.rounds:
                journal.restore(self._referee, text, self._opponents)
        except DownloadError as error:
            journal.restore(self._referee, f"{text} {LEVELS['normal']}", self._opponents)
            raise DownloadError(f"{error}. Your game goes on at Normal") from error
        finally:
            self.opponent = LEVEL_OF[self._referee.opponent.name]
            self._draw()

    def _draw(self, is_news: bool = False, reveal: bool = False) -> None:
        # The journal's change is sent in the same message as the drawing.
        with self._bridge.hold_sync():
            super()._draw(is_news, reveal)
            if self._journal.rounds is not self._referee.rounds:  # a reset makes a new list
                self._journal = journal.Journal(self._referee.rounds)
            self._bridge.remember_in_tab(self._text_to_keep())

    def _text_to_keep(self) -> str:
        return self._journal.text(self._referee.opponent.name)


class ClassicPage(KeptGame):
    """Asks before its Exit ends what other pages hold."""

    lost_by_exit: Callable[[], list[str]] = list
    """Returns what the rest of the arcade would lose by Exit."""

    def __init__(self) -> None:
        super().__init__("classic game")

    def _exit(self) -> None:
        if lost := self.lost_by_exit():
            question = f"Exit closes the whole arcade, including {listed(lost)}."
            self._ask(question, Answer("Stay"), Answer("Exit anyway", self._leave))
        else:
            self._leave()

    def _leave(self) -> None:
        self._bridge.remember_in_tab("")
        super()._exit()


class FriendPage(RpsGame):
    def __init__(self) -> None:
        # It has no Exit, which on the dashboard would close the whole arcade.
        super().__init__("friend", controls=["title", "reset"])
        self.add_class("rps-friend")

    def unfinished_work(self) -> str:
        return "your game with a friend" if self.history else ""
