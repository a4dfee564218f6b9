"""Loads and saves a whole room. A throw needs neither, and so costs the same in any room."""

from dataclasses import dataclass
from typing import Any

import msgspec
from sqlalchemy import Row, bindparam, delete, insert, select, update

from rps_widgets.online.protocol import ServerError
from rps_widgets.online.rooms import referee, standings
from rps_widgets.online.rooms.champions import forget_champions
from rps_widgets.online.rooms.state import Entry, Sealed, State
from rps_widgets.online.rooms.views import RoomStatus
from rps_widgets.online.server.schema import room_players, room_rounds, room_states, rooms
from rps_widgets.online.server.store import JobContext

NO_ROOM = "there is no such room: it may have been deleted, or have expired"
REVEAL_SECONDS = 1.5  # a phone shows the last throw for so long, which the clock allows for

_SAVE_PLAYER = update(room_players).where(
    room_players.c.room_id == bindparam("room"), room_players.c.user_id == bindparam("user")
)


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
    context.rooms.add(room)
    return OpenedRoom(row, *read(context, room))


def read(context: JobContext, room: str) -> tuple[State, dict[int, Sealed]]:
    """Return a room's state with those who have come since it was saved, and the sealed throws."""
    text = context.db.scalar(select(room_states.c.state).filter_by(room_id=room))
    if text is None:
        raise ServerError(NO_ROOM)
    state, sealed, columns = msgspec.json.decode(text, type=State), {}, room_players.c
    wanted = columns.user_id, columns.name, columns.hand, columns.thrown_at, columns.reaction_ms
    players = select(*wanted).filter_by(room_id=room).order_by(columns.arrival)
    for user, name, hand, time, reaction_ms in context.db.execute(players).all():
        if user not in state.entries:
            state.entries[user] = Entry(name)
        if hand is not None:
            sealed[user] = Sealed(hand, time, reaction_ms)
    return state, sealed


def finish_round(context: JobContext, room: OpenedRoom) -> None:
    """Reveal the open round, and go on to the next one or to the end."""
    throws = referee.close_round(room.state, room.sealed, context.now)
    record = {"room_id": room.row.id, "round": room.state.round, "throws": _json(throws)}
    context.db.execute(insert(room_rounds), record)
    begin_round(context, room)


def begin_round(context: JobContext, room: OpenedRoom) -> None:
    state = room.state
    if not referee.open_round(state):
        end(context, room)
        return
    deadline = context.now + state.options.clock + REVEAL_SECONDS * (state.round > 1)
    _save_round(context, room, "playing", deadline)


def end(context: JobContext, room: OpenedRoom) -> None:
    room.state.pairs, room.state.round = [], room.state.finished_rounds
    forget_champions(room.state.seed)
    _save_round(context, room, "over", deadline=None)


def save_state(context: JobContext, room: OpenedRoom) -> None:
    saving = update(room_states).filter_by(room_id=room.row.id)
    context.db.execute(saving.values(state=_json(room.state)))


def change(context: JobContext, room: str, **values: object) -> None:
    context.db.execute(update(rooms).filter_by(id=room).values(values))


def erase(context: JobContext, room: str) -> None:
    change(context, room, deadline=None)  # this takes the lock
    for table in (room_rounds, room_players, room_states):
        context.db.execute(delete(table).filter_by(room_id=room))
    context.db.execute(delete(rooms).filter_by(id=room))
    context.rooms.add(room)


def _save_round(
    context: JobContext, room: OpenedRoom, status: RoomStatus, deadline: float | None
) -> None:
    asked, id = referee.asked(room.state), room.row.id
    players = [
        {
            "room": id,
            "user": user,
            "asked": user in asked,
            "hand": None,
            "progress": _json(progress),
        }
        for user, progress in standings.progress(room.state).items()
    ]
    if players:
        context.db.execute(_SAVE_PLAYER, players)
    save_state(context, room)
    change(
        context,
        id,
        status=status,
        round=room.state.round,
        awaited=len(asked),
        deadline=deadline,
        paused_with=None,
    )


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
