"""The widget whose browser half is the site's `web/file-drop.js`."""

from collections.abc import Callable, Sequence
from typing import Literal

from ipywidgets import DOMWidget
from traitlets import Bool, Int, Unicode

Event = Literal["files", "problem"]


class FileDrop(DOMWidget):
    """A box to drop files on, or to click. It calls its `listeners`:

    - "files", with a list of names and contents, in which a name may occur twice;
    - "problem", with "too_large" or "unreadable".
    """

    _view_name = Unicode("FileDropView").tag(sync=True)
    _view_module = Unicode("rps_widgets").tag(sync=True)

    caption = Unicode().tag(sync=True)
    hint = Unicode().tag(sync=True)
    multiple = Bool().tag(sync=True)
    max_bytes = Int(help="Of all files of one drop together.").tag(sync=True)

    def __init__(self, caption: str, hint: str, max_bytes: int, multiple: bool = False) -> None:
        super().__init__(caption=caption, hint=hint, max_bytes=max_bytes, multiple=multiple)
        self.add_class("rps-file-drop")
        self.listeners: dict[Event, Callable[..., None]] = {}
        self.on_msg(self._receive)

    def _receive(self, _widget: object, message: object, buffers: Sequence[bytes]) -> None:
        match message:
            case {"names": list(names)} if names:
                self.listeners["files"](list(zip(names, map(bytes, buffers), strict=True)))
            case {"problem": str(problem)}:
                self.listeners["problem"](problem)
