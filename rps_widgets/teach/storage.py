"""Bytes by key, kept in the browser's IndexedDB. The site's `web/storage.js` is the other half."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any

from ipywidgets import Widget
from traitlets import Bool, Unicode

Entries = dict[str, bytes]


class Storage(Widget):
    """Requests are carried out in order, and each calls its `then` with the browser's answer.

    Once another tab has saved anything, this one `is_outdated` and can save no more. So save
    only what the teacher has changed, and nothing merely because the page was opened.
    """

    _model_name = Unicode("StorageModel").tag(sync=True)
    _model_module = Unicode("rps_widgets").tag(sync=True)

    is_outdated = Bool(help="Whether another tab has saved since this one was opened.")
    is_saved = Bool(True, help="Whether the browser holds all that it was given.")

    def __init__(self) -> None:
        super().__init__()
        self.guard: Callable[[Callable[..., None]], Callable[..., None]] = lambda handler: handler
        """Wraps each `then`. A screen sets it, so that an error in one is shown."""
        self._numbers = count()
        self._waiting: dict[int, Callable[[bool, Entries], None]] = {}
        self._unsaved: set[str] = set()  # the keys and prefixes whose last change was refused
        self.on_msg(self._receive)

    def load(self, prefix: str, then: Callable[[Entries], object]) -> None:
        """Fetch all entries whose keys begin with `prefix`. A blocked storage has none."""

        def loaded(is_done: bool, entries: Entries) -> None:
            if not is_done:
                self.is_saved = False
            then(entries)

        self._ask({"type": "load", "prefix": prefix}, [], loaded)

    def save(
        self,
        entries: Mapping[str, bytes],
        then: Callable[[bool], object] | None = None,
        erase: Sequence[str] = (),
    ) -> None:
        """Erase the keys that begin with any of `erase`, and keep `entries`: all or nothing."""
        keys = list(entries)

        def saved(is_done: bool, _entries: Entries) -> None:
            if is_done:
                gone = {key for key in self._unsaved if key.startswith(tuple(erase))}
                self._unsaved -= {*keys, *gone}
            else:
                self._unsaved |= {*keys, *erase}
            self.is_saved = not self._unsaved
            if then:
                then(is_done)

        self._ask({"type": "save", "keys": keys, "erase": list(erase)}, [*entries.values()], saved)

    def reload_page(self) -> None:
        self.send({"type": "reload"})

    def _ask(
        self, request: dict[str, Any], values: list[bytes], then: Callable[[bool, Entries], None]
    ) -> None:
        number = next(self._numbers)
        self._waiting[number] = then
        self.send({"number": number, **request}, values)

    def _receive(self, _widget: object, message: object, buffers: Sequence[bytes]) -> None:
        match message:
            case {"outdated": True}:
                self.is_outdated = True
            case {"number": int(number), "done": bool(is_done), "keys": list(keys)}:
                entries = dict(zip(keys, map(bytes, buffers), strict=True))
                self.guard(self._waiting.pop(number))(is_done, entries)
