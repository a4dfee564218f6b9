"""What you see while you are at a table."""

import re
import time
from collections.abc import Callable

from markupsafe import Markup

from rps_widgets.common.text import sentence
from rps_widgets.engine.board import Board
from rps_widgets.engine.registry import game_named
from rps_widgets.online import protocol
from rps_widgets.online.protocol import TableView
from rps_widgets.online.screen import drawing, table_drawing
from rps_widgets.online.table import RemoteTable
from rps_widgets.server.protocol import Person, Request


class TablePage:
    """The waiting room, and then the game's own board."""

    def __init__(self, seen: TableView, send: Callable[[Request], None], server: str) -> None:
        self.table = RemoteTable(seen, send)
        self._board: Board[object] | None = None
        self._server, self._leaving = server, False
        self._shown_at = time.monotonic()

    def show(self, seen: TableView) -> None:
        if seen is not self.table.seen:
            self.table.show(seen)
            self._shown_at = time.monotonic()
        self.table.names = tuple(map(_name_on_the_board, seen.players))
        if not self.table.is_readable or seen.ending in ("forfeit", "void"):
            self._board = None
        elif seen.view is not None and not self._board:
            self._board = game_named(seen.game).board(self.table)

    def click(self, click: str) -> Request | None:
        """Answer a click, and return the request that it calls for, if any."""
        table, name = self.table, click.partition("@")[0]
        self._leaving = name == "ask"
        requests = {
            "leave": protocol.Leave,
            "rematch": protocol.Rematch,
            # The click names the number of free seats, so a double click adds only one computer.
            f"computer:{table.seen.players.count(None)}": protocol.AddComputer,
        }
        if name in requests:
            return requests[name](table.id)
        if self._board:
            self._board.receive(click)
        return None

    def draw(self) -> list[Markup]:
        seen = self.table.seen
        return [
            table_drawing.top(seen, self._leaving and not self.table.over),
            table_drawing.clock(seen, time.monotonic() - self._shown_at),
            *(self._board.draw() if self._board else [self._instead_of_the_board()]),
            table_drawing.bottom(seen),
            table_drawing.share(seen, self._server),
        ]

    def news(self) -> str:
        happenings = (line.striptags() for line in table_drawing.happenings(self.table.seen))
        if self._board:
            return " ".join([*happenings, self._board.news()])
        words = re.findall("<(?:h2|p)\\b.*?</(?:h2|p)>", self._instead_of_the_board())
        return " ".join([*(sentence(Markup(block).striptags()) for block in words), *happenings])

    def _instead_of_the_board(self) -> Markup:
        seen = self.table.seen
        if not self.table.is_readable:
            return drawing.UNREADABLE
        return table_drawing.walk_out(seen) if seen.ending else table_drawing.waiting_room(seen)


def _name_on_the_board(player: Person | None) -> str:
    """Name a leaver's seat after the computer, since a win there would not be the leaver's."""
    if player and player.left and player.stand_in:
        return f"Computer for {player.name}"
    return player.name if player else ""
