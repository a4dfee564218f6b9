"""A session with a table server, which reconnects and logs in again by itself."""

import asyncio
import itertools
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from operator import or_
from types import UnionType
from typing import Any, Protocol, TypeVar

import msgspec
from msgspec.structs import replace

from rps_widgets.engine.rules import IllegalAction
from rps_widgets.server import protocol
from rps_widgets.server.client.client_socket import ClientSocket, backoff, socket_address
from rps_widgets.server.protocol import Person, Request, ServerError, SignedOut, Welcome

log = logging.getLogger("rps_widgets")

TIMEOUT_SECONDS = 60  # how long a request waits for an unreachable or busy server


T = TypeVar("T")


class Subscription(Protocol):
    """Keeps what the server last said about tables, or about rooms."""

    pushes: UnionType

    def receive(self, message: object) -> None:
        """Take note of any push, or of the `Welcome` of a new login."""

    def renewals(self) -> Sequence[Request]:
        """Return the requests that bring it up to date on a new connection or login."""


class Session:
    """Hands the server's pushes to its subscriptions, and calls `on_change` after any change."""

    def __init__(
        self, url: str, on_change: Callable[[], None], *subscriptions: Subscription
    ) -> None:
        self._subscriptions = subscriptions
        self._address, self._on_change = socket_address(url), on_change
        self._socket: ClientSocket | None = None
        self._is_up, self._changed = asyncio.Event(), asyncio.Event()
        self._reconnecting: asyncio.Task[None] | None = None
        self._is_wanted = asyncio.Event()
        self._is_wanted.set()
        self.devices: tuple[str, ...] = ()
        """Earlier tokens of accounts, the latest first."""
        self.you: Person | None = None
        self.token = ""
        self.refusal = ""
        """Why it cannot connect, if the server is of another version."""

    @property
    def connected(self) -> bool:
        return self._is_up.is_set()

    @property
    def takes_passwords(self) -> bool | None:
        """None until it has connected."""
        return self._socket.takes_passwords if self._socket else None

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

    @property
    def is_paused(self) -> bool:
        return not self._is_wanted.is_set()

    async def pause(self, away_for: float) -> None:
        """Disconnect until `resume`, since the person has been gone for `away_for` seconds."""
        self._is_wanted.clear()
        if socket := self._socket:
            with suppress(ConnectionError, ServerError, TimeoutError):
                await asyncio.wait_for(socket.ask(protocol.Away(away_for)), 5)
            socket.close()
        self._announce_change()

    def resume(self) -> None:
        self._is_wanted.set()

    async def next_change(self) -> None:
        await self._changed.wait()

    async def sign_in(self, request: protocol.SignIn) -> None:
        if isinstance(request, protocol.Login):
            request = replace(request, devices=self.devices)
        welcome = await self.ask_for(Welcome, request)
        self.you, self.token = welcome.you, welcome.token
        if not welcome.you.guest:
            self.note_devices([welcome.token])
        for subscription in self._subscriptions:
            subscription.receive(welcome)
        for renewal in self._renewals():
            await self.ask(renewal)
        self._announce_change()

    def note_devices(self, tokens: Sequence[str]) -> None:
        self.devices = (*dict.fromkeys([*tokens, *self.devices]),)[: protocol.MAX_DEVICES]

    async def sign_out(self) -> None:
        await self.ask(protocol.Logout())
        self._receive(SignedOut())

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
                        if not _should_retry(request, error):
                            raise
                        reason = str(error)
                    await asyncio.sleep(backoff(attempt))
        raise ConnectionError(f"gave up on the table server after {TIMEOUT_SECONDS} s: {reason}")

    async def ask_for(self, result_type: type[T], request: Request) -> T:
        return msgspec.convert(await self.ask(request), result_type)

    async def play(self, move: Request) -> None:
        """Send a move, and raise `IllegalAction` if the rules refuse it."""
        try:
            await self.ask(move)
        except ServerError as error:
            if error.code == "illegal":
                raise IllegalAction(str(error)) from None
            raise

    async def _open_socket(self) -> ClientSocket:
        if self._reconnecting is None:
            raise ConnectionError("the client is not open: use `async with Client(url) as client`")
        while not self.connected:
            if self.refusal:
                raise ServerError(self.refusal)
            await self.next_change()
        assert self._socket
        return self._socket

    async def _connect(self) -> None:
        pushes = reduce(or_, (listener.pushes for listener in self._subscriptions)) | SignedOut
        self._socket = socket = await ClientSocket.connect(self._address, pushes, self._receive)
        try:
            if self.token:
                await socket.ask(protocol.Return(self.token))
                await self._renew(socket)
        except ServerError as error:
            if error.code != "login":
                socket.close()
                raise ConnectionError(str(error)) from None
            self._receive(SignedOut())
        self.refusal = ""
        self._is_up.set()
        self._announce_change()

    def _renewals(self) -> list[Request]:
        return [request for listener in self._subscriptions for request in listener.renewals()]

    async def _renew(self, socket: ClientSocket) -> None:
        waiting = self._renewals()
        while waiting:
            request = waiting.pop(0)
            try:
                await socket.ask(request)
            except ServerError as error:
                if error.code == "busy":  # a host may follow more rooms than one burst allows
                    waiting.append(request)
                    await asyncio.sleep(backoff(1))
                elif error.code != "refused":  # a room that has gone has said so in a push
                    raise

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
            await self._is_wanted.wait()
            failures += 1
            try:
                await self._connect()
            except ServerError as error:  # it goes on trying, since the server may be upgraded
                self.refusal = str(error)
                self._announce_change()
            except ConnectionError:
                self.refusal = ""

    def _announce_change(self) -> None:
        try:
            self._on_change()
        except Exception:  # a user's observer must not take the connection down with it
            log.exception("Error in an observer of an online table")
        self._changed.set()  # this wakes all who wait at this moment
        self._changed.clear()

    def _receive(self, push: object) -> None:
        if isinstance(push, SignedOut):
            self.you, self.token = None, ""
        self.notify(push)

    def notify(self, message: object) -> None:
        for subscription in self._subscriptions:
            subscription.receive(message)
        self._announce_change()


def _should_retry(request: Request, error: ConnectionError | ServerError) -> bool:
    code = error.code if isinstance(error, ServerError) else "unavailable"
    return code == "busy" or (code == "unavailable" and request.repeatable)
