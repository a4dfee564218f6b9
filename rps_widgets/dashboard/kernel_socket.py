"""The websocket between a page and its kernel. It passes on only what a page has reason to send."""

import asyncio
import json
import time
from typing import Any

from jupyter_server.services.kernels.connection.base import (
    deserialize_binary_message,
    deserialize_msg_from_ws_v1,
)
from jupyter_server.services.kernels.websocket import KernelWebsocketHandler

from rps_widgets.common.rate_limiter import RateLimiter
from rps_widgets.dashboard.kernels import Kernels
from rps_widgets.server.websocket import BoundedWebSocket

MAX_MESSAGE_BYTES = 512_000  # the largest real message is a save of 200,000 bytes
MAX_PARTS = 16  # a message has four parts, and one more for each file
MESSAGE_BURST, MESSAGES_A_SECOND = 500, 200
BYTES_A_MESSAGE = 2000  # a larger message counts as several

ALLOWED = {"comm_msg", "comm_close", "comm_info_request", "kernel_info_request"}
# A page opens this comm to ask for the widgets' state. Any other would create a widget.
CONTROL_COMM = "jupyter.widget.control"


class KernelSocket(BoundedWebSocket, KernelWebsocketHandler):
    """Takes the place of Voila's handler, which misreads the older of Jupyter's two framings.

    A page falls back to that framing when its first handshake fails.
    """

    max_message_size = MAX_MESSAGE_BYTES
    max_unread_bytes = 8_000_000
    # The timeout is long, because on a slow connection a ping can queue behind pictures.
    ping_interval = ping_timeout = 30

    kernel_manager: Kernels
    _is_opening = False

    @property
    def _sockets(self) -> dict[str, Any]:
        return self.kernel_manager.sockets

    async def open(self, kernel_id: str) -> None:
        # A kernel has one socket at a time, so that no visitor can use up the open files.
        older = self._sockets.get(kernel_id)
        if kernel_id not in self.kernel_manager or (older and older._is_opening):
            self.drop("the kernel is not free")
            return
        if older:
            older.drop("the page has connected again")
        self._sockets[kernel_id] = self
        self.kernel_manager.unattended_since.pop(kernel_id, None)
        self._rate_limiter = RateLimiter(MESSAGE_BURST, MESSAGES_A_SECOND)
        self.kernel_manager.visits.note_connected(kernel_id, self.get_cookie("_xsrf"))
        # A round is several small messages, and TCP would hold some back to bundle them.
        self.set_nodelay(True)
        self._is_opening = True
        try:
            await self.connection.connect()
        finally:
            self._is_opening = False

    async def pre_get(self) -> None:
        """Create the connection unopened. Jupyter's method leaks sockets if a handshake fails."""
        kernel = self.kernel_manager.get_kernel(self.kernel_id)
        self.connection = self.kernel_websocket_connection_class(
            parent=kernel, websocket_handler=self, config=self.config
        )
        self.connection.session.key = kernel.session.key

    async def on_message(self, message: str | bytes) -> None:
        # Tornado reads no further until this returns, so a flood only slows its own sender.
        for _ in range(len(message) // BYTES_A_MESSAGE + 1):
            while not self._rate_limiter.allows():
                await asyncio.sleep(1 / MESSAGES_A_SECOND)
        if self._sockets.get(self.kernel_id) is not self:
            return
        try:
            if is_allowed(message, framed_as_v1=self.selected_subprotocol is not None):
                self.connection.handle_incoming_message(message)
                return
        except Exception:  # any error from Jupyter's parser means a malformed message
            pass
        self.drop("that is no message of a page")

    def write_message(self, message: Any, binary: bool = False) -> None:  # type: ignore[override]
        self.send(message, binary)

    def on_close(self) -> None:
        if self._sockets.get(self.kernel_id) is self:
            del self._sockets[self.kernel_id]
            self.kernel_manager.unattended_since[self.kernel_id] = time.monotonic()
            self.connection.disconnect()


def is_allowed(message: str | bytes, framed_as_v1: bool) -> bool:
    """Return whether a page may send this, or raise an error if it is no message at all."""
    if isinstance(message, str):
        whole = json.loads(message)
        channel, header, content = whole["channel"], whole["header"], whole["content"]
    elif _part_count(message, framed_as_v1) > MAX_PARTS:
        return False  # Jupyter's parsers would loop that many times
    elif framed_as_v1:
        channel, parts = deserialize_msg_from_ws_v1(message)
        header, _parent, _metadata, content = map(json.loads, parts[:4])
    else:
        whole = deserialize_binary_message(message)
        channel, header, content = whole["channel"], whole["header"], whole["content"]
    opens_control = header["msg_type"] == "comm_open" and content["target_name"] == CONTROL_COMM
    return channel in ("shell", "control") and (header["msg_type"] in ALLOWED or opens_control)


def _part_count(message: bytes, framed_as_v1: bool) -> int:
    return int.from_bytes(message[:8], "little") if framed_as_v1 else int.from_bytes(message[:4])
