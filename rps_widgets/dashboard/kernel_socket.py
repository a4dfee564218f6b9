"""The websocket between a page and its kernel. It passes on only what a page has reason to send."""

import asyncio
import logging
from typing import Any

from jupyter_server.services.kernels.websocket import KernelWebsocketHandler

from rps_widgets.common.rate_limiter import RateLimiter
from rps_widgets.dashboard.adapters.jupyter_socket import (
    parse_message,
    send_to_kernel,
    unopened_connection,
)
from rps_widgets.dashboard.kernels import Kernels
from rps_widgets.server.privacy import is_private
from rps_widgets.server.websocket import BoundedWebSocket

log = logging.getLogger("rps_widgets")
log_limiter = RateLimiter(burst=5, per_second=1 / 60)  # so that no visitor can fill the log

MAX_MESSAGE_BYTES = 512_000  # the largest real message is a save of 200,000 bytes
MESSAGE_BURST, MESSAGES_PER_SECOND = 500, 200
BYTES_PER_MESSAGE = 2000  # a larger message counts as several

ALLOWED = {"comm_msg", "comm_close", "comm_info_request", "kernel_info_request"}
# A page opens this comm to ask for the widgets' state. Any other would create a widget.
CONTROL_COMM = "jupyter.widget.control"
# A screen offers a password field after "origin", and gets its text in a "form".
ABOUT_PASSWORDS = {"origin", "form", "is_private"}


class KernelSocket(BoundedWebSocket, KernelWebsocketHandler):
    """Takes the place of Voila's handler, which misreads the older of Jupyter's two framings.

    A page falls back to that framing when its first handshake fails.
    """

    max_message_size = MAX_MESSAGE_BYTES
    max_unread_bytes = 8_000_000
    ping_interval = 30  # long, because on a slow connection a ping can queue behind pictures

    kernel_manager: Kernels
    _is_opening = False

    async def open(self, kernel_id: str) -> None:
        # A kernel has one socket at a time, so that no visitor can use up the open files.
        older = self.kernel_manager.sockets.get(kernel_id)
        if kernel_id not in self.kernel_manager or (older and older._is_opening):
            self.drop("the kernel is gone, or another socket is connecting to it")
            return
        if older:
            older.drop("the page has connected again")
        self.kernel_manager.sockets[kernel_id] = self
        self.kernel_manager.unattended_since.pop(kernel_id, None)
        self._rate_limiter = RateLimiter(MESSAGE_BURST, MESSAGES_PER_SECOND)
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
        self.connection = unopened_connection(self)
        self._is_private = is_private(self.request, self.kernel_manager.parent.ip)

    async def on_message(self, message: str | bytes) -> None:
        # Tornado reads no further until this returns, so a flood only slows its own sender.
        for _ in range(len(message) // BYTES_PER_MESSAGE + 1):
            while not self._rate_limiter.try_acquire():
                await asyncio.sleep(1 / MESSAGES_PER_SECOND)
        if self.kernel_manager.sockets.get(self.kernel_id) is not self:
            return
        try:
            parsed = parse_message(message, self.selected_subprotocol is not None)
            if is_allowed(parsed):
                self._pass_on(message, parsed)
                return
        except Exception as error:  # Jupyter's parsers raise many kinds
            if log_limiter.try_acquire():
                log.warning("Closed a page's socket, because its message failed: %.200r", error)
        self.drop("a page would not send that message")

    def _pass_on(self, message: str | bytes, parsed: dict[str, Any]) -> None:
        """The kernel cannot see the page's connection, so it is told whether that is private."""
        match parsed["content"]:
            case {"data": {"content": dict(content)}} if content.keys() & ABOUT_PASSWORDS:
                content["is_private"] = self._is_private
                send_to_kernel(self.connection, parsed)
            case _:
                self.connection.handle_incoming_message(message)

    def write_message(self, message: Any, binary: bool = False) -> None:  # type: ignore[override]
        self.send(message, binary)

    def on_close(self) -> None:
        if self.kernel_manager.sockets.get(self.kernel_id) is self:
            del self.kernel_manager.sockets[self.kernel_id]
            self.kernel_manager.note_unattended(self.kernel_id)
            self.connection.disconnect()


def is_allowed(message: dict[str, Any]) -> bool:
    """Return whether a page may send this message to its kernel."""
    kind = message["header"]["msg_type"]
    opens_control = kind == "comm_open" and message["content"]["target_name"] == CONTROL_COMM
    return message["channel"] in ("shell", "control") and (kind in ALLOWED or opens_control)
