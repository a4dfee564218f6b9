"""Watches the clocks of tables and rooms, which are deadlines in the database."""

import asyncio
import math
import time

from sqlalchemy import Table, select

from rps_widgets.server.hub import Hub
from rps_widgets.server.store import JobContext

AFTER_AN_OUTAGE = 15  # seconds to reconnect, on top of a whole clock


async def watch(hub: Hub) -> None:
    """Time out whoever is late. After an outage, start every running clock again instead."""
    await hub.try_to_run(lambda _context: None)  # or the start would count as two outages
    up_since = 0.0
    while True:
        now, before, up_since = time.time(), up_since, hub.store.up_since
        was_down = up_since != before
        for clock in (service.clock for service in hub.services):
            job, due_by = (clock.restart, math.inf) if was_down else (clock.time_out, now)
            for id, deadline in await hub.try_to_run(_due, clock.rows, due_by) or ():
                await hub.try_to_run(job, id, deadline)
        if was_down:  # a commit may have succeeded unannounced
            await asyncio.wait([hub.spawn(hub.catch_up())])
        await asyncio.sleep(hub.limits.clock_interval)


def _due(context: JobContext, rows: Table, by: float) -> list[tuple[str, float]]:
    """Return the id and the deadline of each table or room whose clock runs out by then."""
    late = select(rows.c.id, rows.c.deadline).where(rows.c.deadline <= by)
    return [(row.id, row.deadline) for row in context.db.execute(late)]
