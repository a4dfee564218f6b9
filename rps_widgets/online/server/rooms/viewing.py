"""Builds what a room's host and players may see. Clients get a room in no other way."""

from collections.abc import Collection
from typing import Any

import msgspec
from sqlalchemy import Row, bindparam, select

from rps_widgets.online.protocol import RoomGone, RoomUpdate
from rps_widgets.online.rooms import referee, standings
from rps_widgets.online.rooms.statistics import statistics_of
from rps_widgets.online.rooms.views import HostView, PlaceView, Progress, RoomOptions, RoomSummary
from rps_widgets.online.server.rooms import repository
from rps_widgets.online.server.rooms.playing import REMOVED
from rps_widgets.online.server.schema import room_players, rooms
from rps_widgets.online.server.store import JobContext

RoomPush = RoomUpdate | RoomGone

_ROOM = select(rooms).where(rooms.c.id == bindparam("room"))
_columns = room_players.c
_PLAYERS = select(
    _columns.user_id,
    _columns.name,
    _columns.removed,
    _columns.asked,
    _columns.hand,
    _columns.progress,
).where(_columns.room_id == bindparam("room"))
_ONE_PLAYER = _PLAYERS.where(_columns.user_id == bindparam("user"))
_read_progress = msgspec.json.Decoder(Progress).decode


def summary(room: Row[Any]) -> RoomSummary:
    options = msgspec.json.decode(room.options, type=RoomOptions)
    return RoomSummary(room.id, room.code, options, room.status, room.expires)


def pushes(context: JobContext, room_id: str, users: Collection[int]) -> dict[int, RoomPush]:
    """Return what to tell each of these users. One who has no part in the room learns nothing."""
    # Another process may end a round between two queries, so the version is checked after them.
    while True:
        room = context.db.execute(_ROOM, {"room": room_id}).first()
        found = _pushes(context, room, users) if room else {}
        now = context.db.execute(_ROOM, {"room": room_id}).first()
        if (now and now.version) == (room and room.version):
            return {
                user: found.get(user) or RoomGone(room_id, repository.NO_ROOM) for user in users
            }


def _pushes(context: JobContext, room: Row[Any], users: Collection[int]) -> dict[int, RoomPush]:
    found: dict[int, RoomPush] = {}
    left = room.paused_with if room.deadline is None else max(0, room.deadline - context.now)
    about, left = summary(room), left and round(left, 1)
    if room.host_id in users:
        found[room.host_id] = RoomUpdate(host=_host_view(context, room, about, left))
    if not (players := set(users) - {room.host_id}):
        return found
    query = _ONE_PLAYER if len(players) == 1 else _PLAYERS
    rows = context.db.execute(query, {"room": room.id, "user": min(players)}).all()
    id, version, status, number, clock = (
        room.id,
        room.version,
        room.status,
        room.round,
        about.options.clock,
    )
    for user, name, is_removed, is_asked, hand, progress in rows:
        if is_removed:
            found[user] = RoomGone(id, REMOVED)
        elif user in players:
            own = None if hand is None else referee.HANDS[hand]
            view = PlaceView(
                id,
                version,
                status,
                name,
                number,
                is_asked,
                own,
                clock,
                left,
                _read_progress(progress),
            )
            found[user] = RoomUpdate(place=view)
    return found


def _host_view(
    context: JobContext, room: Row[Any], about: RoomSummary, left: float | None
) -> HostView:
    state, sealed = repository.read(context, room.id)
    has_statistics = state.finished_rounds and not state.is_cup
    return HostView(
        **msgspec.structs.asdict(about),
        version=room.version,
        locked=room.locked,
        round=state.round,
        finished_rounds=state.finished_rounds,
        stage=standings.stage(state),
        is_final=standings.is_in_the_final(state),
        asked=len(referee.asked(state)),
        thrown=len(sealed),
        seconds_left=left,
        standings=standings.standings(state),
        statistics=statistics_of([state.entries[one] for one in state.players])
        if has_statistics
        else None,
        bracket=standings.bracket(state),
    )
