"""How processes that share a database learn of each other's changes."""

import asyncio
import json
import logging
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import Engine, func, select

from rps_widgets.server.hub import Hub
from rps_widgets.server.protocol import ServerError
from rps_widgets.server.store import JobContext

log = logging.getLogger("rps_widgets")

CHANNEL = "rps_widgets"
POLL_SECONDS = 0.25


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
                commits = await hub.run(
                    lambda context: context.db.exec_driver_sql("PRAGMA data_version").scalar()
                )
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
                context.db.execute(
                    select(func.pg_notify(CHANNEL, json.dumps([self._name, kind, id])))
                )

    async def subscribe(self, hub: Hub) -> None:
        loop, stop = asyncio.get_running_loop(), threading.Event()

        def deliver(notice: str | None) -> None:
            if not stop.is_set():
                loop.call_soon_threadsafe(self._receive, hub, notice)

        threading.Thread(target=self._listen_on_thread, args=(deliver, stop), daemon=True).start()
        try:
            await asyncio.Future()
        finally:
            stop.set()

    def _listen_on_thread(
        self, deliver: Callable[[str | None], None], stop: threading.Event
    ) -> None:
        import psycopg  # an optional extra

        while not stop.is_set():
            try:
                with self._own_connection() as connection:
                    connection.execute(f"LISTEN {CHANNEL}")
                    # None triggers `catch_up`, since notifications sent before LISTEN are lost.
                    deliver(None)
                    while not stop.is_set():
                        for notice in connection.notifies(timeout=1):
                            deliver(notice.payload)
            except psycopg.Error as error:
                log.warning("Cannot listen to the database: %s", error)
                stop.wait(POLL_SECONDS * 2)

    @contextmanager
    def _own_connection(self) -> Iterator[Any]:
        """Let the engine connect, so that the URL is read in one way only, and keep the result."""
        pooled = self._engine.raw_connection()
        connection: Any = pooled.driver_connection
        pooled.detach()
        connection.autocommit = True
        with connection:
            yield connection

    def _receive(self, hub: Hub, notice: str | None) -> None:
        if notice is None:
            hub.spawn(hub.catch_up())
            return
        sender, kind, id = json.loads(notice)
        if sender != self._name:
            hub.spawn(hub.announce({kind: {id: None}}))
