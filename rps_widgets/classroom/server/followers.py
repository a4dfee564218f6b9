"""The connections that follow each room, and the updates that are pushed to them."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Coroutine
from functools import partial
from typing import Any

from msgspec.structs import replace

from rps_widgets.classroom.server import viewing
from rps_widgets.online.protocol import RoomGone
from rps_widgets.server.connection import Connection
from rps_widgets.server.store import Job

HOST_NOTICE_SECONDS = 0.4  # the arrivals and throws within this time share one update


class Followers:
    def __init__(
        self,
        run: Callable[[Job], Awaitable[Any]],
        spawn: Callable[[Coroutine[Any, Any, object]], object],
    ) -> None:
        self._run, self._spawn = run, spawn
        self._by_room: dict[str, set[Connection]] = {}
        self._hosts: dict[str, set[Connection]] = {}
        self._notices: set[str] = set()

    async def follow(self, connection: Connection, room: str) -> viewing.RoomPush | None:
        """Send a connection the room as it is now, and from then on each change of it."""
        # It is listed first, so that no change can fall between the query and the listing.
        self._by_room.setdefault(room, set()).add(connection)
        connection.rooms[room] = None
        return (await self._push(room, [connection])).get(connection)

    def drop(self, connection: Connection) -> None:
        for room in list(connection.rooms):
            self._unfollow(connection, room)

    async def tell_everybody(self, room: str) -> None:
        await self._push(room, list(self._by_room.get(room, ())))

    async def catch_up(self) -> None:
        for room in list(self._by_room):
            await self.tell_everybody(room)

    def tell_host_soon(self, room: str) -> None:
        async def tell() -> None:
            await asyncio.sleep(HOST_NOTICE_SECONDS)
            self._notices.discard(room)
            await self._push(room, list(self._hosts.get(room, ())))

        if room in self._hosts and room not in self._notices:
            self._notices.add(room)
            self._spawn(tell())

    async def _push(
        self, room: str, connections: Collection[Connection]
    ) -> dict[Connection, viewing.RoomPush]:
        users = {one: one.login.user.id for one in connections if one.login}
        if not users:
            return {}
        pushes = await self._run(partial(viewing.pushes, room_id=room, users=set(users.values())))
        # A connection that has closed or changed its login meanwhile follows no longer.
        current = {
            one: pushes[user]
            for one, user in users.items()
            if room in one.rooms and one.login and one.login.user.id == user
        }
        for connection, push in current.items():
            self._show(connection, room, push)
        return current

    def _show(self, connection: Connection, room: str, push: viewing.RoomPush) -> None:
        shown: object = None
        if isinstance(push, RoomGone):
            self._unfollow(connection, room)
        elif push.host:
            self._hosts.setdefault(room, set()).add(connection)
            shown = replace(push.host, seconds_left=None)
        elif push.place:
            shown = push.place.version
        if shown is None or shown != connection.rooms[room]:
            if shown is not None:
                connection.rooms[room] = shown
            connection.tell(push)

    def _unfollow(self, connection: Connection, room: str) -> None:
        del connection.rooms[room]
        for listed in (self._by_room, self._hosts):
            listed.get(room, set()).discard(connection)
            if not listed.get(room):
                listed.pop(room, None)
