"""What the tables' and the kernels' websockets share."""

from asyncio import Future
from functools import partial

from tornado.websocket import WebSocketClosedError, WebSocketHandler

POLICY_VIOLATION = 1008  # a websocket's closing code


class BoundedWebSocket(WebSocketHandler):
    """Drops a client that stops reading, whose messages would pile up in the server's memory."""

    ping_interval = 15  # pings detect a connection that died without closing
    # Tornado chooses the timeout. Before 6.5, one as short as the interval cut sound connections.
    ping_timeout = None
    max_unread_bytes: int
    _unread_bytes = 0

    def send(self, message: str | bytes, binary: bool = False) -> None:
        if self._unread_bytes > self.max_unread_bytes:
            self.drop("too many messages were left unread")
            return
        try:
            written = WebSocketHandler.write_message(self, message, binary)
        except WebSocketClosedError:  # a tab can close while a message is on its way
            return
        self._unread_bytes += len(message)
        written.add_done_callback(partial(self._count_as_read, len(message)))

    def drop(self, reason: str) -> None:
        """Close the socket now. Tornado would keep it five seconds for the client to agree."""
        stream = self.ws_connection and self.ws_connection.stream
        self.close(POLICY_VIOLATION, reason)
        if stream:
            stream.close()
        self.on_close()

    def _count_as_read(self, size: int, written: Future[None]) -> None:
        self._unread_bytes -= size
        if not written.cancelled():
            # The exception is retrieved, because asyncio logs one that never is.
            written.exception()
