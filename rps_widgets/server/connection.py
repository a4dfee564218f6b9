"""What the server knows of one client, and how it sends to it."""

from collections.abc import Callable, Hashable

import msgspec

from rps_widgets.common.rate_limiter import RateLimiter
from rps_widgets.server.accounts import ActiveLogin
from rps_widgets.server.limits import Limits
from rps_widgets.server.websocket import BoundedWebSocket


class Connection(BoundedWebSocket):
    """A client's websocket, as the hub and the services see it. `RequestSocket` reads from it."""

    def initialize(self, limits: Limits) -> None:
        self.sign_ups = RateLimiter(limits.sign_up_burst, limits.sign_ups_a_second)
        self.max_unread_bytes = limits.unread_bytes
        self.is_signing_in = False
        self.away_for = 0.0  # how long its person had been gone when it closed
        self.login: ActiveLogin | None = None
        self.shown: dict[Hashable, object] = {}  # the version that it has of each thing it follows
        self.key = object()  # identifies the connection without keeping it in memory

    def tell(self, message: msgspec.Struct) -> None:
        self.send(msgspec.json.encode(message))

    def push(self, topic: Hashable, version: object, update: Callable[[], msgspec.Struct]) -> None:
        """Send an update about a table or a room, unless the client has that version already."""
        if self.shown.get(topic) != version:
            self.shown[topic] = version
            self.tell(update())
