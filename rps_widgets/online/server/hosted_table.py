"""One table: who sits where, and the match that they play. It knows no database."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rps_widgets.engine.match import Match, Played, as_json_value, checked_options, initial_record
from rps_widgets.engine.registry import game_named
from rps_widgets.engine.saves import SeatKind
from rps_widgets.engine.table import computer_name
from rps_widgets.online.protocol import Person, ServerError, Status, TableSummary, TableView

ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike


class Occupant(Struct, omit_defaults=True):
    name: str
    user: int | None = None  # the computer has none
    guest: bool = False
    away_since: float | None = None
    stand_in: bool = False
    left: bool = False

    def as_person(self) -> Person:
        away = self.left or self.away_since is not None
        return Person(self.name, self.guest, self.user is None, away, self.stand_in)


class Seating(Struct):
    """All of a table but its match."""

    game: str
    options: dict[str, Any]
    seats: list[Occupant | None]
    spectators: list[Occupant] = []
    previous: str | None = None  # the table of which this is the rematch
    rematch: str | None = None

    def summary(self, table_id: str, status: Status) -> TableSummary:
        players = tuple(one.as_person() if one else None for one in self.seats)
        spectators = tuple(one.as_person() for one in self.spectators if one.away_since is None)
        return TableSummary(table_id, self.game, self.options, status, players, spectators)


class Move(NamedTuple):
    turn: int
    seat: int
    action: str
    receipt: str | None


@dataclass
class HostedTable:
    id: str
    version: int
    status: Status
    seating: Seating
    match: Match
    new_moves: list[Move] = field(default_factory=list)

    @classmethod
    def open(cls, game: str, options: dict[str, Any]) -> "HostedTable":
        try:
            options = msgspec.to_builtins(checked_options(game, options))
        except ValueError as error:
            raise ServerError(str(error)) from None
        record, most = initial_record(game, None, options), game_named(game).rules.most_people
        # Every seat that a person could take is a "person" seat in the match. If the computer takes
        # one, `step_to_next_player` plays it.
        kinds: list[SeatKind] = [
            "person" if n < most else "computer" for n in range(len(record.seats))
        ]
        seats = [None if n < most else Occupant(computer_name(n)) for n in range(len(kinds))]
        table_id = "".join(secrets.choice(ID_LETTERS) for _ in range(8))
        match = Match(replace(record, seats=tuple(kinds)))
        return cls(table_id, 0, "waiting", Seating(game, options, seats), match)

    @property
    def players(self) -> list[Occupant]:
        """The people who have a seat and have not left it."""
        return [one for one in self.seating.seats if one and one.user and not one.left]

    @property
    def attendees(self) -> dict[int, Occupant]:
        """All who get this table's updates, by user."""
        return {one.user: one for one in self.players + self.seating.spectators if one.user}

    def seat_of(self, user: int, even_if_left: bool = False) -> int | None:
        for seat, one in enumerate(self.seating.seats):
            if one and one.user == user and (even_if_left or not one.left):
                return seat
        return None

    def seat(self, occupant: Occupant | None) -> None:
        """Give the first free seat to a person, or to the computer. A full table starts."""
        seats = self.seating.seats
        if self.status != "waiting":
            raise ServerError("that table is full")
        free = seats.index(None)
        seats[free] = occupant or Occupant(computer_name(free))
        if None not in seats:
            self.status = "playing"

    def dismiss(self, user: int) -> None:
        self.seating.spectators = [one for one in self.seating.spectators if one.user != user]
        seat = self.seat_of(user)
        if seat is not None and self.status == "waiting":
            self.seating.seats[seat] = None
        elif seat is not None:
            occupant = self.attendees[user]
            occupant.left, occupant.stand_in = True, self.status == "playing"
        if not self.players and not (self.status == "over" and self.seating.spectators):
            self.close()

    def close(self) -> None:
        self.status, self.seating.spectators = "closed", []
        for occupant in self.players:
            occupant.left = True

    def play(self, seat: int, action: object, turn: int, receipt: str) -> None:
        self.match.submit(seat, action, turn)
        self._note_move(Played(turn, seat, action), receipt)

    def step_to_next_player(self) -> None:
        """Play the computer's seats, and those that it stands in for."""
        if self.status == "playing":
            for played in self.match.play_for(set(self._automatic())):
                self._note_move(played, receipt=None)

    def _note_move(self, played: Played, receipt: str | None) -> None:
        action = msgspec.json.encode(as_json_value(played.action)).decode()
        self.new_moves.append(Move(played.turn, played.seat, action, receipt))

    def _automatic(self) -> Iterator[int]:
        # The computer stands in only while a player is present, so a deserted game pauses.
        somebody_plays = any(one.away_since is None for one in self.players)
        for seat, one in enumerate(self.seating.seats):
            if one and (one.user is None or one.left or (one.stand_in and somebody_plays)):
                yield seat

    def view_for(self, user: int) -> TableView:
        """Return what one user may see of the table. Clients get the match in no other way."""
        seat, started = self.seat_of(user), self.status != "waiting"
        return TableView(
            **msgspec.structs.asdict(self.seating.summary(self.id, self.status)),
            version=self.version,
            seat=seat,
            turn=self.match.turn,
            to_act=tuple(sorted(self.match.to_act)) if started else (),
            winners=self.match.winners,
            view=self.match.view(seat) if started else None,
            rematch=self.seating.rematch,
        )
