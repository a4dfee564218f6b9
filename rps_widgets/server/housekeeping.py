"""What the server does by itself, from time to time."""

import asyncio
import itertools
import math
import time
from collections.abc import Coroutine
from functools import partial
from typing import Any

from rps_widgets.classroom.server import hosting, playing
from rps_widgets.online.server import clocks, presence, seating
from rps_widgets.server import accounts, schema, sweeping
from rps_widgets.server.hub import Hub
from rps_widgets.server.pubsub import catch_up

CLEAN_UPS_A_SWEEP = 60

# Tables and rooms keep their clocks alike: in a `deadline` column, with these two jobs.
CLOCKS = (
    (schema.tables, seating.time_out, seating.restart_clock),
    (schema.rooms, playing.time_out, playing.restart_clock),
)


async def clean_up_periodically(hub: Hub) -> None:
    for number in itertools.count():
        await asyncio.sleep(hub.limits.cleanup_interval)
        hub.drop_signed_out(hub.limits.sign_in)
        # Each user and table gets its own job, so that players' actions are answered in between.
        connected = partial(presence.heartbeat, connected=list(hub.by_user))
        for user in await _on_its_own(hub, hub.run(connected)) or ():
            await _on_its_own(hub, hub.correct_presence(user))
        for table in await _on_its_own(hub, hub.run(presence.tables_with_absentees)) or ():
            if time.time() - hub.store.up_since > hub.limits.absent:  # an outage is no absence
                await _on_its_own(hub, hub.run(partial(presence.clean_up_table, table_id=table)))
        await _on_its_own(hub, hub.run(accounts.forget_expired))
        while await _on_its_own(hub, hub.run(hosting.erase_expired)):
            pass
        while number % CLEAN_UPS_A_SWEEP == 0 and await _on_its_own(hub, hub.run(sweeping.sweep)):
            pass


async def watch_the_clocks(hub: Hub) -> None:
    """Time out whoever is late. After an outage, start every running clock again instead."""
    up_since = 0.0
    while True:
        now, before, up_since = time.time(), up_since, hub.store.up_since
        was_down = up_since != before
        for kind, time_out, restart in CLOCKS:
            job, due_by = (restart, math.inf) if was_down else (time_out, now)
            due = partial(clocks.due, kind=kind, by=due_by)
            for id, deadline in await _on_its_own(hub, hub.run(due)) or ():
                await _on_its_own(hub, hub.run(partial(job, id=id, deadline=deadline)))
        if was_down:
            await _on_its_own(hub, catch_up(hub))  # a commit may have succeeded unannounced
        await asyncio.sleep(hub.limits.clock_interval)


async def _on_its_own(hub: Hub, work: Coroutine[Any, Any, Any]) -> Any:
    """Return the result of one piece of work, or None if it fails. The others go on."""
    await asyncio.wait([task := hub.spawn(work)])
    return None if task.cancelled() or task.exception() else task.result()
