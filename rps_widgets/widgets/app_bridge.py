"""Forms, uploads, storage, login and routing. `js/app_bridge.js` is the other half."""

from collections.abc import Sequence

from traitlets import Bool, Tuple, Unicode

from rps_widgets.widgets.bridge import Attributes, Bridge


class AppBridge(Bridge):
    """A bridge that also calls these `listeners`:

    - "form", with the `data-rps-form` and the fields of the form that was sent;
    - "upload", with the name and bytes of the file chosen at a `data-rps-upload` button;
    - "recall", once shown, with the text that the browser keeps under the name `memory`,
      or with the token that it keeps under the name `login_memory`;
    - "devices", just before that, with the browser's earlier tokens;
    - "origin", at the same time, with the page's scheme and host;
    - "alive", if the bridge `wants_pings`: once shown, after a `ping`, and when the page is used;
    - "other_tab", with the text of `memory` again, each time that another tab changes it;
    - "recall_tab", once shown, with the text that this tab keeps under the name `tab_memory`;
    - "saved", with whether the browser could keep a text, each time that this changes;
    - "address", with what follows the # in a dashboard's URL, if the bridge has an `address`;
    - "embedded", if the bridge has an `address` and its screen is only part of the page.

    The text in a `data-rps-draft` form outlasts a reload. A `data-rps-fullscreen` button fills
    the display.
    """

    _script = "app_bridge"

    memory = Unicode(help="The storage key of a text that all tabs share.").tag(sync=True)
    login_memory = Unicode(help="The storage key of a login's token.").tag(sync=True)
    wants_pings = Bool(help="Whether the browser should answer pings.").tag(sync=True)
    tab_memory = Unicode(help="The storage key of this tab's own text.").tag(sync=True)
    tab_edit = Tuple((0, ""), help="How much of it to keep, and what to append.").tag(sync=True)
    address = Unicode(help="The page that an arcade shows.").tag(sync=True)

    def __init__(self, stylesheets: Sequence[str], attributes: Attributes) -> None:
        super().__init__(stylesheets, attributes)
        self.note = ""
        """A short text that the browser keeps beside `memory`, even when that is empty."""
        self.is_private: bool | None = None
        """Whether the dashboard found the page's connection fit for a password. None elsewhere."""
        self._remembered: str | None = None
        self._from_other_tab: str | None = None  # the latest text of "other_tab"
        self._tab_text: str | None = None  # None until the tab has said what it holds

    def remember(self, text: str) -> None:
        """Have the browser keep a text. As a message, it is never saved with a notebook."""
        self._remembered = text
        content = {"text": text, "note": self.note, "replaces": self._from_other_tab}
        self.send({"type": "remember", **content})

    def remember_device(self, token: str) -> None:
        self.send({"type": "remember_device", "text": token})

    def ping(self) -> None:
        self.send({"type": "ping"})

    def forget_place(self) -> None:
        """Cut what follows the slash from a dashboard's address, so a reload does not go there."""
        self.send({"type": "forget_place"})

    def remember_in_tab(self, text: str) -> None:
        """Have this tab keep an ASCII text over a reload. If it only grew, its end is sent."""
        if self._tab_text is not None and text != self._tab_text:
            kept = len(self._tab_text) if text.startswith(self._tab_text) else 0
            self._tab_text, self.tab_edit = text, (kept, text[kept:])

    def push_address(self, address: str) -> None:
        """Add a step to the history of a dashboard's tab."""
        self.send({"type": "address", "address": address})

    def _receive(self, widget: object, message: object, buffers: Sequence[bytes]) -> None:
        if isinstance(message, dict):
            self._keep_extras(message)
        super()._receive(widget, message, buffers)
        match message, buffers:
            case {"form": str(name), "fields": dict(fields)}, _:
                texts = {key: text for key, text in fields.items() if isinstance(text, str)}
                self._emit("form", name, texts)
            case {"upload": str(name)}, [data]:
                self._emit("upload", name, bytes(data))
            case {"recall_tab": str(text)}, _:
                self._tab_text = text
                self._emit("recall_tab", text)
            case {"recall": str(text)}, _:
                self._remembered = None  # sent again, it would erase what the browser holds now
                self._emit("recall", text)
            case {"other_tab": str(text)}, _:
                self._from_other_tab = text
                self._emit("other_tab", text)
            case {"saved": bool(is_saved)}, _:
                self._emit("saved", is_saved)
            case {"resend": str(what)}, _:
                self._resend(what)
            case dict(fields), _:
                self._emit_simple_events(fields)

    def _keep_extras(self, fields: dict[str, object]) -> None:
        """Keep what may come along with any message."""
        if "is_private" in fields:
            self.is_private = fields["is_private"] is True
        if isinstance(note := fields.get("note"), str):
            self.note = note

    def _emit_simple_events(self, fields: dict[str, object]) -> None:
        for event in ("address", "devices", "origin"):
            if isinstance(fields.get(event), str):
                self._emit(event, fields[event])
        for signal in ("embedded", "alive"):
            if fields.get(signal) is True:
                self._emit(signal)

    def _resend(self, what: str) -> None:
        """Send a stored text again, since a dropped connection may lose a change."""
        if what == "memory" and self._remembered is not None:
            self.remember(self._remembered)
        elif what == "tab_memory" and self._tab_text is not None:
            self.tab_edit = (0, self._tab_text)
