"""An HTTP server that no client can fill up by stalling or by sending too much."""

from typing import Any, cast

from tornado.http1connection import HTTP1ServerConnection
from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPConnection, HTTPMessageDelegate
from tornado.iostream import IOStream
from tornado.web import Application

MAX_CONNECTIONS = 1500  # a hall's phones can come at once; websockets are counted elsewhere
MAX_BODY_BYTES = 16_384
REQUEST_SECONDS = 30  # for a request's headers, and again for its body

BUSY = b"HTTP/1.1 503 The server is busy\r\nRetry-After: 5\r\nContent-Length: 0\r\n\r\n"


class BoundedServer(HTTPServer):
    """Limits the open connections. When it is full, it closes the one stalled longest."""

    def initialize(self, application: Application, max_connections: int) -> None:  # type: ignore[override]
        super().initialize(
            application,
            max_body_size=MAX_BODY_BYTES,
            idle_connection_timeout=REQUEST_SECONDS,
            body_timeout=REQUEST_SECONDS,
        )
        self._max_connections = max_connections
        self._streams: dict[IOStream, None] = {}  # a set in the order of their last requests

    def handle_stream(self, stream: IOStream, address: tuple[Any, ...]) -> None:
        if len(self._streams) >= self._max_connections and not self._close_a_stalled_stream():
            stream.write(BUSY).add_done_callback(lambda sent: sent.exception())
            stream.close()
            return
        self._streams[stream] = None
        super().handle_stream(stream, address)

    def start_request(
        self, server_conn: object, request_conn: HTTPConnection
    ) -> HTTPMessageDelegate:
        stream = cast(HTTP1ServerConnection, server_conn).stream
        self._streams[stream] = self._streams.pop(stream, None)
        return super().start_request(server_conn, request_conn)

    def on_close(self, server_conn: object) -> None:
        self._streams.pop(cast(HTTP1ServerConnection, server_conn).stream, None)
        super().on_close(server_conn)

    def _close_a_stalled_stream(self) -> bool:
        for stream in self._streams:
            if stream.reading() or stream.writing():
                del self._streams[stream]
                stream.close()
                return True
        return False
