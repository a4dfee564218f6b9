"""Pushes a room's changes to the connections that follow it."""

from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from rps_widgets.classroom.protocol import Push, RoomGone, RoomUpdate
from rps_widgets.classroom.server import viewing
from rps_widgets.classroom.views import HostView
from rps_widgets.server.connection import Connection
from rps_widgets.server.hub import Hub

HOST_NOTICE_SECONDS = 0.4  # the arrivals and throws within this time share one update


async def follow(hub: Hub, connection: Connection, room: str) -> Push | None:
    """Send a connection the room as it is now, and from then on each change of it."""
    # It is listed first, so that no change can fall between the query and the listing.
    connection.shown["room", room] = None
    return (await _push(hub, room, [connection])).get(connection)


def followed_rooms(connections: Iterable[Connection]) -> set[str]:
    topics = {topic for connection in connections for topic in connection.shown}
    return {topic[1] for topic in topics if isinstance(topic, tuple) and topic[0] == "room"}


async def tell_everybody(hub: Hub, rooms: Iterable[str]) -> None:
    for room in rooms:
        await _push(hub, room, _followers(hub, room))


async def tell_other_tabs(hub: Hub, throwing: set[Connection], users: Iterable[str]) -> None:
    """Show players their own throws, except on the connections that are waiting for the reply."""
    for connection in hub.logins_of([*map(int, users)]).keys() - throwing:
        for room in followed_rooms([connection]):
            await _push(hub, room, [connection])


async def tell_hosts_soon(hub: Hub, rooms: Iterable[str]) -> None:
    for room in rooms:
        hub.debounce(("host", room), HOST_NOTICE_SECONDS, partial(_tell_host, hub, room))


async def _tell_host(hub: Hub, room: str) -> None:
    topic, followers = ("room", room), _followers(hub, room)
    hosts = [follower for follower in followers if isinstance(follower.shown[topic], HostView)]
    await _push(hub, room, hosts)


def _followers(hub: Hub, room: str) -> list[Connection]:
    return [connection for connection in hub.connections if ("room", room) in connection.shown]


async def _push(hub: Hub, room: str, connections: list[Connection]) -> dict[Connection, Push]:
    logins = {connection: connection.login for connection in connections if connection.login}
    if not logins:
        return {}
    users = {login.user.id for login in logins.values()}
    pushes = await hub.run(viewing.pushes, room, users)
    # A connection that has closed or changed its login meanwhile no longer follows the room.
    current = {
        connection: pushes[login.user.id]
        for connection, login in logins.items()
        if connection.login is login and ("room", room) in connection.shown
    }
    for connection, push in current.items():
        _show(connection, room, push)
    return current


def _show(connection: Connection, room: str, push: Push) -> None:
    if isinstance(push, RoomGone) and push.may_return:
        connection.push(("room", room), push, lambda: push)
    elif isinstance(push, RoomGone):
        del connection.shown["room", room]
        connection.tell(push)
    elif push.host:  # throws and arrivals raise no version, so the whole view is compared
        connection.push(("room", room), replace(push.host, seconds_left=None), lambda: push)
    elif push.place:
        # The hands' pictures are large, so only the first update has them.
        has_hands = isinstance(connection.shown["room", room], tuple)
        update = RoomUpdate(place=push.place) if has_hands else push
        connection.push(("room", room), (push.place.version, push.place.hand), lambda: update)
