"""One client's websocket, and the guards on it."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import msgspec
from tornado.web import HTTPError
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from rps_widgets.online import protocol
from rps_widgets.online.protocol import Error, Reply, ServerError
from rps_widgets.online.server.accounts import Login
from rps_widgets.pace import Pace

if TYPE_CHECKING:
    from rps_widgets.online.server.hub import Hub

log = logging.getLogger("rps_widgets")

POLICY_VIOLATION = 1008  # a websocket's closing code

Answerer = Callable[["Connection", protocol.AnyRequest], Awaitable[object]]


class Numbered(msgspec.Struct):
    id: int


class Connection(WebSocketHandler):
    """Tornado refuses a page of another origin, and hands over one message at a time."""

    ping_interval = ping_timeout = 15  # finds a client that has vanished without a word
    # Up to this size a message gets an error. Beyond it tornado hangs up without reading it.
    max_message_size = 16 * protocol.MAX_REQUEST_BYTES

    def initialize(self, hub: "Hub", answer: Answerer) -> None:
        self._hub, self._answer, self._limits = hub, answer, hub.limits
        self._pace = Pace(self._limits.request_burst, self._limits.requests_a_second)
        self._warnings = Pace(self._limits.request_burst, self._limits.requests_a_second)
        self._unread = 0
        self.login: Login | None = None
        self.shown: tuple[str, int] | None = None  # the table and version that it last got

    def prepare(self) -> None:
        if len(self._hub.connections) >= self._limits.connections:
            raise HTTPError(503, reason="The table server is full")

    def open(self, *_args: str, **_kwargs: str) -> None:
        self.set_nodelay(True)
        self._hub.connections.add(self)

    def on_close(self) -> None:
        self._hub.connections.discard(self)
        self._hub.detach(self)

    async def on_message(self, message: str | bytes) -> None:
        try:
            request = self._read(message)
            self.tell(Reply(request.id, await self._answer(self, request)))
        except ServerError as error:
            self.tell(Error(_number(message), error.code, str(error)))
        except Exception:
            log.exception("The table server could not answer a request")
            self.tell(Error(_number(message), "refused", "the server failed: see its log"))

    def tell(self, message: protocol.FromServer) -> None:
        if self._unread > self._limits.unread_bytes:
            self._drop("too many messages were left unread")
            return
        data = msgspec.json.encode(message)
        try:
            written = self.write_message(data)
        except WebSocketClosedError:
            return
        self._unread += len(data)
        written.add_done_callback(partial(self._written, len(data)))

    def _written(self, size: int, written: Any) -> None:
        self._unread -= size
        if not written.cancelled():
            written.exception()  # a closed socket is no news, and asking keeps it out of the log

    def _read(self, message: str | bytes) -> protocol.AnyRequest:
        if not self._pace.allows():
            if not self._warnings.allows():
                self._drop("too many requests")
            raise ServerError(
                f"at most {self._limits.requests_a_second:g} requests a second", "busy"
            )
        data = message.encode() if isinstance(message, str) else message
        if len(data) > protocol.MAX_REQUEST_BYTES:
            limit = protocol.MAX_REQUEST_BYTES
            raise ServerError(f"a request has at most {limit:,} bytes", "malformed")
        try:
            request: protocol.AnyRequest = _decode(data)
        except (ValueError, RecursionError) as error:
            raise ServerError(f"that is no request: {error!s:.200}", "malformed") from None
        return request

    def _drop(self, reason: str) -> None:
        self.close(POLICY_VIOLATION, reason)
        self.on_close()  # now, and not when it has read that far


_decode = msgspec.json.Decoder(protocol.AnyRequest).decode


def _number(message: str | bytes) -> int | None:
    """Return a refused request's id, if that much of it makes sense."""
    try:
        return msgspec.json.decode(message, type=Numbered).id
    except (ValueError, RecursionError):
        return None
