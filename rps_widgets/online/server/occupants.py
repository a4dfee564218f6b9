"""Who is at a table, as it is stored."""

from typing import Any

from msgspec import Struct

from rps_widgets.online.protocol import Ending, Status, TableSummary
from rps_widgets.server.protocol import Person


class Occupant(Struct, omit_defaults=True):
    name: str
    user: int | None = None  # the computer has none
    guest: bool = False
    away_since: float | None = None
    stand_in: bool = False
    left: bool = False
    acted: bool = False
    played_for: int = 0  # the computer's moves since this person's own last
    timed_out: bool = False
    deadline: float | None = None

    def as_person(self) -> Person:
        away = self.left or self.away_since is not None
        flags = self.user is None, away, self.stand_in, self.left, self.timed_out
        return Person(self.name, self.guest, *flags)


class Seating(Struct):
    """All of a table but its match."""

    game: str
    options: dict[str, Any]
    seats: list[Occupant | None]
    spectators: list[Occupant] = []
    previous: str | None = None  # the table of which this is the rematch
    rematch: str | None = None
    invited: list[Occupant] = []  # the people of the previous table, as they are now
    clock: float | None = None
    moved_at: float | None = None  # when the last move was made
    ending: Ending | None = None
    winners: tuple[int, ...] | None = None  # after a walk-out, which the match knows nothing of
    leavers: tuple[int, ...] = ()  # the seats whose walk-outs ended the game

    def summary(self, table_id: str, status: Status) -> TableSummary:
        players = tuple(one.as_person() if one else None for one in self.seats)
        spectators = tuple(one.as_person() for one in self.spectators if one.away_since is None)
        return TableSummary(table_id, self.game, self.options, status, players, spectators)
