"""Uses the undocumented parts of jupyter_server's websocket: its parsers and its connection."""

import json
from typing import Any

from jupyter_server.services.kernels.connection.base import (
    deserialize_binary_message,
    deserialize_msg_from_ws_v1,
)

MAX_PARTS = 16  # a message has four parts, and one more for each file


def parse_message(message: str | bytes, framed_as_v1: bool) -> dict[str, Any]:
    """Return a message's `channel`, `header` and `content`. A malformed one may raise anything."""
    if isinstance(message, str):
        return dict(json.loads(message))
    count = int.from_bytes(message[:8], "little") if framed_as_v1 else int.from_bytes(message[:4])
    if count > MAX_PARTS:  # Jupyter's parsers would loop that many times
        raise ValueError(f"the message claims to have {count} parts")
    if not framed_as_v1:
        return dict(deserialize_binary_message(message))
    channel, parts = deserialize_msg_from_ws_v1(message)
    header, _parent, _metadata, content = map(json.loads, parts[:4])
    return {"channel": channel, "header": header, "content": content}


def send_to_kernel(connection: Any, message: dict[str, Any]) -> None:
    """Pass on a message as `parse_message` returns it."""
    stream, header = connection.channels[message["channel"]], message["header"]
    connection.session.send(stream, header["msg_type"], message["content"], header=header)


def unopened_connection(handler: Any) -> Any:
    """Return a handler's connection to its kernel, without opening the sockets as Jupyter does."""
    kernel = handler.kernel_manager.get_kernel(handler.kernel_id)
    connection = handler.kernel_websocket_connection_class(
        parent=kernel, websocket_handler=handler, config=handler.config
    )
    connection.session.key = kernel.session.key
    return connection
