"""A login at a table server, kept up over lost connections."""

import asyncio
import itertools
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec

from rps_widgets.online import protocol
from rps_widgets.online.line import Line, pause, socket_address
from rps_widgets.online.protocol import Person, Push, Request, ServerError, TableView, Welcome

PATIENCE = 60  # seconds that a request waits for a server that is away or busy


class Session:
    """Holds what the server last said, and calls `on_change` when any of it changes."""

    def __init__(self, url: str, on_change: Callable[[], None]) -> None:
        self._address, self._on_change = socket_address(url), on_change
        self._line: Line | None = None
        self._up = asyncio.Event()
        self._keeper: asyncio.Task[None] | None = None
        self.you: Person | None = None
        self.token = ""
        self.table: TableView | None = None
        self.lobby_changes = 0

    @property
    def connected(self) -> bool:
        return self._up.is_set()

    async def open(self, insist: bool = False) -> None:
        """Connect. Unless told to insist, give up at once: the address may be wrong."""
        if not insist:
            await self._connect()
        self._keeper = asyncio.create_task(self._stay_connected())

    async def close(self) -> None:
        keeper, self._keeper = self._keeper, None
        if keeper:
            keeper.cancel()
            await asyncio.wait([keeper])
        if self._line:
            self._line.hang_up()
            await asyncio.wait([self._line.reading], timeout=1)
        self._up.clear()

    async def sign_in(self, request: protocol.SignIn) -> None:
        welcome = msgspec.convert(await self.ask(request), Welcome)
        self.you, self.token = welcome.you, welcome.token
        await self.ask(protocol.Resume())
        self._on_change()

    async def sign_out(self) -> None:
        await self.ask(protocol.Logout())
        self._hear(protocol.SignedOut())

    async def ask(self, request: Request) -> Any:
        """Send a request, and again while that is safe and may help."""
        reason = "it cannot be reached"
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                for attempt in itertools.count():
                    line = await self._working_line()
                    try:
                        return await line.ask(request)
                    except (ConnectionError, ServerError) as error:
                        if not _worth_repeating(request, error):
                            raise
                        reason = str(error)
                    await asyncio.sleep(pause(attempt))
        raise ConnectionError(f"gave up on the table server after {PATIENCE} seconds: {reason}")

    async def _working_line(self) -> Line:
        if self._keeper is None:
            raise ConnectionError("the client is not open: use `async with Client(url) as client`")
        await self._up.wait()
        assert self._line
        return self._line

    async def _connect(self) -> None:
        self._line = line = await Line.dial(self._address, self._hear)
        try:
            if self.token:
                await line.ask(protocol.Return(self.token))
                await line.ask(protocol.Resume())
        except ServerError as error:
            if error.code != "login":
                line.hang_up()
                raise ConnectionError(str(error)) from None
            self._hear(protocol.SignedOut())
        self._up.set()
        self._hear(protocol.LobbyChanged())  # for all we know

    async def _stay_connected(self) -> None:
        failures = 0
        while True:
            if self._line and self.connected:
                await asyncio.wait([self._line.reading])
                self._up.clear()
                failures = 0
            # The server closes a connection that waits to sign in, which is no news to a person.
            if failures == (0 if self.you else 1):
                self._on_change()
            await asyncio.sleep(pause(failures))
            failures += 1
            with suppress(ConnectionError):
                await self._connect()

    def _hear(self, push: Push) -> None:
        match push:
            case protocol.Update(table):
                self.table = table
            case protocol.SignedOut():
                self.you, self.token, self.table = None, "", None
        if self.table is None:  # notices stop while you are at a table
            self.lobby_changes += 1
        self._on_change()


def _worth_repeating(request: Request, error: ConnectionError | ServerError) -> bool:
    code = error.code if isinstance(error, ServerError) else "unavailable"
    return code == "busy" or (code == "unavailable" and request.repeatable)
