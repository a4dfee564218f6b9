"""Builds what a room's host and players may see. Clients get a room in no other way."""

from collections.abc import Collection
from typing import Any

from msgspec.structs import asdict, replace
from sqlalchemy import Row, bindparam, select

from rps_widgets.classroom import knockout, referee, standings
from rps_widgets.classroom.format import format_named
from rps_widgets.classroom.protocol import Push, RoomGone, RoomUpdate
from rps_widgets.classroom.room_hands import for_phones
from rps_widgets.classroom.server import repository
from rps_widgets.classroom.server.playing import REMOVED
from rps_widgets.classroom.state import State
from rps_widgets.classroom.statistics import statistics_of
from rps_widgets.classroom.views import HostView, PlaceView, Progress, RoomOptions, RoomSummary
from rps_widgets.hands import THREE
from rps_widgets.server.schema import room_players, rooms
from rps_widgets.server.store import JobContext

LEFT = "you have left this room: join again to come back"

_ROOM = select(rooms).where(rooms.c.id == bindparam("room"))
_PLAYERS = select(room_players).where(room_players.c.room_id == bindparam("room"))
_ONE_PLAYER = _PLAYERS.where(room_players.c.user_id == bindparam("user"))


def summary(room: Row[Any]) -> RoomSummary:
    """Return a room's line in its host's list. With `damage`, only its labels are true."""
    try:
        return repository.summary(room)
    except repository.DamagedRoomError as error:
        opened = room.opened if isinstance(room.opened, float) else 0
        code, name, options = str(room.code), str(room.name), RoomOptions("rounds")
        return RoomSummary(room.id, code, options, "over", opened, str(error), name)


def pushes(context: JobContext, room_id: str, users: Collection[int]) -> dict[int, Push]:
    """Return what to tell each of these users. A user who is not in the room learns nothing."""
    # Another process may end a round between two queries, so the version is checked after them.
    while True:
        room = context.db.execute(_ROOM, {"room": room_id}).first()
        found = _pushes(context, room, users) if room else {}
        now = context.db.execute(_ROOM, {"room": room_id}).first()
        if (now and now.version) == (room and room.version):
            no_room = RoomGone(room_id, repository.NO_ROOM)
            return {user: found.get(user, no_room) for user in users}


def _pushes(context: JobContext, room: Row[Any], users: Collection[int]) -> dict[int, Push]:
    try:
        return _views(context, room, set(users))
    except repository.DamagedRoomError as error:
        view = replace(HostView(**asdict(summary(room))), damage=str(error))
        gone = RoomGone(room.id, str(error))
        return {user: RoomUpdate(view) if user == room.host_id else gone for user in users}


@repository.reporting_damage()
def _views(context: JobContext, room: Row[Any], users: set[int]) -> dict[int, Push]:
    found: dict[int, Push] = {}
    left = room.paused_with if room.deadline is None else max(0, room.deadline - context.now)
    about, left = repository.summary(room), left and round(left, 1)
    if room.host_id in users:
        found[room.host_id] = RoomUpdate(host=_host_view(context, room, about, left))
    if not (players := users - {room.host_id}):
        return found
    query = _ONE_PLAYER if len(players) == 1 else _PLAYERS
    progress, game = repository.progress(context, room.id), about.options.game
    hands = () if game is THREE else for_phones(game)
    is_last_round = format_named(about.options.format).is_last_round(about.options, room.round)
    for row in context.db.execute(query, {"room": room.id, "user": min(players)}).all():
        standing = progress.get(row.user_id) or Progress()
        if row.removed or standing.has_left:
            found[row.user_id] = RoomGone(room.id, REMOVED if row.removed else LEFT, row.removed)
        elif row.user_id in players:
            hand = game.names[row.hand] if row.asked and row.hand is not None else None
            view = PlaceView(
                room=room.id,
                version=room.version,
                status=room.status,
                name=row.name,
                round=room.round,
                is_asked=row.asked,
                hand=hand,
                clock=about.options.clock,
                seconds_left=left,
                progress=standing,
                is_last_round=is_last_round,
                next_code=room.next_code,
            )
            found[row.user_id] = RoomUpdate(place=view, hands=hands)
    return found


def _host_view(
    context: JobContext, room: Row[Any], about: RoomSummary, left: float | None
) -> HostView:
    state, sealed = repository.read(context, room)
    format = format_named(state.options.format)
    is_hidden = state.options.hide_equilibrium and room.status != "over"
    away = repository.away(context, room.id) & state.entries.keys()
    thrown, awaited = referee.asked(state) & sealed.keys(), referee.awaited(state, sealed, away)
    ranking = standings.ranking(state)
    return HostView(
        **asdict(about),
        version=room.version,
        locked=room.locked,
        round=state.round,
        stage=format.stage(state),
        is_final=knockout.is_in_the_final(state),
        asked=len(thrown | awaited),
        thrown=len(thrown),
        seconds_left=left,
        standings=tuple(replace(standing, player_id=id) for id, standing in ranking.items()),
        statistics=statistics_of(state) if state.finished_rounds and format.has_scores else None,
        bracket=knockout.bracket(state),
        awaited=_names(state, awaited),
        away=_names(state, away),
        removed={entry.name: id for id, entry in state.entries.items() if entry.removed},
        ended_early=room.status == "over" and bool(format.early_end(state)),
        equilibrium=() if is_hidden else tuple(state.options.game.equilibrium.values()),
    )


def _names(state: State, players: Collection[int]) -> tuple[str, ...]:
    return tuple(sorted(state.entries[player].name for player in players))
