"""The one widget with JavaScript of its own, for what ipywidgets cannot do."""

from collections.abc import Callable, Sequence
from typing import Literal

import anywidget
from ipywidgets import Box
from traitlets import Bool, Dict, Int, Tuple, Unicode

from rps_widgets.common import assets

# CSS selector inside the screen -> HTML attribute -> value
Attributes = dict[str, dict[str, str]]

MAX_REACTION_MS = 24 * 3600 * 1000

Event = Literal[
    "click",
    "form",
    "upload",
    "recall",
    "other_tab",
    "recall_tab",
    "saved",
    "address",
    "embedded",
    "reconnected",
    "devices",
    "alive",
    "origin",
]


class Script(anywidget.AnyWidget):
    """Runs `js/bridge.js`. None of its traits changes after it is made.

    anywidget drops every later message to a widget that took two seconds to load, as one can on
    a slow machine. So all that changes is in the `Bridge`, which is a plain ipywidgets Box.
    """

    _esm = assets.text("widgets/bridge.min.js")  # `npm run bundle` generates it from `js/`
    _css = assets.stylesheet("theme") + assets.stylesheet("screen")

    bridge_id = Unicode(help="The model that the script talks through.").tag(sync=True)


class Bridge(Box):
    """An invisible child that gives its screen clicks, keys, ARIA, storage and the stylesheets.

    It calls the screen's `listeners`:

    - "click", with the `data-rps-click` of the element that was clicked;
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
    - "embedded", if the bridge has an `address` and its screen is only part of the page;
    - "reconnected", when the page has reconnected, and may have missed changes.

    An element with `aria-keyshortcuts` can be clicked by those keys. The text in a
    `data-rps-draft` form outlasts a reload. A `data-rps-fullscreen` button fills the display.
    """

    stylesheets = Dict(help="The screen's own CSS, by name.").tag(sync=True)

    # These are two traits, because each change sends a trait whole.
    steady_attributes = Dict(help="Attributes that seldom change.").tag(sync=True)
    live_attributes = Dict(help="Attributes that follow the game.").tag(sync=True)
    news = Unicode(help="What a screen reader says next.").tag(sync=True)
    reveals = Int(help="Each change replays the animation of `.rps-reveal`.").tag(sync=True)
    memory = Unicode(help="The storage key of a text that all tabs share.").tag(sync=True)
    login_memory = Unicode(help="The storage key of a login's token.").tag(sync=True)
    wants_pings = Bool(help="Whether the browser is to say that it is there.").tag(sync=True)
    tab_memory = Unicode(help="The storage key of this tab's own text.").tag(sync=True)
    tab_edit = Tuple((0, ""), help="The length to keep of it, and the text to append.").tag(
        sync=True
    )
    address = Unicode(help="The page that an arcade shows.").tag(sync=True)

    def __init__(self, stylesheets: Sequence[str], attributes: Attributes) -> None:
        super().__init__(stylesheets=_read(stylesheets), steady_attributes=attributes)
        self.children = [Script(bridge_id=self.model_id, layout=self.layout)]
        self.add_class("rps-bridge")
        self.listeners: dict[Event, Callable[..., None]] = {}
        self.click_handlers: dict[str, Callable[[], None]] = {}
        """By `data-rps-click`. Any other click goes to the listener."""
        self.is_covered = False
        """Whether a dialog covers the screen. All clicks then go to the listener."""
        self._marks: Attributes = {}
        self.reaction_ms: int | None = None
        """While a click is handled: the time since the screen or its last news was shown."""
        self.note = ""
        """A short text that the browser keeps beside `memory`, even when that is empty."""
        self.is_private: bool | None = None
        """Whether the dashboard found the page's connection fit for a password. None elsewhere."""
        self._remembered: str | None = None
        self._from_other_tab: str | None = None  # the latest text of "other_tab"
        self._tab_text: str | None = None  # None until the tab has said what it holds
        self.on_msg(self._receive)

    def add_styles(self, stylesheets: Sequence[str], pictures: Sequence[str]) -> None:
        """Send more stylesheets, and the pictures that `markup.pic` is going to name."""
        painted = {f"picture {name}": assets.picture_css(name) for name in pictures}
        self.stylesheets = self.stylesheets | _read(stylesheets) | painted

    def describe(self, attributes: Attributes) -> None:
        """Set attributes that seldom change."""
        self.steady_attributes = self.steady_attributes | attributes

    def mark(self, attributes: Attributes) -> None:
        """Set a part's live attributes, which outlast the screen's next `show`."""
        self._marks |= attributes
        self.live_attributes = self.live_attributes | attributes

    def show(self, attributes: Attributes, news: str | None = None, reveal: bool = False) -> None:
        """Send what a change in the game means for the page, as one message."""
        with self.hold_sync():
            self.live_attributes = attributes | self._marks
            if news is not None:
                self.news = news
            if reveal:
                self.reveals += 1

    def download(self, filename: str, content: str) -> None:
        """Have the browser save `content` as a file."""
        self.send({"type": "download", "filename": filename, "content": content})

    def remember(self, text: str) -> None:
        """Have the browser keep a text. It is a message and no trait, so no notebook saves it."""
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

    def announce_exit(self, goodbye: str) -> None:
        """Tell the page that a goodbye follows. The dashboard frees its kernel once it shows."""
        self.send({"type": "exit", "goodbye": goodbye})

    def _receive(self, _widget: object, message: object, buffers: Sequence[bytes]) -> None:
        # A visitor can send anything at all, and only these shapes mean something.
        if isinstance(message, dict):
            self._keep_extras(message)
        match message, buffers:
            case {"form": str(name), "fields": dict(fields)}, _:
                self._emit("form", name, {k: v for k, v in fields.items() if isinstance(v, str)})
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
        if isinstance(click := fields.get("click"), str):
            self._click(click, fields.get("waited"))
        for event in ("address", "devices", "origin"):
            if isinstance(fields.get(event), str):
                self._emit(event, fields[event])
        for signal in ("embedded", "alive"):
            if fields.get(signal) is True:
                self._emit(signal)

    def _click(self, click: str, waited: object) -> None:
        if type(waited) is int and 0 <= waited <= MAX_REACTION_MS:
            self.reaction_ms = waited
        try:
            if click in self.click_handlers and not self.is_covered:
                self.click_handlers[click]()
            else:
                self._emit("click", click)
        finally:
            self.reaction_ms = None

    def _resend(self, what: str) -> None:
        """Send the screen or a stored text again, since a dropped connection may lose a change."""
        if what == "screen":
            self._emit("reconnected")
        elif what == "memory" and self._remembered is not None:
            self.remember(self._remembered)
        elif what == "tab_memory" and self._tab_text is not None:
            self.tab_edit = (0, self._tab_text)

    def _emit(self, event: Event, *what: object) -> None:
        if event in self.listeners:
            self.listeners[event](*what)


def _read(stylesheets: Sequence[str]) -> dict[str, str]:
    return {name: assets.stylesheet(name) for name in stylesheets}
