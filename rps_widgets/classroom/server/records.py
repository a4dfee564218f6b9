"""Reads the rooms of all hosts, for the person who runs the server."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count, takewhile

from sqlalchemy import select

from rps_widgets.classroom import describing, export
from rps_widgets.classroom.protocol import RoomUpdate
from rps_widgets.classroom.server import codes, repository, viewing
from rps_widgets.classroom.views import RoomSummary
from rps_widgets.server import accounts
from rps_widgets.server.database import open_database
from rps_widgets.server.limits import Limits
from rps_widgets.server.protocol import ServerError
from rps_widgets.server.schema import rooms, users
from rps_widgets.server.store import JobContext


@contextmanager
def opened(database: str | None) -> Iterator[JobContext]:
    """Open the database, which a running server may be using too."""
    engine = open_database(database)
    try:
        with engine.begin() as connection:
            yield JobContext(connection, Limits())
    finally:
        engine.dispose()


def all_rooms(context: JobContext) -> list[RoomSummary]:
    """Return the oldest first."""
    return [viewing.summary(row) for row in context.db.execute(select(rooms).order_by("opened"))]


def line(room: RoomSummary) -> str:
    when = f"{datetime.fromtimestamp(room.opened):%Y-%m-%d %H:%M}"
    parts = room.code, when, room.name, describing.rules(room), describing.size(room)
    return "  ".join(filter(None, parts))


def room_with(context: JobContext, code: str) -> RoomSummary:
    if row := context.db.execute(select(rooms).filter_by(code=codes.normalized(code))).first():
        return viewing.summary(row)
    raise ServerError(f"no room has the code {code!r:.40}: `rps-widgets rooms` lists them")


def csv_rows(context: JobContext, room: RoomSummary) -> str:
    """Return the rows that the room's host would download."""
    every_round = (repository.round_csv(context, room.room, number) for number in count(1))
    rounds, host = list(takewhile(bool, every_round)), _host(context, room).id
    push = viewing.pushes(context, room.room, [host])[host]
    view = push.host if isinstance(push, RoomUpdate) else None
    return export.throws_rows(rounds, view) if view else ""


def new_host_token(context: JobContext, room: RoomSummary) -> str:
    """Log the room's host in, in case they have lost both their browser and their private link."""
    return accounts.log_in(context, _host(context, room))


def _host(context: JobContext, room: RoomSummary) -> accounts.User:
    host = context.db.execute(select(users).join(rooms).where(rooms.c.id == room.room)).one()
    return accounts.User(host.id, host.name, guest=host.account is None)
