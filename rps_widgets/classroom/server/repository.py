"""Loads and saves a whole room. A throw needs neither, and so costs the same in any room."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import msgspec
from sqlalchemy import Row, bindparam, delete, insert, select, update

from rps_widgets.classroom import export, referee, standings
from rps_widgets.classroom.format import all_formats, format_named
from rps_widgets.classroom.state import VERSION, Sealed, State, StoredThrow, Versioned
from rps_widgets.classroom.views import Progress, RoomOptions, RoomStatus, RoomSummary
from rps_widgets.hands import Hands
from rps_widgets.server.protocol import ServerError
from rps_widgets.server.schema import room_players, room_rounds, room_states, rooms, users
from rps_widgets.server.store import JobContext

NO_ROOM = "there is no such room, or you are not in it: ask the host for the code, and join again"
DAMAGED = "this room's stored data is damaged: its host can delete it and open another"
TOO_NEW = "this room was stored by a newer version of rps_widgets: upgrade the server"
NOT_PLAYING = {
    "waiting": "the room has not started",
    "paused": "the room is paused",
    "over": "the room has ended",
}
REVEAL_SECONDS = 1.5  # a phone shows the last throw for this long, which the clock allows for

_STATE = select(room_states.c.state).where(room_states.c.room_id == bindparam("room"))
_AWAY = (
    select(room_players.c.user_id)
    .join(users)
    .where(room_players.c.room_id == bindparam("room"), ~room_players.c.removed, ~users.c.present)
)
_SAVE_PLAYER = update(room_players).where(
    room_players.c.room_id == bindparam("room"), room_players.c.user_id == bindparam("user")
)


class DamagedRoomError(ServerError):
    """A room cannot be read. It can still be listed, ended and deleted."""


@contextmanager
def reporting_damage(words: str = DAMAGED) -> Iterator[None]:
    """Turn the errors that wrong data causes into a refusal. The database's own errors pass."""
    try:
        yield
    except (msgspec.DecodeError, LookupError, TypeError, ValueError) as error:
        logging.getLogger("rps_widgets").warning("A room is damaged: %r", error)
        raise DamagedRoomError(words) from error


@dataclass
class OpenedRoom:
    """A room that this transaction has locked."""

    row: Row[Any]
    state: State
    sealed: dict[int, Sealed]


def lock(context: JobContext, room: str, **conditions: object) -> OpenedRoom | None:
    """Lock a room, if it meets the conditions. Every change of a room writes this row first."""
    locking = update(rooms).filter_by(id=room, **conditions).values(version=rooms.c.version + 1)
    if not (row := context.db.execute(locking.returning(rooms)).first()):
        return None
    context.announce("room", room)
    return OpenedRoom(row, *read(context, row))


@reporting_damage()
def summary(room: Row[Any]) -> RoomSummary:
    """Read and check the room's own row."""
    msgspec.convert((room.version, room.round, room.awaited, room.arrivals), tuple[int, ...])
    cells = {key: getattr(room, key) for key in ("code", "status", "opened", "name", "next_code")}
    derived = {
        "room": room.id,
        "options": msgspec.json.decode(room.options),
        "players": room.arrivals,
        "finished_rounds": room.round - (room.status in ("playing", "paused")),
    }
    found = msgspec.convert(cells | derived, RoomSummary)
    if found.options.format not in all_formats():
        raise DamagedRoomError(TOO_NEW)
    return found


@lru_cache(maxsize=256)  # every throw asks
@reporting_damage()
def game_in(options: str) -> Hands:
    return msgspec.json.decode(options, type=RoomOptions).game


@reporting_damage()
def read(context: JobContext, room: Row[Any]) -> tuple[State, dict[int, Sealed]]:
    """Return a room's state with those who have come since it was saved, and the sealed throws."""
    summary(room)
    state = _decode(context.db.scalar(_STATE, {"room": room.id}))
    sealed, columns, hands = {}, room_players.c, range(len(state.options.game))
    wanted = columns.user_id, columns.name, columns.hand, columns.thrown_at, columns.reaction_ms
    players = select(*wanted).filter_by(room_id=room.id).order_by(columns.arrival)
    for user, name, hand, time, reaction_ms in context.db.execute(players).all():
        if user not in state.entries:
            state.add(user, name)
        if hand is not None:
            sealed[user] = Sealed(hands.index(hand), time, reaction_ms)
    return state, sealed


def away(context: JobContext, room: str) -> set[int]:
    """Return the players who have no connection."""
    return set(context.db.scalars(_AWAY, {"room": room}))


def progress(context: JobContext, room: str) -> dict[int, Progress]:
    """Return what the phones show. Those who have come since the state was saved are not in it."""
    return _progress_in(context.db.scalar(_STATE, {"room": room}))


@lru_cache(maxsize=16)  # a hall's phones come back one by one, and all ask about the same state
@reporting_damage()
def _progress_in(text: str) -> dict[int, Progress]:
    return standings.progress(_decode(text))


def throws(context: JobContext, room: str, number: int) -> list[StoredThrow]:
    """Return a round's throws, or an empty list if it has not ended."""
    text = context.db.scalar(select(room_rounds.c.throws).filter_by(room_id=room, round=number))
    with reporting_damage(f"the stored throws of round {number} are damaged"):
        return [] if text is None else msgspec.json.decode(text, type=list[StoredThrow])


def round_csv(context: JobContext, room: str, number: int) -> str:
    return export.round_csv(throws(context, room, number))


def _decode(text: Any) -> State:
    if msgspec.json.decode(text, type=Versioned).version > VERSION:
        raise DamagedRoomError(TOO_NEW)
    return msgspec.json.decode(text, type=State)


@reporting_damage()
def finish_round(context: JobContext, room: OpenedRoom) -> None:
    """Reveal the open round, and go on to the next one that waits for somebody, or to the end."""
    records = []
    while room.state.pairs:
        if throws := referee.close_round(room.state, room.sealed, context.now):
            number = room.state.round
            records.append({"room_id": room.row.id, "round": number, "throws": as_json(throws)})
        begin_round(context, room)
        if _is_waiting(context, room):
            break
    if records:
        context.db.execute(insert(room_rounds), records)


@reporting_damage()
def finish_round_if_ready(context: JobContext, room: OpenedRoom) -> None:
    if _is_waiting(context, room):
        _save(context, room)  # this recounts the throws that are still missing
    else:
        finish_round(context, room)


def _is_waiting(context: JobContext, room: OpenedRoom) -> bool:
    return bool(referee.awaited(room.state, room.sealed, away(context, room.row.id)))


def begin_round(context: JobContext, room: OpenedRoom) -> None:
    state, room.sealed = room.state, {}
    if not referee.open_round(state):
        end(context, room)
        return
    deadline = context.now + state.options.clock + REVEAL_SECONDS * (state.round > 1)
    _save(context, room, status="playing", deadline=deadline, paused_with=None)


def end(context: JobContext, room: OpenedRoom) -> None:
    room.state.pairs, room.state.round = [], room.state.finished_rounds
    format_named(room.state.options.format).after_end(room.state)
    _save(context, room, status="over", deadline=None, paused_with=None)


def remove_player(context: JobContext, room: OpenedRoom, player: int) -> None:
    room.state.entries[player].removed = True
    context.db.execute(_SAVE_PLAYER, {"room": room.row.id, "user": player, "removed": True})
    save_players(context, room)


def restore_player(context: JobContext, room: OpenedRoom, player: int) -> None:
    room.state.entries[player].removed = False
    context.db.execute(_SAVE_PLAYER, {"room": room.row.id, "user": player, "removed": False})
    format_named(room.state.options.format).after_restoring(room.state, player)
    save_players(context, room)


def save_players(context: JobContext, room: OpenedRoom) -> None:
    """Save a change of who plays, and end the round if it waits for nobody else."""
    if room.row.status != "over":
        format_named(room.state.options.format).after_leaving(room.state)
    _save(context, room, arrivals=len(room.state.players))
    if room.row.status == "playing" and not _is_waiting(context, room):
        finish_round(context, room)


def erase_player(context: JobContext, room: OpenedRoom, player: int) -> None:
    del room.state.entries[player]
    context.db.execute(delete(room_players).filter_by(room_id=room.row.id, user_id=player))
    save_players(context, room)


def change(context: JobContext, room: str, **values: object) -> None:
    context.db.execute(update(rooms).filter_by(id=room).values(values))


def set_status(context: JobContext, room: str, status: RoomStatus, **clock: float) -> None:
    """Set the status, and stop the clock unless a `deadline` or `paused_with` is given."""
    change(context, room, status=status, **{"deadline": None, "paused_with": None, **clock})


def erase(context: JobContext, room: str) -> None:
    change(context, room, deadline=None)  # this takes the lock
    for table in (room_rounds, room_players, room_states):
        context.db.execute(delete(table).filter_by(room_id=room))
    gone = context.db.execute(delete(rooms).filter_by(id=room).returning(rooms)).first()
    if gone:  # the game before it now leads to the game after it
        before = update(rooms).filter_by(host_id=gone.host_id, next_code=gone.code)
        relinked = before.values(next_code=gone.next_code, version=rooms.c.version + 1)
        context.announce("room", room, *context.db.scalars(relinked.returning(rooms.c.id)))


def _save(context: JobContext, room: OpenedRoom, **values: object) -> None:
    """Save the state with all that follows from it, and these values of the room's own row."""
    asked, id = referee.asked(room.state), room.row.id
    hands = {user: throw.hand for user, throw in room.sealed.items()}
    players = [
        {"room": id, "user": user, "asked": user in asked, "hand": hands.get(user)}
        for user in room.state.entries
    ]
    if players:
        context.db.execute(_SAVE_PLAYER, players)
    context.db.execute(update(room_states).filter_by(room_id=id).values(state=as_json(room.state)))
    # Each throw counts this down. It may be too low, since zero triggers a recount.
    awaited = asked - hands.keys() - referee.absent(room.state, away(context, id))
    change(context, id, round=room.state.round, awaited=len(awaited), **values)


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()
