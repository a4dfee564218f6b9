"""Loads tables from the database and saves them."""

import msgspec
from sqlalchemy import bindparam, insert, select, update

from rps_widgets.engine import saves
from rps_widgets.engine.match import Match
from rps_widgets.online.protocol import ServerError
from rps_widgets.online.server import ratings
from rps_widgets.online.server.hosted_table import HostedTable, Seating
from rps_widgets.online.server.schema import moves, tables, users
from rps_widgets.online.server.store import ConflictError, JobContext

# These statements are built once, because building one takes longer than running it.
_SELECT = select(tables).where(tables.c.id == bindparam("table"))
_UPDATE = update(tables).where(
    tables.c.id == bindparam("table"), tables.c.version == bindparam("was")
)
_ADD_MOVES = insert(moves)


def load(context: JobContext, table_id: str) -> HostedTable:
    row = context.db.execute(_SELECT, {"table": table_id}).first()
    if row is None:
        raise ServerError(f"there is no table {table_id!r}")
    seating = msgspec.json.decode(row.seating, type=Seating)
    return HostedTable(
        row.id, row.version, row.status, seating, Match(saves.decode(row.match.encode()))
    )


def table_id_of(context: JobContext, user: int) -> str | None:
    table_id: str | None = context.db.scalar(select(users.c.table_id).where(users.c.id == user))
    return table_id


def save(context: JobContext, table: HostedTable) -> None:
    """Let the computer play, and write the table. Raise `ConflictError` if it changed meanwhile."""
    table.step_to_next_player()
    ends = table.status == "playing" and table.match.over
    if ends:
        table.status, context.lobby = "over", True
    table.version += 1
    row = {
        "version": table.version,
        "status": table.status,
        "seating": msgspec.json.encode(table.seating).decode(),
        "match": table.match.to_json(),
    }
    if table.version == 1:
        context.db.execute(insert(tables), {"id": table.id, "opened": context.now, **row})
    elif not context.db.execute(
        _UPDATE, {"table": table.id, "was": table.version - 1, **row}
    ).rowcount:
        raise ConflictError
    if table.new_moves:
        context.db.execute(
            _ADD_MOVES, [{"table_id": table.id, **m._asdict()} for m in table.new_moves]
        )
        table.new_moves.clear()
    if ends:
        ratings.record(context, table)
    context.tables[table.id] = table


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
    context.users |= gone
    context.lobby = True
