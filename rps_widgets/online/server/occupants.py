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

    @property
    def is_here(self) -> bool:
        return not self.left and self.away_since is None

    def as_person(self) -> Person:
        flags = self.user is None, not self.is_here, self.stand_in, self.left, self.timed_out
        return Person(self.name, self.guest, *flags)


class Seating(Struct):
    """Everything about a table except its match."""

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
        players = tuple(occupant.as_person() if occupant else None for occupant in self.seats)
        spectators = tuple(person.as_person() for person in self.spectators if person.is_here)
        return TableSummary(table_id, self.game, self.options, status, players, spectators)
