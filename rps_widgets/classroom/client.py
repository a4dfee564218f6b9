"""The client's side of a classroom: `Room` for the host, and `PlaceInRoom` for a player."""

from typing import Any, Generic, Self, TypeVar

import msgspec
from msgspec.structs import replace

from rps_widgets.classroom import export, protocol
from rps_widgets.classroom.protocol import Command
from rps_widgets.classroom.room_hands import as_data, from_data
from rps_widgets.classroom.views import HostView, PlaceView, Standing
from rps_widgets.engine.match import as_json_value
from rps_widgets.engine.rules import IllegalAction, hand_number
from rps_widgets.hands import THREE, Hands
from rps_widgets.server.client.session import Session
from rps_widgets.server.protocol import Request, ServerError, SignedOut, Welcome

DEFAULTS = ("group_size", None), ("hands", THREE)  # a request leaves these out

View = TypeVar("View", HostView, PlaceView)


def opening(format: str, options: dict[str, object]) -> protocol.OpenRoom:
    """Return the request for a new room, with its hands as plain data."""
    chosen = {name: value for name, value in options.items() if (name, value) not in DEFAULTS}
    if isinstance(hands := chosen.get("hands"), Hands):
        try:
            chosen["hands"] = as_data(hands)
        except ValueError as error:
            raise ServerError(f"that room cannot be opened: {error}") from None
    return protocol.OpenRoom(format, chosen)


class RoomSubscription:
    """Keeps the last view of each room, also when the room goes or its player is removed."""

    pushes = protocol.Push

    def __init__(self) -> None:
        self.views: dict[str, Any] = {}
        self.games: dict[str, Hands] = {}  # a player's, unless it is the classic one
        self.followed: set[str] = set()

    def receive(self, message: object) -> None:
        match message:
            case protocol.RoomUpdate(host, place, hands) if view := host or place:
                if hands:
                    self.games[view.room] = from_data(hands)
                self.views[view.room] = view
                self.followed.add(view.room)
            case protocol.RoomGone(room):
                self.followed.discard(room)
            case Welcome() | SignedOut():
                self.followed.clear()

    def renewals(self) -> list[protocol.FollowRoom]:
        return [protocol.FollowRoom(room) for room in self.followed]


class InRoom(Generic[View]):
    """What a host's `Room` and a player's `PlaceInRoom` share."""

    def __init__(self, session: Session, rooms: RoomSubscription, room: str) -> None:
        self._session, self._rooms, self.id = session, rooms, room

    @classmethod
    async def enter(cls, session: Session, rooms: RoomSubscription, request: Request) -> Self:
        """Send a request that leads into a room. The room's view is pushed before the answer."""
        return cls(session, rooms, await session.ask_for(str, request))

    @property
    def view(self) -> View:
        """All that the projector, or a phone, shows."""
        view: View = self._rooms.views[self.id]
        return view

    @property
    def over(self) -> bool:
        return self.id not in self._rooms.followed or self.view.status == "over"

    async def finished(self) -> None:
        """Wait until the room has ended."""
        while not self.over:
            await self._session.next_change()


class Room(InRoom[HostView]):
    """A room that you host."""

    def __repr__(self) -> str:
        return f"<Room {self.code} of {self.view.options.format}, {self.view.status}>"

    @property
    def code(self) -> str:
        return self.view.code

    @property
    def standings(self) -> list[Standing]:
        """The players, best first."""
        return list(self.view.standings)

    async def start(self) -> None:
        """Start, or go on after a pause."""
        await self._steer("start")

    async def pause(self) -> None:
        await self._steer("pause")

    async def close_round(self, number: int | None = None) -> None:
        """End the open round as its clock would. With a `number`, do so only if it is that one."""
        await self._steer("close_round", number or self.view.round)

    async def end(self) -> None:
        """End it now. The round that is open does not count."""
        await self._steer("end")

    async def lock(self, locked: bool = True) -> None:
        """Keep newcomers out. Those who are in can still come back."""
        await self._steer("lock" if locked else "unlock")

    async def remove(self, name: str) -> None:
        await self._session.ask(protocol.RemovePlayer(self.id, name))

    async def restore(self, name: str) -> None:
        """Undo a removal."""
        await self._session.ask(protocol.RestorePlayer(self.id, name))

    async def rename(self, name: str) -> None:
        """Give it a name, for your list of rooms and its CSV files."""
        await self._session.ask(protocol.NameRoom(self.id, name))

    async def next_game(self, format: str, *, keep_groups: bool = False, **options: object) -> Self:
        """End this room, and return a new one with the same players and the options given."""
        request = protocol.NextGame(self.id, format, opening(format, options).options, keep_groups)
        return await self.enter(self._session, self._rooms, request)

    async def delete(self) -> None:
        """Delete the room with all its names and throws."""
        await self._steer("delete")

    async def to_csv(self) -> str:
        """Return a row for each throw of the rounds that have ended."""
        rounds: list[str] = []
        # It comes a round at a time, since a hall's throws are too many for one message.
        while rows := await self._session.ask(protocol.RoomThrows(self.id, len(rounds) + 1)):
            rounds.append(msgspec.convert(rows, str))
        await self._session.ask(protocol.FollowRoom(self.id))  # the view must be as new as the rows
        return export.THROWS_HEADER + export.throws_rows(rounds, self.view)

    async def _steer(self, command: Command, round: int | None = None) -> None:
        await self._session.ask(protocol.SteerRoom(self.id, command, round))


class PlaceInRoom(InRoom[PlaceView]):
    """Your place in a room."""

    def __repr__(self) -> str:
        return f"<Place of {self.view.name}, {self.view.status}>"

    @property
    def my_turn(self) -> bool:
        view = self.view
        return not self.over and view.status == "playing" and view.is_asked and not view.hand

    async def next_turn(self) -> bool:
        """Wait for your next throw and return True, or return False if none will come."""
        while not (self.over or self.my_turn):
            await self._session.next_change()
        return not self.over

    async def next_game(self) -> Self:
        """Wait until the host takes the class into the next game, and return your place there."""
        while not self.view.next_code:
            if self.id not in self._rooms.followed:
                raise ServerError("you are no longer in that room")
            await self._session.next_change()
        return await self.enter(self._session, self._rooms, protocol.JoinRoom(self.view.next_code))

    async def act(self, hand: object, reaction_ms: int | None = None) -> None:
        """Throw, and return once that is stored. A refusal is an `IllegalAction`."""
        game = self._rooms.games.get(self.id, THREE)
        name = game.names[hand_number(as_json_value(hand), game)]
        if not self.my_turn and not self.over:  # the next round may still be on its way
            await self._session.ask(protocol.FollowRoom(self.id))
        if self.view.hand:
            raise IllegalAction("you have already thrown in this round")
        number = self.view.round
        await self._session.play(protocol.ThrowHand(self.id, number, name, reaction_ms))
        if self.view.round == number and not self.over:  # the reply stands for an update
            self._rooms.views[self.id] = replace(self.view, hand=name)
