"""The server's periodic clean-up."""

import asyncio
import itertools
from collections.abc import Collection, Sequence

from sqlalchemy import delete, exists, select, update

from rps_widgets.server import accounts
from rps_widgets.server.hub import Hub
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

CLEAN_UPS_A_SWEEP = 60
MAX_SWEPT = 500  # rows in one job, since players wait while it runs
# A user who misses this many heartbeats is marked absent: their server has probably crashed.
MISSED_HEARTBEATS = 3


async def clean_up_periodically(hub: Hub) -> None:
    """Each user, table and room gets its own job, so that players are answered in between."""
    for number in itertools.count():
        await asyncio.sleep(hub.limits.cleanup_interval)
        hub.drop_signed_out(hub.limits.sign_in)
        for user in await hub.try_to_run(_heartbeat, list(hub.by_user)) or ():
            await hub.try_to_run(hub.store_presence, user)
        in_use = [login.token_hash for login in hub.logins_of(hub.by_user).values()]
        await hub.try_to_run(_age_logins, in_use)
        for service in hub.services:
            await service.clean_up()
        while number % CLEAN_UPS_A_SWEEP == 0 and await hub.try_to_run(_sweep):
            pass


def _heartbeat(context: JobContext, connected: Collection[int]) -> list[int]:
    """Update `seen_at` for connected users, and return all whose `present` flag is wrong."""
    here = users.c.id.in_(connected)
    context.db.execute(update(users).where(here).values(seen_at=context.now))
    long_ago = context.now - MISSED_HEARTBEATS * context.limits.cleanup_interval
    timed_out = select(users.c.id).filter_by(present=True).where(users.c.seen_at < long_ago)
    marked_absent = select(users.c.id).where(here, ~users.c.present)
    return [*context.db.scalars(timed_out), *context.db.scalars(marked_absent)]


def _age_logins(context: JobContext, in_use: Sequence[str]) -> None:
    accounts.renew(context, in_use)
    accounts.forget_expired(context)


def _sweep(context: JobContext) -> bool:
    """Delete a batch of rows that nothing refers to, and return whether there may be more.

    Results and ratings are kept for good.
    """
    context.db.execute(delete(devices).where(devices.c.expires <= context.now))
    return MAX_SWEPT in (_sweep_tables(context), _sweep_guests(context))


def _sweep_tables(context: JobContext) -> int:
    """A closed table stays a while, so that its link can still say that it has closed."""
    old = select(tables.c.id).where(
        tables.c.status == "closed",
        tables.c.opened < context.now - context.limits.closed,
        ~exists().where(results.c.table_id == tables.c.id),
    )
    ids = context.db.scalars(old.limit(MAX_SWEPT)).all()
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
    ids = context.db.scalars(gone.limit(MAX_SWEPT)).all()
    if ids:
        context.db.execute(delete(users).where(users.c.id.in_(ids)))
    return len(ids)
