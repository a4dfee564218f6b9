"""One connection to a table server."""

import asyncio
import itertools
import random
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import msgspec
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.httputil import HTTPHeaders
from tornado.iostream import StreamClosedError
from tornado.websocket import WebSocketClientConnection, WebSocketError, websocket_connect

from rps_widgets.server import privacy, protocol
from rps_widgets.server.protocol import Error, Reply, Request, ServerError

PING_SECONDS = 10
FIRST_BACKOFF, MAX_BACKOFF = 0.05, 2.0

UPGRADE_HERE = "the table server has a newer version: upgrade rps_widgets on this computer"
UPGRADE_THE_SERVER = "the table server has an older version: upgrade rps_widgets on the server"

SCHEMES = {"http": "ws", "https": "wss", "ws": "ws", "wss": "wss"}
FAILURES = (OSError, HTTPClientError, StreamClosedError, WebSocketError)


def socket_address(url: str) -> str:
    """Return where the table server of a dashboard at `url` listens.

    >>> socket_address("https://example.org/games/#lobby")
    'wss://example.org/games/tables/v1'
    """
    parts = urlsplit(str(url).strip())
    if parts.scheme not in SCHEMES or not parts.hostname or parts.username is not None:
        raise ValueError("a table server's address looks like http://127.0.0.1:8866")
    return f"{SCHEMES[parts.scheme]}://{parts.netloc}{parts.path.rstrip('/')}{protocol.PATH}"


def backoff(attempt: int) -> float:
    """Return the seconds to wait before a retry: exponential backoff with random jitter."""
    return min(FIRST_BACKOFF * 2.0 ** min(attempt, 10), MAX_BACKOFF) * random.uniform(0.5, 1)


def _is_local(socket: WebSocketClientConnection) -> bool:
    stream = socket.protocol and socket.protocol.stream
    if not stream or stream.closed():
        raise StreamClosedError
    return privacy.is_within_this_computer(stream.socket)


class ClientSocket:
    """Wraps one websocket and matches answers to requests. It does not reconnect."""

    def __init__(
        self, socket: WebSocketClientConnection, pushes: Any, on_push: Callable[[Any], None]
    ) -> None:
        self.takes_passwords = False
        self._socket, self._on_push = socket, on_push
        self._decode = msgspec.json.Decoder(Reply | Error | pushes).decode
        self._ids = itertools.count(1)
        self._asked: dict[int, asyncio.Future[Reply | Error | None]] = {}
        self.reading = asyncio.create_task(self._read())

    @classmethod
    async def connect(
        cls, address: str, pushes: Any, on_push: Callable[[Any], None]
    ) -> "ClientSocket":
        """Connect. `pushes` is the union of the message types that `on_push` is called with."""
        is_encrypted = address.startswith("wss:")
        # A proxy may leave it to us to tell the server about its TLS.
        proxy_headers = {"X-Forwarded-Proto": "https"} if is_encrypted else {}
        try:
            handshake = HTTPRequest(address, headers=proxy_headers, connect_timeout=10)
            socket = await websocket_connect(handshake, ping_interval=PING_SECONDS)
            is_private = is_encrypted or _is_local(socket)
        except FAILURES as error:
            raise ConnectionError(f"no table server answers at {address}: {error}") from None
        headers = socket.headers or HTTPHeaders()
        if (revision := headers.get(protocol.REVISION_HEADER, "0")) != str(protocol.REVISION):
            socket.close()
            is_newer = revision.isdecimal() and int(revision) > protocol.REVISION
            raise ServerError(UPGRADE_HERE if is_newer else UPGRADE_THE_SERVER)
        connected = cls(socket, pushes, on_push)
        connected.takes_passwords = is_private and headers.get(protocol.PASSWORDS_HEADER) == "yes"
        return connected

    async def ask(self, request: Request) -> Any:
        """Send a request and return its result, or raise `ServerError` or `ConnectionError`."""
        if isinstance(request, protocol.Register | protocol.Login) and not self.takes_passwords:
            raise ServerError(privacy.NO_PASSWORDS)  # the server's refusal would come too late
        request.id = number = next(self._ids)
        message = msgspec.json.encode(request)
        protocol.check_size(message)
        answer = None
        if not self.reading.done():
            future = self._asked[number] = asyncio.get_running_loop().create_future()
            try:
                with suppress(*FAILURES):
                    await self._socket.write_message(message)
                    answer = await future
            finally:
                del self._asked[number]
        if answer is None:
            raise ConnectionError("the connection to the table server was lost")
        if isinstance(answer, Error):
            raise ServerError(answer.message, answer.code)
        return answer.result

    def close(self) -> None:
        self._socket.close()

    async def _read(self) -> None:
        try:
            while (message := await self._socket.read_message()) is not None:
                self._receive(message)
        finally:
            self.close()
            for number in self._asked:
                self._answer(number, None)

    def _receive(self, message: str | bytes) -> None:
        try:
            received = self._decode(message)
        except msgspec.DecodeError:
            return  # such as a push about rooms, to a client that follows only tables
        if isinstance(received, Reply | Error):
            self._answer(received.id, received)
        else:
            self._on_push(received)

    def _answer(self, number: int | None, answer: Reply | Error | None) -> None:
        if number in self._asked and not self._asked[number].done():
            self._asked[number].set_result(answer)
