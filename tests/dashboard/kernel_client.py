"""A visitor without a browser, who sends exactly what a test tells it to."""

import json
import re
import uuid
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from jupyter_server.services.kernels.connection.base import serialize_msg_to_ws_v1
from websockets.sync.client import connect

from tests.support import PATIENCE, socket_paths

V1 = "v1.kernel.websocket.jupyter.org"


def get(url):
    """Return a request's status, and the id of the kernel that its page names, if any."""
    try:
        with urlopen(url, timeout=PATIENCE) as response:
            found = re.search(r'"kernelId": "([^"]+)', response.read().decode())
            return response.status, found and found[1]
    except HTTPError as refusal:
        return refusal.status, None
    except OSError:  # a full server may close the connection before its refusal is read
        return None, None


def arrive(server):
    """Ask for the page as a browser does, and return its kernel's id and process."""
    _, kernel_id = get(f"{server.url}?place=new")
    return kernel_id, server.kernel(kernel_id)


def connection_file(kernel):
    if forked := re.search(r"(\S+)-ipc-\d", socket_paths(kernel)):
        return Path(f"{forked[1]}.json")
    return Path(kernel.cmdline()[-1])


def open_socket(server, kernel_id, framing=V1):
    address = f"ws://127.0.0.1:{server.port}/api/kernels/{kernel_id}/channels?session_id=s"
    options = {"max_size": None, "open_timeout": PATIENCE, "proxy": None}
    return connect(address, subprotocols=framing and [framing], **options)


def message(kind, framing=V1, **content):
    header = {"msg_id": uuid.uuid4().hex, "msg_type": kind, "session": "s", "version": "5.3"}
    metadata = {"version": "1.0.0"}
    whole = {"header": header, "parent_header": {}, "metadata": metadata, "content": content}
    if framing:
        return serialize_msg_to_ws_v1(whole, "shell", lambda part: json.dumps(part).encode())
    return json.dumps(whole | {"channel": "shell"})


def gets_its_widgets(socket, framing=V1):
    """Do what a page does first. The answer has pictures, so it is binary in either framing."""
    comm = {"comm_id": uuid.uuid4().hex, "data": {"method": "request_states"}}
    socket.send(message("comm_open", framing, target_name="jupyter.widget.control", **comm))
    socket.send(message("comm_msg", framing, **comm))
    while True:
        answer = socket.recv(PATIENCE)
        if isinstance(answer, bytes) and b"update_states" in answer:
            return b"Choose your method of destruction" in answer
