"""What you see while you are at a table."""

from collections.abc import Callable

from markupsafe import Markup

from rps_widgets.engine.board import Board
from rps_widgets.engine.registry import game_named
from rps_widgets.online import protocol
from rps_widgets.online.protocol import TableView
from rps_widgets.online.screen import drawing
from rps_widgets.online.table import RemoteTable


class TablePage:
    """The waiting room, and then the game's own board."""

    def __init__(self, seen: TableView, send: Callable[[protocol.Request], None]) -> None:
        self.table = RemoteTable(seen, send)
        self._board: Board[object] | None = None
        self._leaving = False

    def show(self, seen: TableView) -> None:
        if seen is not self.table.seen:
            self.table.show(seen)
        if not self.table.is_readable:
            self._board = None
        elif seen.view is not None and not self._board:
            self._board = game_named(seen.game).board(self.table)

    def click(self, click: str) -> protocol.Request | None:
        """Answer a click, and return the request that it calls for, if any."""
        table = self.table
        self._leaving = click == "ask"
        requests = {
            "leave": protocol.Leave,
            "rematch": protocol.Rematch,
            # The click names the number of free seats, so a double click adds only one computer.
            f"computer:{table.seen.players.count(None)}": protocol.AddComputer,
        }
        if click in requests:
            return requests[click](table.id)
        if self._board:
            self._board.receive(click)
        return None

    def draw(self) -> list[Markup]:
        seen = self.table.seen
        instead = drawing.waiting_room(seen) if self.table.is_readable else drawing.UNREADABLE
        middle = self._board.draw() if self._board else [instead]
        top = drawing.table_top(seen, self._leaving and not self.table.over)
        return [top, *middle, drawing.table_bottom(seen), drawing.share(seen)]

    def news(self) -> str:
        if not self.table.is_readable:
            return drawing.UNREADABLE.striptags()
        return self._board.news() if self._board else "Waiting for players."
