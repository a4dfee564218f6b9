"""One table: who sits where, and the match that they play. It knows no database."""

import time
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
        seats = [
            None if seat < max_players else Occupant(computer_name(seat))
            for seat in range(len(record.seats))
        ]
        # Every seat that a person could take is a "person" seat in the match. If the computer takes
        # one, `step_to_next_player` plays it.
        kinds = tuple("computer" if occupant else "person" for occupant in seats)
        match = Match(replace(record, seats=kinds))
        return cls(random_id(8), 0, "waiting", Seating(game, options, seats, clock=clock), match)

    @property
    def people(self) -> dict[int, Occupant]:
        """The people who have or had a seat, by seat."""
        seats = enumerate(self.seating.seats)
        return {seat: occupant for seat, occupant in seats if occupant and occupant.user}

    @property
    def awaited(self) -> list[Occupant]:
        seated = {person.user for person in self.people.values()}
        return [person for person in self.seating.invited if person.user not in seated]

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
        return [person for person in self.people.values() if not person.left]

    @property
    def attendees(self) -> dict[int, Occupant]:
        """All who get this table's updates, by user."""
        everybody = self.players + self.seating.spectators
        return {person.user: person for person in everybody if person.user}

    def seat_of(self, user: int, even_if_left: bool = False) -> int | None:
        for seat, occupant in enumerate(self.seating.seats):
            if occupant and occupant.user == user and (even_if_left or not occupant.left):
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
        spectators = self.seating.spectators
        self.seating.spectators = [person for person in spectators if person.user != user]
        seat = self.seat_of(user)
        if seat is not None and self.status == "waiting":
            self.seating.seats[seat] = None
            for invitee in self.seating.invited:
                invitee.left = invitee.left or invitee.user == user
        elif seat is not None:
            occupant = self.attendees[user]
            occupant.left, occupant.stand_in = True, self.status == "playing"
            if self.status == "playing" and not occupant.acted:
                self._end_early("void", winners=(), leavers=(seat,))
            self.end_if_deserted()
        if not self.players and not (self.status == "over" and self.seating.spectators):
            self.close()

    def end_if_deserted(self) -> None:
        """End the game if walk-outs have left it with no people or with only one seat."""
        leavers = tuple(seat for seat, person in self.people.items() if person.left)
        staying = tuple(seat for seat in range(len(self.seating.seats)) if seat not in leavers)
        if self.status == "playing" and leavers and (len(staying) <= 1 or not self.players):
            self._end_early("forfeit", staying if self.players else (), leavers)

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
        if not all(person.acted for person in self.people.values()):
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
        player = self.people[seat]
        player.acted, player.played_for, player.timed_out = True, 0, False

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
            for played in self.match.play_for(self._computers_seats()):
                self._note_move(played, receipt=None)

    def _note_move(self, played: PlayedAction, receipt: str | None) -> None:
        action = msgspec.json.encode(as_json_value(played.action)).decode()
        self.new_moves.append(Move(played.turn, played.seat, action, receipt))
        if player := self.people.get(played.seat):
            player.deadline, player.played_for = None, player.played_for + (receipt is None)

    def _computers_seats(self) -> set[int]:
        # The computer stands in only while a player is present, so a deserted game pauses.
        somebody_plays = any(player.is_here for player in self.players)
        return {
            seat
            for seat, sitter in enumerate(self.seating.seats)
            if sitter and (not sitter.user or sitter.left or (sitter.stand_in and somebody_plays))
        }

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
            acted=tuple(bool(occupant and occupant.acted) for occupant in self.seating.seats),
            played_for_you=0 if seat is None else self.people[seat].played_for,
            awaited=() if started else tuple(invitee.as_person() for invitee in self.awaited),
        )


def _seconds_left(occupant: Occupant | None) -> float | None:
    deadline = occupant and occupant.deadline
    return round(max(0, deadline - time.time()), 1) if deadline else None
