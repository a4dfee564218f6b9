"""Loads tables from the database and saves them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import get_args

import msgspec
from sqlalchemy import bindparam, insert, select, update

from rps_widgets.engine import saves
from rps_widgets.engine.match import Match
from rps_widgets.engine.rules import require
from rps_widgets.online.protocol import Status
from rps_widgets.online.server import clocks, ratings
from rps_widgets.online.server.hosted_table import HostedTable
from rps_widgets.online.server.occupants import Seating
from rps_widgets.server.accounts import ActiveLogin, still_valid
from rps_widgets.server.protocol import ServerError
from rps_widgets.server.schema import logins, moves, tables, users
from rps_widgets.server.store import ConflictError, JobContext, RepairableError

DAMAGED, STATUSES = "damaged", get_args(Status)

# These statements are built once, because building one takes longer than running it.
_SELECT = select(tables).where(tables.c.id == bindparam("table"))
_UPDATE = update(tables).where(
    tables.c.id == bindparam("table"), tables.c.version == bindparam("was")
)
_ADD_MOVES = insert(moves)


class DamagedTableError(RepairableError):
    def __init__(self, table_id: str) -> None:
        super().__init__(f"Table {table_id} is damaged, and is set aside")
        self._id = table_id

    def repair(self, context: JobContext) -> None:
        """Free the table's people. Its row is kept, for the host to look into."""
        damaged = update(tables).filter_by(id=self._id).values(status=DAMAGED, deadline=None)
        context.db.execute(damaged)
        freed = update(users).filter_by(table_id=self._id).values(table_id=None)
        context.announce("user", *context.db.scalars(freed.returning(users.c.id)))
        context.announce("lobby", "tables")


@contextmanager
def damage_to(table_id: str) -> Iterator[None]:
    """Blame any error on one table. No database access belongs in here."""
    try:
        yield
    except Exception as error:
        raise DamagedTableError(table_id) from error


def find(context: JobContext, table_id: str | None) -> HostedTable | None:
    row = context.db.execute(_SELECT, {"table": table_id}).first() if table_id else None
    if row is None or row.status == DAMAGED:
        return None
    with damage_to(row.id):
        seating, match = read_seating(row.seating), Match(saves.decode(row.match.encode()))
        require(row.status in STATUSES, "it has no status")
        require(
            (seating.game, len(seating.seats)) == (match.game, len(match.seats)),
            "its seats do not match its game",
        )
        require(row.status != "playing" or None not in seating.seats, "a seat is empty")
    return HostedTable(row.id, row.version, row.status, seating, match)


def read_seating(text: str) -> Seating:
    return msgspec.json.decode(text, type=Seating)


def load(context: JobContext, table_id: str) -> HostedTable:
    if table := find(context, table_id):
        return table
    if context.db.scalar(select(tables.c.status).filter_by(id=table_id)):
        raise ServerError("that table was damaged, and has been closed")
    raise ServerError(f"there is no table {table_id!r}")


def load_attended(context: JobContext, table_id: str) -> HostedTable:
    """Load a table that users are listed at, which must therefore be there."""
    if table := find(context, table_id):
        return table
    raise DamagedTableError(table_id)


def by_login(
    context: JobContext, candidates: Iterable[ActiveLogin]
) -> dict[str, HostedTable | None]:
    """Return the table that each user is at, by the token hash of each login that is valid."""
    valid = logins.c.token_hash.in_(still_valid(context, candidates))
    query = select(logins.c.token_hash, users.c.table_id).join_from(logins, users).where(valid)
    rows = context.db.execute(query).all()
    loaded = {id: load_attended(context, id) for id in {row.table_id for row in rows} if id}
    return {row.token_hash: loaded.get(row.table_id) for row in rows}


def table_id_of(context: JobContext, user: int) -> str | None:
    table_id: str | None = context.db.scalar(select(users.c.table_id).where(users.c.id == user))
    return table_id


def save(context: JobContext, table: HostedTable) -> None:
    """Let the computer play, and write the table. Raise `ConflictError` if it changed meanwhile."""
    # A table that is not stored yet cannot be set aside, so its fault is the request's.
    with damage_to(table.id) if table.version else nullcontext():
        table.step_to_next_player()
    ends = table.end_if_played_out()
    if table.new_moves:
        table.seating.moved_at = context.now
    unchanged = {"table": table.id, "was": table.version}
    table.version += 1
    row = {
        "deadline": clocks.set_deadlines(table, context.now),
        "version": table.version,
        "status": table.status,
        "seating": msgspec.json.encode(table.seating).decode(),
        "match": table.match.to_json(),
    }
    if table.version == 1:
        context.db.execute(insert(tables), {"id": table.id, "opened": context.now, **row})
    elif not context.db.execute(_UPDATE, row | unchanged).rowcount:
        raise ConflictError
    if table.new_moves:
        new_rows = [{"table_id": table.id, **move._asdict()} for move in table.new_moves]
        context.db.execute(_ADD_MOVES, new_rows)
        table.new_moves.clear()
    if ends:
        ratings.record(context, table)
        context.announce("lobby", "tables")
    context.changes["table"][table.id] = table


def save_with_attendees(context: JobContext, table: HostedTable) -> None:
    """Save a table at which people have come or gone, and note for each where they are now."""
    save(context, table)
    listed = set(context.db.scalars(select(users.c.id).where(users.c.table_id == table.id)))
    gone, come = listed - table.attendees.keys(), table.attendees.keys() - listed
    if gone:
        context.db.execute(update(users).where(users.c.id.in_(gone)).values(table_id=None))
    for user in come:
        free = update(users).where(users.c.id == user, users.c.table_id.is_(None))
        if not context.db.execute(free.values(table_id=table.id)).rowcount:
            raise ConflictError
    context.announce("user", *gone)
    context.announce("lobby", "tables")
