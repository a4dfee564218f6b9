"""Answers the requests about rooms."""

from collections.abc import Callable
from functools import partial

from rps_widgets.classroom.server import codes, hosting, playing
from rps_widgets.online import protocol
from rps_widgets.online.protocol import RoomGone, ServerError
from rps_widgets.online.server.seating import User
from rps_widgets.server.connection import Connection
from rps_widgets.server.hub import Hub

JOBS: dict[type[protocol.Request], Callable[..., object]] = {
    protocol.LeaveRoom: playing.leave,
    protocol.ListRooms: hosting.list_rooms,
    protocol.SteerRoom: hosting.steer,
    protocol.RemovePlayer: hosting.remove,
    protocol.RoomThrows: hosting.throws,
}


class RoomDispatcher:
    def __init__(self, hub: Hub) -> None:
        self._hub, self._guard = hub, codes.CodeGuard()

    async def answer(
        self, connection: Connection, user: User, request: protocol.RoomRequest
    ) -> object:
        run = self._hub.run
        match request:
            case protocol.Throw():
                if refusal := await run(partial(playing.throw, user=user, request=request)):
                    raise ServerError(refusal, "illegal")
                return None
            case protocol.OpenRoom():
                room = await run(partial(hosting.open_room, user=user, request=request))
            case protocol.JoinRoom(code):
                room = await self._join(connection, user, code)
            case protocol.LeaveRoom() if not connection.sign_ups.allows():  # all phones are told
                raise ServerError("too much coming and going: wait a moment", "busy")
            case protocol.FollowRoom():
                room = request.room
            case _:
                return await run(partial(JOBS[type(request)], user=user, request=request))
        if isinstance(push := await self._hub.followers.follow(connection, room), RoomGone):
            raise ServerError(push.reason)
        return room

    async def _join(self, connection: Connection, user: User, code: str) -> str:
        guessers = user.id, connection.key
        await self._guard.admit(*guessers)
        join = partial(playing.join, user=user, code=codes.as_stored(code))
        if room := await self._hub.run(join):
            return room
        self._guard.note_wrong(*guessers)
        raise ServerError("no room has that code: check it against the big screen")
