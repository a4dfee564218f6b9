"""What the server does by itself, from time to time."""

import asyncio
import itertools
from collections.abc import Coroutine
from functools import partial
from typing import Any

from rps_widgets.online.server import accounts, presence, seating, sweeping
from rps_widgets.online.server.hub import Hub
from rps_widgets.online.server.pubsub import catch_up
from rps_widgets.online.server.rooms import hosting, playing

CLEAN_UPS_A_SWEEP = 60


async def clean_up_periodically(hub: Hub) -> None:
    for number in itertools.count():
        await asyncio.sleep(hub.limits.cleanup_interval)
        hub.drop_signed_out(hub.limits.sign_in)
        if hub.store.interrupted:
            await _on_its_own(hub, catch_up(hub))
        # Each user and table gets its own job, so that players' actions are answered in between.
        connected = partial(presence.heartbeat, connected=list(hub.by_user))
        for user in await _on_its_own(hub, hub.run(connected)) or ():
            await _on_its_own(hub, hub.correct_presence(user))
        for table in await _on_its_own(hub, hub.run(presence.tables_with_absentees)) or ():
            await _on_its_own(hub, hub.run(partial(presence.clean_up_table, table_id=table)))
        await _on_its_own(hub, hub.run(accounts.forget_expired))
        while await _on_its_own(hub, hub.run(hosting.erase_expired)):
            pass
        while number % CLEAN_UPS_A_SWEEP == 0 and await _on_its_own(hub, hub.run(sweeping.sweep)):
            pass


async def watch_the_clocks(hub: Hub) -> None:
    await _on_its_own(hub, hub.run(playing.allow_for_a_restart))
    while True:
        await asyncio.sleep(hub.limits.clock_interval)
        for table in await _on_its_own(hub, hub.run(seating.tables_out_of_time)) or ():
            await _on_its_own(hub, hub.run(partial(seating.time_out, table_id=table)))
        for room, deadline in await _on_its_own(hub, hub.run(playing.rooms_out_of_time)) or ():
            await _on_its_own(hub, hub.run(partial(playing.time_out, room=room, deadline=deadline)))


async def _on_its_own(hub: Hub, work: Coroutine[Any, Any, Any]) -> Any:
    """Return the result of one piece of work, or None if it fails. The others go on."""
    await asyncio.wait([task := hub.spawn(work)])
    return None if task.cancelled() or task.exception() else task.result()
