"""Runs in the browser's worker, in the place of a kernel: it carries the widgets' messages."""

import json
import sys
from collections.abc import Iterable
from types import ModuleType
from typing import Any

import comm
from comm.base_comm import BaseComm

Message = tuple[str, list[bytes]]  # JSON, and the buffers that go with it

_outbox: list[Message] = []


class PageComm(BaseComm):
    def publish_msg(
        self,
        msg_type: str,
        data: dict[str, Any] | None = None,
        metadata: dict[str, Any] | None = None,
        buffers: list[bytes] | None = None,
        **_keys: object,
    ) -> None:
        message = {"type": msg_type, "id": self.comm_id, "data": data, "metadata": metadata}
        _outbox.append((json.dumps(message), [bytes(one) for one in buffers or ()]))


def start() -> list[Message]:
    """Create the arcade. Return the messages for the page, of which the last says to show it."""
    _stand_in_for_ipython()
    comm.create_comm = PageComm
    from rps_widgets.dashboard.arcade import Arcade

    arcade = Arcade()
    arcade._note_embedded()  # no kernel is freed by Exit, so the other games go on
    _outbox.append((json.dumps({"type": "show", "id": arcade.model_id}), []))
    return _take_outbox()


def receive(text: str, buffers: Iterable[bytes]) -> list[Message]:
    """Hand a message from the page to its widget, and return the answers."""
    content = json.loads(text)
    if receiver := comm.get_comm_manager().comms.get(content["comm_id"]):
        receiver.handle_msg({"content": content, "buffers": list(buffers)})
    return _take_outbox()


def _take_outbox() -> list[Message]:
    taken, _outbox[:] = _outbox[:], []
    return taken


def _stand_in_for_ipython() -> None:
    """Supply the four names that ipywidgets imports from IPython, which is large and not needed."""
    for name in ("", ".display", ".core", ".core.interactiveshell"):
        module = sys.modules[f"IPython{name}"] = ModuleType(f"IPython{name}")
        vars(module).update(get_ipython=lambda: None, display=None, clear_output=None)
        vars(module).update(InteractiveShell=None)
