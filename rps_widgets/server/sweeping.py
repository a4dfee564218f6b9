"""Clears what nothing refers to any more. Results and ratings are kept for good."""

from sqlalchemy import delete, exists, select

from rps_widgets.server.schema import (
    devices,
    logins,
    moves,
    results,
    room_players,
    rooms,
    tables,
    users,
)
from rps_widgets.server.store import JobContext

AT_ONCE = 500  # players wait while a job runs


def sweep(context: JobContext) -> bool:
    """Clear some, and return whether there may be more."""
    context.db.execute(delete(devices).where(devices.c.expires <= context.now))
    return AT_ONCE in (_sweep_tables(context), _sweep_guests(context))


def _sweep_tables(context: JobContext) -> int:
    """A closed table stays a while, so that its link can still say that it has closed."""
    old = select(tables.c.id).where(
        tables.c.status == "closed",
        tables.c.opened < context.now - context.limits.closed,
        ~exists().where(results.c.table_id == tables.c.id),
    )
    ids = context.db.scalars(old.limit(AT_ONCE)).all()
    if ids:
        context.db.execute(delete(moves).where(moves.c.table_id.in_(ids)))
        context.db.execute(delete(tables).where(tables.c.id.in_(ids)))
    return len(ids)


def _sweep_guests(context: JobContext) -> int:
    gone = select(users.c.id).where(
        users.c.account.is_(None),
        users.c.table_id.is_(None),
        ~users.c.present,
        ~exists().where(logins.c.user_id == users.c.id),
        ~exists().where(results.c.user_id == users.c.id),
        ~exists().where(rooms.c.host_id == users.c.id),
        ~exists().where(room_players.c.user_id == users.c.id),
    )
    ids = context.db.scalars(gone.limit(AT_ONCE)).all()
    if ids:
        context.db.execute(delete(users).where(users.c.id.in_(ids)))
    return len(ids)
