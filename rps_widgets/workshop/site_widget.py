"""The base of the widgets whose browser half is a script in the site's `web/` folder."""

from collections.abc import Callable, Sequence
from typing import Any

from ipywidgets import DOMWidget
from traitlets import Unicode


class SiteWidget(DOMWidget):
    """Each event from the script calls the listener of that name."""

    _view_module = Unicode("rps_widgets").tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.listeners: dict[str, Callable[..., None]] = {}
        self._job = 0  # answers to an earlier job may still be on their way
        self.on_msg(self._receive)

    def stop(self) -> None:
        """End the job in the script's worker. No listener hears more of it."""
        self._job += 1
        self.send({"type": "stop"})

    def _receive(self, _widget: object, message: dict[str, Any], buffers: Sequence[bytes]) -> None:
        event, values = message["event"], message["values"]
        if event == "files":
            self.listeners[event](list(zip(values, map(bytes, buffers), strict=True)))
        elif event in self.listeners and message.get("job", self._job) == self._job:
            self.listeners[event](*values, *map(bytes, buffers))
