"""What the host of a room can do. Each function is a job for the store."""

import secrets

import msgspec
from sqlalchemy import func, insert, select

from rps_widgets.classroom import protocol
from rps_widgets.classroom.export import round_csv
from rps_widgets.classroom.format import format_named
from rps_widgets.classroom.server import codes, repository, viewing
from rps_widgets.classroom.server.repository import NOT_PLAYING, OpenedRoom
from rps_widgets.classroom.state import State
from rps_widgets.classroom.views import RoomOptions, RoomSummary
from rps_widgets.engine.validation import in_plain_words
from rps_widgets.server.accounts import User
from rps_widgets.server.protocol import ServerError
from rps_widgets.server.schema import room_states, rooms
from rps_widgets.server.store import JobContext

NOT_YOURS = "you host no such room"
RANGES = (
    "A clock has 1 to 600 s, there are 1 to 300 rounds against 'classmates' or 'champion', "
    "a group has 2 to 1,200 players, and hands is 3, 5 or a Hands"
)
MIN_SECONDS_AFTER_A_PAUSE = 5


def open_room(context: JobContext, user: User, request: protocol.OpenRoom) -> str:
    options, maximum = _checked(request), context.limits.rooms_a_host
    hosted = select(func.count()).where(rooms.c.host_id == user.id)
    if context.db.execute(hosted).scalar_one() >= maximum:
        raise ServerError(f"a host can have {maximum} rooms: delete one first")
    room = secrets.token_hex(8)
    row = {"id": room, "code": codes.new_code(), "host_id": user.id, "status": "waiting"}
    more = {
        "options": msgspec.json.encode(options).decode(),
        "expires": context.now + context.limits.room,
    }
    context.db.execute(insert(rooms), row | more)  # if the code is taken, the job runs again
    state = msgspec.json.encode(State(options, secrets.randbits(62))).decode()
    context.db.execute(insert(room_states), {"room_id": room, "state": state})
    return room


def list_rooms(context: JobContext, user: User) -> list[RoomSummary]:
    own = select(rooms).filter_by(host_id=user.id).order_by(rooms.c.expires.desc())
    return [viewing.summary(row) for row in context.db.execute(own)]


def steer(context: JobContext, user: User, request: protocol.SteerRoom) -> None:
    """Obey a command. One that finds its work done changes nothing, so it can be sent again."""
    if request.command in ("end", "delete"):  # these work on a damaged room too
        _end(context, user, request)
        return
    room = _own_room(context, user, request.room)
    match request.command, room.row.status:
        case "start", "waiting":
            minimum = format_named(room.state.options.format).min_players
            if len(room.state.players) < minimum:
                raise ServerError(
                    f"it needs at least {minimum} player{'s' * (minimum > 1)} to start"
                )
            repository.begin_round(context, room)
        case "start", "paused":
            deadline = context.now + max(room.row.paused_with, MIN_SECONDS_AFTER_A_PAUSE)
            repository.change(
                context, request.room, status="playing", deadline=deadline, paused_with=None
            )
            repository.finish_round_if_ready(context, room)  # the awaited may have gone meanwhile
        case "pause", "playing":
            left = max(0, room.row.deadline - context.now)
            repository.change(
                context, request.room, status="paused", deadline=None, paused_with=left
            )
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
        repository.change(context, request.room, status="over", deadline=None, paused_with=None)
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
    """Return one round's rows of the CSV file, which are none until it has ended."""
    if not context.db.scalar(select(rooms.c.id).filter_by(id=request.room, host_id=user.id)):
        raise ServerError(NOT_YOURS)
    return round_csv(repository.throws(context, request.room, request.round))


def erase_expired(context: JobContext) -> bool:
    """Erase one room that has expired, and return whether there was one."""
    room = context.db.scalar(select(rooms.c.id).where(rooms.c.expires <= context.now).limit(1))
    if room:
        repository.erase(context, room)
    return bool(room)


def _own_room(context: JobContext, user: User, room: str) -> OpenedRoom:
    if opened := repository.lock(context, room, host_id=user.id):
        return opened
    raise ServerError(NOT_YOURS)


def _checked(request: protocol.OpenRoom) -> RoomOptions:
    given = {**request.options, "format": request.format}
    tidy = {name: v.strip().lower() if isinstance(v, str) else v for name, v in given.items()}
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
    return options
