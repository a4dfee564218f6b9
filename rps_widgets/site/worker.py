"""Runs in the browser's worker, in the place of a kernel: it carries the widgets' messages."""

import json
from collections.abc import Callable, Iterable
from typing import Any

import comm
from comm.base_comm import BaseComm

from rps_widgets.arcade.pages import HOST_PAGES, Page
from rps_widgets.arcade.screen import Arcade
from rps_widgets.site import on_demand  # noqa: F401  # so that the snapshot holds it
from rps_widgets.widgets.screen import Screen

Message = tuple[str, list[bytes]]  # JSON, and the buffers that go with it

_outbox: list[Message] = []


class PageComm(BaseComm):
    on_first_message: Callable[[], None]  # has the outbox emptied once Python is idle

    def publish_msg(
        self,
        msg_type: str,
        data: dict[str, Any] | None = None,
        metadata: dict[str, Any] | None = None,
        buffers: list[bytes] | None = None,
        **_keys: object,
    ) -> None:
        message = {"type": msg_type, "id": self.comm_id, "data": data, "metadata": metadata}
        if not _outbox:
            PageComm.on_first_message()
        _outbox.append((json.dumps(message), [bytes(buffer) for buffer in buffers or ()]))


def workshop() -> Screen:
    from rps_widgets.workshop import assignment
    from rps_widgets.workshop.screen import Workshop

    return Workshop(assignment.of_the_site())


def teach() -> Screen:
    from rps_widgets.teach.screen import Teach

    return Teach()


def new_arcade() -> Arcade:
    HOST_PAGES["workshop"] = Page("Workshop", "robot", workshop)
    HOST_PAGES["teach"] = Page("Teach", "marks", teach)
    arcade = Arcade()
    arcade.exit_closes_all = False  # there is no kernel to free
    return arcade


def start(on_first_message: Callable[[], None]) -> None:
    """Create the arcade, and tell the page to show it."""
    comm.create_comm, PageComm.on_first_message = PageComm, on_first_message
    arcade = new_arcade()
    _outbox.append((json.dumps({"type": "show", "id": arcade.model_id}), []))


def receive(text: str, buffers: Iterable[bytes]) -> None:
    """Hand a message from the page to its widget."""
    content = json.loads(text)
    if receiver := comm.get_comm_manager().comms.get(content["comm_id"]):
        receiver.handle_msg({"content": content, "buffers": list(buffers)})


def take_outbox() -> list[Message]:
    taken, _outbox[:] = _outbox[:], []
    return taken
