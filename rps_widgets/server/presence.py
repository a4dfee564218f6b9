"""Jobs for the store that track who is connected, to any of the server's processes."""

from collections.abc import Collection

from sqlalchemy import select, update

from rps_widgets.server.schema import users
from rps_widgets.server.store import JobContext

# A user who misses this many heartbeats is marked absent: their server has probably crashed.
MISSED_HEARTBEATS = 3


def set_present(context: JobContext, user: int, present: bool, since: float) -> bool:
    """Mark a user as present or away, and return whether that is a change."""
    differing = update(users).filter_by(id=user, present=not present)
    return bool(context.db.execute(differing.values(present=present, seen_at=since)).rowcount)


def heartbeat(context: JobContext, connected: Collection[int]) -> list[int]:
    """Update `seen_at` for connected users, and return all whose `present` flag is wrong."""
    here = users.c.id.in_(connected)
    context.db.execute(update(users).where(here).values(seen_at=context.now))
    long_ago = context.now - MISSED_HEARTBEATS * context.limits.cleanup_interval
    timed_out = select(users.c.id).filter_by(present=True).where(users.c.seen_at < long_ago)
    marked_absent = select(users.c.id).where(here, ~users.c.present)
    return [*context.db.scalars(timed_out), *context.db.scalars(marked_absent)]
