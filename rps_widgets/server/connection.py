"""One client's websocket, with limits on the size and rate of its requests."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable
from typing import Protocol

import msgspec

from rps_widgets.common.rate_limiter import RateLimiter
from rps_widgets.server import protocol
from rps_widgets.server.accounts import ActiveLogin
from rps_widgets.server.limits import Limits
from rps_widgets.server.protocol import Error, Reply, ServerError
from rps_widgets.server.websocket import BoundedWebSocket

log = logging.getLogger("rps_widgets")

Answerer = Callable[["Connection", protocol.Request], Awaitable[object]]
Decoder = Callable[[bytes], protocol.Request]


class Registry(Protocol):
    """Whatever keeps the list of open connections."""

    limits: Limits

    def make_space(self) -> bool: ...
    def add(self, connection: "Connection") -> None: ...
    def remove(self, connection: "Connection") -> None: ...


class WithId(msgspec.Struct):
    id: int


class Connection(BoundedWebSocket):
    """Reads one client's requests and sends the answers.

    Tornado refuses a page of another origin, and delivers one message at a time.
    """

    # An oversized request gets an error up to this size. Beyond it, Tornado closes the socket.
    max_message_size = 16 * protocol.MAX_REQUEST_BYTES

    def initialize(self, registry: Registry, decode: Decoder, answer: Answerer) -> None:
        self._registry, self._limits = registry, registry.limits
        self._decode, self._answer = decode, answer
        self._rate_limiter = RateLimiter(self._limits.request_burst, self._limits.requests_a_second)
        self._warnings = RateLimiter(self._limits.request_burst, self._limits.requests_a_second)
        self.sign_ups = RateLimiter(self._limits.sign_up_burst, self._limits.sign_ups_a_second)
        self.max_unread_bytes = self._limits.unread_bytes
        self.is_signing_in = False
        self.away_for = 0.0  # how long its person had been gone when it closed
        self.is_tolerant = self.get_query_argument(protocol.TOLERANT, None) == "1"
        self.login: ActiveLogin | None = None
        self.shown: dict[Hashable, object] = {}  # the version that it has of each thing it follows
        self.key = object()  # it stands for the connection where that must not be kept alive

    def prepare(self) -> None:
        if not self._registry.make_space():
            self.set_status(503, "The table server is full")
            self.finish()

    def open(self, *_args: str, **_kwargs: str) -> None:
        self.set_nodelay(True)
        self._registry.add(self)

    def on_close(self) -> None:
        self._registry.remove(self)

    async def on_message(self, message: str | bytes) -> None:
        try:
            request = self._read(message)
            self.is_signing_in = isinstance(request, protocol.SignIn)
            self.tell(Reply(request.id, await self._answer(self, request)))
        except ServerError as error:
            self.tell(Error(_request_id(message), error.code, str(error)))
        except asyncio.CancelledError:  # the server is stopping, which Tornado would log as a fault
            self.drop("the server is stopping")
        except Exception:
            log.exception("The table server could not answer a request")
            self.tell(
                Error(_request_id(message), "refused", "the server failed: retry or see its log")
            )
        finally:
            self.is_signing_in = False

    def tell(self, message: msgspec.Struct) -> None:
        self.send(msgspec.json.encode(message))

    def push(self, topic: Hashable, version: object, update: Callable[[], msgspec.Struct]) -> None:
        """Send an update about a table or a room, unless the client has that version already."""
        if self.shown.get(topic) != version:
            self.shown[topic] = version
            self.tell(update())

    def _read(self, message: str | bytes) -> protocol.Request:
        if not self._rate_limiter.try_acquire():
            if not self._warnings.try_acquire():
                self.drop("too many requests")
            raise ServerError(
                f"at most {self._limits.requests_a_second:g} requests a second", "busy"
            )
        data = message.encode() if isinstance(message, str) else message
        protocol.check_size(data)
        try:
            return self._decode(data)
        except (ValueError, RecursionError) as error:
            raise ServerError(f"that is no request: {error!s:.200}", "malformed") from None


def _request_id(message: str | bytes) -> int | None:
    """Return a refused request's id, or None if it cannot be parsed."""
    try:
        return msgspec.json.decode(message, type=WithId).id
    except (ValueError, RecursionError):
        return None
