"""Answers the requests about rooms, and pushes their changes."""

from collections.abc import Callable
from functools import partial

from sqlalchemy import select

from rps_widgets.classroom import protocol
from rps_widgets.classroom.protocol import RoomGone
from rps_widgets.classroom.server import codes, followers, hosting, playing
from rps_widgets.server import schema
from rps_widgets.server.accounts import User
from rps_widgets.server.connection import Connection
from rps_widgets.server.hub import Hub
from rps_widgets.server.protocol import ServerError
from rps_widgets.server.service import Clock, Service
from rps_widgets.server.store import JobContext

JOBS: dict[type, Callable[..., object]] = {
    protocol.LeaveRoom: playing.leave,
    protocol.SteerRoom: hosting.steer,
    protocol.NameRoom: hosting.rename,
    protocol.RemovePlayer: hosting.remove,
    protocol.RestorePlayer: hosting.restore,
    protocol.RoomThrows: hosting.throws,
}


class Rooms(Service):
    requests = protocol.RoomRequest
    clock = Clock(schema.rooms, playing.time_out, playing.restart_clock)

    def __init__(self, hub: Hub) -> None:
        self._hub, self._guard = hub, codes.CodeGuard()
        self._throwing: set[Connection] = set()
        hub.subscribers["host"] = partial(followers.tell_hosts_soon, hub)
        hub.subscribers["room"] = partial(followers.tell_everybody, hub)
        hub.subscribers["thrower"] = partial(followers.tell_other_tabs, hub, self._throwing)

    async def answer(
        self, connection: Connection, user: User, request: protocol.RoomRequest
    ) -> object:
        run = self._hub.run
        match request:
            case protocol.ThrowHand():
                self._throwing.add(connection)
                try:
                    if refusal := await run(playing.throw, user, request):
                        raise ServerError(refusal, "illegal")
                finally:
                    self._throwing.remove(connection)
                return None
            case protocol.OpenRoom():
                room = await run(hosting.open_room, user, request)
            case protocol.NextGame():
                room = await run(hosting.next_game, user, request)
            case protocol.JoinRoom(code):
                room = await self._join(connection, user, code)
            # Leaving is rate-limited, because all phones are told of it.
            case protocol.LeaveRoom() if not connection.sign_ups.try_acquire():
                raise ServerError("you have joined and left too often: wait a moment", "busy")
            case protocol.ListRooms():
                return await run(hosting.list_rooms, user)
            case protocol.FollowRoom():
                room = request.room
            case _:
                return await run(JOBS[type(request)], user, request)
        push = await followers.follow(self._hub, connection, room)
        if isinstance(push, RoomGone):
            raise ServerError(push.reason)
        return room

    async def catch_up(self) -> None:
        await followers.tell_everybody(self._hub, followers.followed_rooms(self._hub.connections))

    async def clean_up(self) -> None:
        while await self._hub.try_to_run(hosting.erase_unplayed):
            pass

    def on_presence(self, context: JobContext, user: int, away_since: float | None) -> None:
        own_rooms = select(schema.room_players.c.room_id).filter_by(user_id=user)
        context.announce("host", *context.db.scalars(own_rooms))  # a host sees who is away
        if away_since is not None:
            playing.stop_waiting(context, user)

    async def _join(self, connection: Connection, user: User, code: str) -> str:
        guessers = user.id, connection.key
        await self._guard.admit(*guessers)
        if room := await self._hub.run(playing.join, user, codes.normalized(code)):
            return room
        self._guard.note_wrong(*guessers)
        raise ServerError("no room has that code: check it against the big screen")
