"""One table: who sits where, and the match that they play. It knows no database."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from rps_widgets.engine.match import (
    Match,
    PlayedAction,
    as_json_value,
    checked_options,
    initial_record,
)
from rps_widgets.engine.registry import game_named
from rps_widgets.engine.rules import IllegalAction
from rps_widgets.engine.saves import SeatKind
from rps_widgets.engine.table import computer_name
from rps_widgets.online.protocol import Ending, Status, TableView
from rps_widgets.online.server.occupants import Occupant, Seating
from rps_widgets.server.addresses import random_id
from rps_widgets.server.protocol import ServerError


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
    def open(cls, game: str, options: dict[str, Any], clock: float | None = None) -> "HostedTable":
        try:
            options = msgspec.to_builtins(checked_options(game, options))
        except ValueError as error:
            raise ServerError(str(error)) from None
        record = initial_record(game, None, options)
        max_players = game_named(game).rules.max_players
        # Every seat that a person could take is a "person" seat in the match. If the computer takes
        # one, `step_to_next_player` plays it.
        kinds: list[SeatKind] = [
            "person" if n < max_players else "computer" for n in range(len(record.seats))
        ]
        seats = [None if n < max_players else Occupant(computer_name(n)) for n in range(len(kinds))]
        match = Match(replace(record, seats=tuple(kinds)))
        return cls(random_id(8), 0, "waiting", Seating(game, options, seats, clock=clock), match)

    @property
    def people(self) -> dict[int, Occupant]:
        """The people who have or had a seat, by seat."""
        return {seat: one for seat, one in enumerate(self.seating.seats) if one and one.user}

    @property
    def awaited(self) -> list[Occupant]:
        seated = {one.user for one in self.people.values()}
        return [one for one in self.seating.invited if one.user not in seated]

    @property
    def to_act(self) -> set[int]:
        return self.match.to_act if self.status == "playing" else set()

    @property
    def winners(self) -> tuple[int, ...]:
        return self.match.winners if self.seating.winners is None else self.seating.winners

    @property
    def has_ended(self) -> bool:
        return self.match.over or self.seating.ending is not None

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
            for one in self.seating.invited:
                one.left = one.left or one.user == user
        elif seat is not None:
            occupant = self.attendees[user]
            occupant.left, occupant.stand_in = True, self.status == "playing"
            if self.status == "playing" and not occupant.acted:
                self._end_early("void", winners=(), leavers=(seat,))
            self.end_if_deserted()
        if not self.players and not (self.status == "over" and self.seating.spectators):
            self.close()

    def end_if_deserted(self) -> bool:
        """End the game if walk-outs have left it no person or only one seat, and say if so."""
        leavers = tuple(seat for seat, one in self.people.items() if one.left)
        staying = tuple(seat for seat in range(len(self.seating.seats)) if seat not in leavers)
        if self.status != "playing" or not leavers or (len(staying) > 1 and self.players):
            return False
        self._end_early("forfeit", staying if self.players else (), leavers)
        return True

    def _end_early(
        self, ending: Ending, winners: tuple[int, ...], leavers: tuple[int, ...]
    ) -> None:
        self.status = "over"
        self.seating.ending, self.seating.winners, self.seating.leavers = ending, winners, leavers

    def end_if_played_out(self) -> bool:
        """End the game if its rules say so, and return whether it has ended just now."""
        if self.status != "playing" or not self.match.over:
            return False
        self.status = "over"
        if not all(one.acted for one in self.people.values()):
            self.seating.ending = "unplayed"
        return True

    def close(self) -> None:
        self.status, self.seating.spectators = "closed", []
        for occupant in self.players:
            occupant.left = True

    def play(self, seat: int, action: object, turn: int, receipt: str) -> None:
        if self.status != "playing":
            raise IllegalAction("the game is over")
        self.match.submit(seat, action, turn)
        self._note_move(PlayedAction(turn, seat, action), receipt)
        own = self.people[seat]
        own.acted, own.played_for, own.timed_out = True, 0, False

    def play_one_turn_for(self, seat: int) -> None:
        """Act for a seat until another is to act too, or until the seat has nothing to do."""
        while seat in self.to_act:
            self._note_move(self.match.play_once_for(seat), receipt=None)
            if self.to_act != {seat}:
                break
        self.match.play_for()

    def step_to_next_player(self) -> None:
        """Play the computer's seats, and those that it stands in for."""
        if self.status == "playing":
            for played in self.match.play_for(set(self._automatic())):
                self._note_move(played, receipt=None)

    def _note_move(self, played: PlayedAction, receipt: str | None) -> None:
        action = msgspec.json.encode(as_json_value(played.action)).decode()
        self.new_moves.append(Move(played.turn, played.seat, action, receipt))
        if own := self.people.get(played.seat):
            own.deadline, own.played_for = None, own.played_for + (receipt is None)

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
            to_act=tuple(sorted(self.to_act)),
            winners=self.winners,
            view=self.match.view(seat) if started else None,
            rematch=self.seating.rematch,
            ending=self.seating.ending,
            leavers=self.seating.leavers,
            clock=self.seating.clock,
            seconds_left=tuple(map(_seconds_left, self.seating.seats)),
            acted=tuple(bool(one and one.acted) for one in self.seating.seats),
            played_for_you=0 if seat is None else self.people[seat].played_for,
            awaited=() if started else tuple(one.as_person() for one in self.awaited),
        )


def _seconds_left(one: Occupant | None) -> float | None:
    return round(max(0, one.deadline - time.time()), 1) if one and one.deadline else None
