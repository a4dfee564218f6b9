"""How processes that share a database learn of each other's changes."""

import asyncio
import logging
import secrets
from contextlib import suppress
from functools import partial

from sqlalchemy import Engine, func, select, text

from rps_widgets.server.database import POSTGRES
from rps_widgets.server.hub import Hub
from rps_widgets.server.protocol import ServerError
from rps_widgets.server.store import JobContext

log = logging.getLogger("rps_widgets")

CHANNEL = "rps_widgets"
POLL_SECONDS, RETRY_SECONDS = 0.25, 0.5


class SqlitePubSub:
    """Polls SQLite for other processes' commits, since it has no notifications.

    Notebooks on one machine need this: each runs its own server on the same file.
    """

    def publish(self, context: JobContext) -> None:
        pass

    async def subscribe(self, hub: Hub) -> None:
        seen = None
        while True:
            with suppress(ServerError):
                commits = await hub.run(lambda job: job.db.scalar(text("PRAGMA data_version")))
                if seen not in (None, commits):
                    await hub.catch_up()
                seen = commits
            await asyncio.sleep(POLL_SECONDS)


class PostgresPubSub:
    """Uses LISTEN and NOTIFY. A notification holds only an id, and the receiver loads the rest."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._name = secrets.token_hex(4)

    def publish(self, context: JobContext) -> None:
        """Queue a job's notifications in its transaction. PostgreSQL sends them on commit."""
        for kind, ids in context.changes.items():
            for id in ids:
                context.db.execute(select(func.pg_notify(CHANNEL, f"{self._name} {kind} {id}")))

    async def subscribe(self, hub: Hub) -> None:
        import psycopg  # an optional extra

        # The engine reads the URL, so that it is read in one way only.
        _, options = self._engine.dialect.create_connect_args(self._engine.url)
        connect = partial(psycopg.AsyncConnection.connect, **{**options, **POSTGRES})
        while True:
            try:
                async with await connect(autocommit=True) as connection:
                    await connection.execute(f"LISTEN {CHANNEL}")
                    hub.spawn(hub.catch_up())  # notifications from before LISTEN are lost
                    async for notice in connection.notifies():
                        self._receive(hub, notice.payload)
            except psycopg.Error as error:
                log.warning("Cannot listen to the database: %s", error)
                await asyncio.sleep(RETRY_SECONDS)

    def _receive(self, hub: Hub, notice: str) -> None:
        sender, kind, id = notice.split()
        if sender != self._name:
            hub.spawn(hub.announce({kind: {int(id) if kind == "user" else id: None}}))
