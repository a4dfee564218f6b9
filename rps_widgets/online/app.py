"""The server of tables and rooms, on the dashboard's port or on one of its own."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import msgspec
from tornado.netutil import bind_sockets
from tornado.web import Application

from rps_widgets.classroom.protocol import RoomRequest
from rps_widgets.classroom.server import join_page
from rps_widgets.classroom.server.service import Rooms
from rps_widgets.online.protocol import TableRequest
from rps_widgets.online.server.service import Tables
from rps_widgets.server import clocks, event_loop, housekeeping, open_files, protocol
from rps_widgets.server.database import DatabaseError, open_database
from rps_widgets.server.http_server import MAX_CONNECTIONS, BoundedServer
from rps_widgets.server.hub import Hub
from rps_widgets.server.limits import Limits
from rps_widgets.server.pubsub import PostgresPubSub, SqlitePubSub
from rps_widgets.server.requests import RequestSocket
from rps_widgets.server.store import Store

log = logging.getLogger("rps_widgets")

DEFAULT_LIMITS = Limits()

AnyRequest = protocol.SharedRequest | TableRequest | RoomRequest


class TableServer:
    def __init__(self, database: str | None = None, limits: Limits = DEFAULT_LIMITS) -> None:
        """Open the database and migrate it, or raise `DatabaseError`."""
        engine = open_database(database)
        on_sqlite = engine.dialect.name == "sqlite"
        self._pubsub = SqlitePubSub() if on_sqlite else PostgresPubSub(engine)
        self._hub = Hub(Store(engine, limits, self._pubsub.publish), limits)
        self._hub.services += [Tables(self._hub), Rooms(self._hub)]

    def routes(self) -> list[Any]:
        options = {"hub": self._hub, "decode": msgspec.json.Decoder(AnyRequest).decode}
        return [(protocol.PATH, RequestSocket, options), (join_page.ROUTE, join_page.JoinPage)]

    def start(self, ip: str, port: int) -> None:
        """Start the background tasks, given where it listens. It needs a running event loop."""
        self._hub.listening = ip, port
        self._hub.spawn(self._pubsub.subscribe(self._hub))
        self._hub.spawn(housekeeping.clean_up_periodically(self._hub))
        self._hub.spawn(clocks.watch(self._hub))

    def stop(self) -> None:
        self._hub.close()


def collect_garbage_rarely() -> None:
    """Make garbage collection run less often. Call this only in a process that just serves.

    With a thousand sockets, a full collection stalls every table for a tenth of a second, and
    ordinary traffic triggers one at the default thresholds.
    """
    gc.set_threshold(10_000, 3, 3)


def fitting_limits() -> tuple[Limits, int]:
    """Return the limits and the number of HTTP connections that fit the open-file limit."""
    files = open_files.reserve(DEFAULT_LIMITS.connections + MAX_CONNECTIONS)
    http_connections = max(files - DEFAULT_LIMITS.connections, files // 7)
    return DEFAULT_LIMITS._replace(connections=files - http_connections), http_connections


async def serve(
    server: TableServer,
    ip: str,
    port: int,
    running: Callable[[int], Awaitable[object]],
    http_connections: int = MAX_CONNECTIONS,
) -> None:
    """Serve on a port of its own until `running`, which is told the port, returns."""
    try:
        sockets = bind_sockets(port, ip, backlog=1024)
        # Requests are not logged, so that clients' bad requests do not fill the host's log.
        application = Application(
            server.routes(), compress_response=True, log_function=lambda _handler: None
        )
        http = BoundedServer(application, http_connections)
        http.add_sockets(sockets)
        port = sockets[0].getsockname()[1]
        server.start(ip, port)
        try:
            await running(port)
        finally:
            http.stop()
            await http.close_all_connections()
    finally:
        server.stop()


def run_alone(database: str | None, ip: str, port: int) -> None:
    """Serve until the process is interrupted or told to stop."""

    async def until_stopped(port: int) -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        # The handler only sets a flag, since an exception could strike in the middle of anything.
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(stop.set))
        print(f"Tables are served at http://{ip}:{port}", flush=True)
        await stop.wait()

    limits, http_connections = fitting_limits()
    if limits.connections < DEFAULT_LIMITS.connections:
        log.warning(
            "This system's limit on open files leaves room for %d clients, not %d. "
            "Raise it with `ulimit -n`.",
            limits.connections,
            DEFAULT_LIMITS.connections,
        )
    collect_garbage_rarely()
    with suppress(KeyboardInterrupt):
        server = TableServer(database, limits)
        event_loop.run(serve(server, ip, port, until_stopped, http_connections))


def run_embedded() -> None:
    """Serve for a kernel: tell it the port, and stop when its end of the pipe closes."""

    async def while_the_kernel_lives(port: int) -> None:
        print(port, flush=True)
        await asyncio.to_thread(sys.stdin.read)

    # The server ignores SIGINT, because interrupting the kernel should only stop the cell.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    limits, http_connections = fitting_limits()
    try:
        server = TableServer(limits=limits)
    except DatabaseError as error:
        print(error)
    else:
        event_loop.run(serve(server, "127.0.0.1", 0, while_the_kernel_lives, http_connections))


if __name__ == "__main__":
    run_embedded()
