"""A session with a table server, which reconnects and logs in again by itself."""

import asyncio
import itertools
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec

from rps_widgets.online import protocol
from rps_widgets.online.client_socket import ClientSocket, backoff, socket_address
from rps_widgets.online.protocol import Person, Push, Request, ServerError, TableView, Welcome

TIMEOUT_SECONDS = 60  # how long a request waits for an unreachable or busy server


class Session:
    """Holds what the server last said, and calls `on_change` when any of it changes."""

    def __init__(self, url: str, on_change: Callable[[], None]) -> None:
        self._address, self._on_change = socket_address(url), on_change
        self._socket: ClientSocket | None = None
        self._is_up, self._changed = asyncio.Event(), asyncio.Event()
        self._reconnecting: asyncio.Task[None] | None = None
        self.you: Person | None = None
        self.token = ""
        self.table: TableView | None = None
        self.lobby_changes = 0

    @property
    def connected(self) -> bool:
        return self._is_up.is_set()

    async def open(self, keep_trying: bool = False) -> None:
        """Connect. Without `keep_trying`, a first failure raises, since the URL may be wrong."""
        if not keep_trying:
            await self._connect()
        self._reconnecting = asyncio.create_task(self._stay_connected())

    async def close(self) -> None:
        reconnecting, self._reconnecting = self._reconnecting, None
        if reconnecting:
            reconnecting.cancel()
            await asyncio.wait([reconnecting])
        if self._socket:
            self._socket.close()
            await asyncio.wait([self._socket.reading], timeout=1)
        self._is_up.clear()

    def forget_table(self) -> None:
        self._receive(protocol.Update(None))

    async def next_change(self) -> None:
        await self._changed.wait()

    async def sign_in(self, request: protocol.SignIn) -> None:
        welcome = msgspec.convert(await self.ask(request), Welcome)
        self.you, self.token = welcome.you, welcome.token
        await self.ask(protocol.Resume())
        self._announce_change()

    async def sign_out(self) -> None:
        await self.ask(protocol.Logout())
        self._receive(protocol.SignedOut())

    async def ask(self, request: Request) -> Any:
        """Send a request and return its result. Retry while that is safe and may help."""
        reason = "it cannot be reached"
        with suppress(TimeoutError):
            async with asyncio.timeout(TIMEOUT_SECONDS):
                for attempt in itertools.count():
                    socket = await self._open_socket()
                    try:
                        return await socket.ask(request)
                    except (ConnectionError, ServerError) as error:
                        if not _worth_repeating(request, error):
                            raise
                        reason = str(error)
                    await asyncio.sleep(backoff(attempt))
        raise ConnectionError(
            f"gave up on the table server after {TIMEOUT_SECONDS} seconds: {reason}"
        )

    async def _open_socket(self) -> ClientSocket:
        if self._reconnecting is None:
            raise ConnectionError("the client is not open: use `async with Client(url) as client`")
        await self._is_up.wait()
        assert self._socket
        return self._socket

    async def _connect(self) -> None:
        self._socket = socket = await ClientSocket.connect(self._address, self._receive)
        try:
            if self.token:
                await socket.ask(protocol.Return(self.token))
                await socket.ask(protocol.Resume())
        except ServerError as error:
            if error.code != "login":
                socket.close()
                raise ConnectionError(str(error)) from None
            self._receive(protocol.SignedOut())
        self._is_up.set()
        # The lobby may have changed while we were disconnected.
        self._receive(protocol.LobbyChanged())

    async def _stay_connected(self) -> None:
        failures = 0
        while True:
            if self._socket and self.connected:
                await asyncio.wait([self._socket.reading])
                self._is_up.clear()
                failures = 0
            # This announces a lost connection. Before sign-in it waits for one failed retry,
            # because the server routinely closes connections that have not signed in.
            if failures == (0 if self.you else 1):
                self._announce_change()
            await asyncio.sleep(backoff(failures))
            failures += 1
            with suppress(ConnectionError):
                await self._connect()

    def _announce_change(self) -> None:
        self._on_change()
        self._changed.set()  # this wakes all who wait at this moment
        self._changed.clear()

    def _receive(self, push: Push) -> None:
        match push:
            case protocol.Update(table):
                self.table = table
            case protocol.SignedOut():
                self.you, self.token, self.table = None, "", None
        # The server sends no `LobbyChanged` to a client at a table, so leaving one counts too.
        if self.table is None:
            self.lobby_changes += 1
        self._announce_change()


def _worth_repeating(request: Request, error: ConnectionError | ServerError) -> bool:
    code = error.code if isinstance(error, ServerError) else "unavailable"
    return code == "busy" or (code == "unavailable" and request.repeatable)
