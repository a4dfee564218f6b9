"""The table of a game against the computer."""

import secrets
from typing import Any

from rps_widgets.engine.match import Match
from rps_widgets.engine.table import Table, computer_name


class LocalTable(Table):
    """Seat 0 of a match in this process."""

    def __init__(self, match: Match) -> None:
        super().__init__()
        self.id = secrets.token_hex(3)  # not the seed: one save can be loaded twice
        self.match, self.game, self.seat = match, match.game, 0
        self.names = ("You", *(computer_name(seat) for seat in range(1, len(match.seats))))
        self._refresh()

    def act(self, action: object) -> None:
        self.match.submit(0, action, self.turn)
        self._refresh()

    def hint(self) -> Any:
        return self.match.hint(0)

    def _refresh(self) -> None:
        self.turn, self.over = self.match.turn, self.match.over
        self.view = self.match.view(0)
