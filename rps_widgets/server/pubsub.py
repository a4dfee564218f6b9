"""How processes that share a database learn of each other's changes."""

import asyncio
import logging
import secrets
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from sqlalchemy import Engine, func, select

from rps_widgets.online.protocol import ServerError
from rps_widgets.online.server import table_repository
from rps_widgets.server.hub import Hub
from rps_widgets.server.store import JobContext

log = logging.getLogger("rps_widgets")

CHANNEL = "rps_widgets"
LOOK_SECONDS = 0.25


async def catch_up(hub: Hub) -> None:
    """Refresh the lobby and every connected user, for when changes may have been missed."""
    hub.lobby_changed()
    await hub.refresh(list(hub.by_user))
    await hub.followers.catch_up()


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
                    await catch_up(hub)
                seen = commits
            await asyncio.sleep(LOOK_SECONDS)


class PostgresPubSub:
    """Uses LISTEN and NOTIFY. A notification holds only an id, and the receiver loads the rest."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._name = secrets.token_hex(4)

    def publish(self, context: JobContext) -> None:
        """Queue a job's notifications in its transaction. PostgreSQL sends them on commit."""
        changed: dict[str, Iterable[object]] = {
            "table": context.tables,
            "user": context.users,
            "room": context.rooms,
            "host": context.room_hosts,
        }
        notices = [f"{kind} {id}" for kind, ids in changed.items() for id in ids]
        for notice in notices + ["lobby 0"] * context.lobby:
            context.db.execute(select(func.pg_notify(CHANNEL, f"{self._name} {notice}")))

    async def subscribe(self, hub: Hub) -> None:
        loop, stop = asyncio.get_running_loop(), threading.Event()

        def hand_over(notice: str | None) -> None:
            if not stop.is_set():
                loop.call_soon_threadsafe(self._receive, hub, notice)

        threading.Thread(target=self._listen_on_thread, args=(hand_over, stop), daemon=True).start()
        try:
            await asyncio.Future()
        finally:
            stop.set()

    def _listen_on_thread(
        self, hand_over: Callable[[str | None], None], stop: threading.Event
    ) -> None:
        import psycopg  # an optional extra

        while not stop.is_set():
            try:
                with self._own_connection() as connection:
                    connection.execute(f"LISTEN {CHANNEL}")
                    # None triggers `catch_up`, since notifications sent before LISTEN are lost.
                    hand_over(None)
                    while not stop.is_set():
                        for notice in connection.notifies(timeout=1):
                            hand_over(notice.payload)
            except psycopg.Error as error:
                log.warning("Cannot listen to the database: %s", error)
                stop.wait(LOOK_SECONDS * 2)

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
        match notice and notice.split():
            case None:
                hub.spawn(catch_up(hub))
            case [sender, *_] if sender == self._name:
                pass
            case [_, "table", table_id]:
                hub.spawn(_broadcast_table(hub, table_id))
            case [_, "user", user]:
                hub.spawn(hub.refresh([int(user)]))
            case [_, "room", room]:
                hub.spawn(hub.followers.tell_everybody(room))
            case [_, "host", room]:
                hub.followers.tell_host_soon(room)
            case _:
                hub.lobby_changed()


async def _broadcast_table(hub: Hub, table_id: str) -> None:
    table, _ = await hub.run_quietly(partial(table_repository.load, table_id=table_id))
    hub.show_to_attendees(table)
