"""What the host of a room can do. Each function is a job for the store."""

import secrets
from typing import Any

import msgspec
from sqlalchemy import exists, func, insert, select, update

from rps_widgets.classroom import protocol
from rps_widgets.classroom.format import format_named
from rps_widgets.classroom.protocol import MAX_ROOM_NAME
from rps_widgets.classroom.server import codes, repository, viewing
from rps_widgets.classroom.server.repository import NOT_PLAYING, OpenedRoom
from rps_widgets.classroom.state import State
from rps_widgets.classroom.views import RoomOptions, RoomSummary
from rps_widgets.common.text import counted, is_ordinary
from rps_widgets.engine.validation import in_plain_words
from rps_widgets.server.accounts import User
from rps_widgets.server.protocol import ServerError
from rps_widgets.server.schema import room_players, room_rounds, room_states, rooms, users
from rps_widgets.server.store import JobContext

NOT_YOURS = "you are not the host of that room"
RANGES = (
    "The clock can be 1 to 600 s, rounds 1 to 300, against 'classmates' or 'champion', "
    "group_size 2 to 1,200, and hands 3, 5 or a Hands"
)
MIN_SECONDS_AFTER_A_PAUSE = 5


def open_room(context: JobContext, user: User, request: protocol.OpenRoom) -> str:
    return _store(context, user, _new_state(request.format, request.options), codes.new_code())


def next_game(context: JobContext, user: User, request: protocol.NextGame) -> str:
    """End a room, and seat its class in a new one. Their phones follow its `next_code`."""
    old, options = _own_room(context, user, request.room), request.options
    if old.row.next_code:
        raise ServerError(f"this class has gone on to room {old.row.next_code}: continue there")
    if request.keep_groups:
        options = _with_same_groups(options, old.state.options)
    state, code = _new_state(request.format, options), codes.new_code()
    for player in old.state.staying:
        entry = old.state.entries[player]
        state.add(player, entry.name)
        state.entries[player].group = entry.group if request.keep_groups else 0
    room = _store(context, user, state, code)
    _copy_seats(context, request.room, room, state.players)
    repository.change(context, room, locked=old.row.locked)
    if old.row.status != "over":
        repository.end(context, old)
    repository.change(context, request.room, next_code=code)
    return room


def _with_same_groups(options: dict[str, Any], before: RoomOptions) -> dict[str, Any]:
    if not before.group_size:
        raise ServerError("this room has no groups to keep")
    if options.get("group_size") not in (None, before.group_size):
        raise ServerError(f"to keep the groups, their size must stay {before.group_size}")
    return options | {"group_size": before.group_size}


def _copy_seats(context: JobContext, old: str, new: str, players: list[int]) -> None:
    names = select(room_players.c.user_id, room_players.c.name, room_players.c.name_key)
    seats = {row.user_id: row._asdict() for row in context.db.execute(names.filter_by(room_id=old))}
    rows = [seats[id] | {"room_id": new, "arrival": n} for n, id in enumerate(players, start=1)]
    if rows:
        context.db.execute(insert(room_players), rows)
    repository.change(context, new, arrivals=len(rows))


def _store(context: JobContext, host: User, state: State, code: str) -> str:
    _refuse_if_full(context, host)
    room = secrets.token_hex(8)
    row = {"id": room, "code": code, "host_id": host.id, "status": "waiting", "opened": context.now}
    # If the code is taken, the job runs again.
    context.db.execute(insert(rooms), row | {"options": repository.as_json(state.options)})
    context.db.execute(insert(room_states), {"room_id": room, "state": repository.as_json(state)})
    return room


def _refuse_if_full(context: JobContext, host: User) -> None:
    limits = context.limits
    hosted = select(func.count()).where(rooms.c.host_id == host.id)
    if context.db.execute(hosted).scalar_one() >= limits.rooms_a_host:
        raise ServerError(f"a host can have {limits.rooms_a_host:,} rooms: delete one first")
    # A player's seat is counted as one more throw.
    stored = select(func.count(), func.sum((rooms.c.round + 1) * rooms.c.arrivals))
    count, throws = context.db.execute(stored).one()
    if count >= limits.rooms or (throws or 0) >= limits.stored_throws:
        raise ServerError("this server has no space for more rooms: download and delete old ones")


def rename(context: JobContext, user: User, request: protocol.NameRoom) -> None:
    name = " ".join(request.name.split())
    if len(name) > MAX_ROOM_NAME or not all(map(is_ordinary, name)):
        raise ServerError(f"a room's name can have up to {MAX_ROOM_NAME} visible characters")
    renaming = update(rooms).filter_by(id=request.room, host_id=user.id).values(name=name)
    if not context.db.execute(renaming).rowcount:
        raise ServerError(NOT_YOURS)
    context.announce("room", request.room)


def list_rooms(context: JobContext, user: User) -> list[RoomSummary]:
    hosted = select(rooms).filter_by(host_id=user.id).order_by(rooms.c.opened.desc())
    return [viewing.summary(row) for row in context.db.execute(hosted)]


def steer(context: JobContext, user: User, request: protocol.SteerRoom) -> None:
    """Obey a command. A repeated command changes nothing, so it is safe to send again."""
    if request.command in ("end", "delete"):  # these work on a damaged room too
        _end(context, user, request)
        return
    room = _own_room(context, user, request.room)
    match request.command, room.row.status:
        case "start", "waiting":
            minimum = format_named(room.state.options.format).min_players
            if len(room.state.players) < minimum:
                raise ServerError(f"the room needs at least {counted(minimum, 'player')} to start")
            repository.begin_round(context, room)
        case "start", "paused":
            deadline = context.now + max(room.row.paused_with, MIN_SECONDS_AFTER_A_PAUSE)
            repository.set_status(context, request.room, "playing", deadline=deadline)
            repository.finish_round_if_ready(context, room)  # the awaited may have gone meanwhile
        case "pause", "playing":
            left = max(0, room.row.deadline - context.now)
            repository.set_status(context, request.room, "paused", paused_with=left)
        case "close_round", "playing" if request.round == room.row.round:
            repository.finish_round(context, room)
        case ("start" | "pause", "waiting" | "over") | ("close_round", "waiting" | "paused"):
            raise ServerError(NOT_PLAYING[room.row.status])
        case "lock" | "unlock", _:
            repository.change(context, request.room, locked=request.command == "lock")


def _end(context: JobContext, user: User, request: protocol.SteerRoom) -> None:
    try:
        repository.end(context, _own_room(context, user, request.room))
    except repository.DamagedRoomError:
        repository.set_status(context, request.room, "over")
    if request.command == "delete":
        repository.erase(context, request.room)


def remove(context: JobContext, user: User, request: protocol.RemovePlayer) -> None:
    room = _own_room(context, user, request.room)
    repository.remove_player(context, room, _player_named(room, request.name))


def restore(context: JobContext, user: User, request: protocol.RestorePlayer) -> None:
    room, maximum = _own_room(context, user, request.room), context.limits.room_players
    player = _player_named(room, request.name)
    if not room.state.entries[player].removed:
        return
    if len(room.state.players) >= maximum:
        raise ServerError(f"a room holds {maximum:,} players: remove another first")
    repository.restore_player(context, room, player)


def _player_named(room: OpenedRoom, name: str) -> int:
    for player, entry in room.state.entries.items():
        if entry.name == name:
            return player
    raise ServerError(f"nobody in the room is called {name!r:.40}")


def throws(context: JobContext, user: User, request: protocol.RoomThrows) -> str:
    """Return one round's rows of the CSV file, or "" if that round has not ended."""
    if not context.db.scalar(select(rooms.c.id).filter_by(id=request.room, host_id=user.id)):
        raise ServerError(NOT_YOURS)
    return repository.round_csv(context, request.room, request.round)


def erase_unplayed(context: JobContext) -> bool:
    """Erase one old room in which no round was played, and return whether there was one."""
    unplayed = select(rooms.c.id).where(
        rooms.c.round <= 1,
        rooms.c.opened <= context.now - context.limits.room,
        ~exists().where(room_rounds.c.room_id == rooms.c.id),
        ~exists().where(users.c.id == rooms.c.host_id, users.c.present),  # it may be about to start
    )
    room = context.db.scalar(unplayed.limit(1))
    if room:
        repository.erase(context, room)
    return bool(room)


def _own_room(context: JobContext, user: User, room: str) -> OpenedRoom:
    if opened := repository.lock(context, room, host_id=user.id):
        return opened
    raise ServerError(NOT_YOURS)


def _new_state(format_name: str, chosen: dict[str, Any]) -> State:
    given = {**chosen, "format": format_name}
    tidy = {
        name: value.strip().lower() if isinstance(value, str) else value
        for name, value in given.items()
    }
    try:
        options = msgspec.convert(tidy, RoomOptions)
        format = format_named(options.format)
    except msgspec.ValidationError as error:
        ranges = f". {RANGES}" * ("`" in str(error))  # our own refusals need no more words
        raise ServerError(f"that room cannot be opened: {in_plain_words(error)}{ranges}") from None
    except ValueError as error:
        raise ServerError(f"that room cannot be opened: {error}") from None
    for name in tidy.keys() - {"format", "clock", "hands", *format.options}:
        if getattr(options, name):
            raise ServerError(f"the format {options.format!r} takes no `{name}`")
    return State(options, seed=secrets.randbits(62))
