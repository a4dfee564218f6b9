"""Clicks on pictures, keys and ARIA, which ipywidgets lacks. `js/bridge.js` is the other half."""

from collections.abc import Callable, Sequence

import anywidget
from ipywidgets import Box
from traitlets import Dict, Int, Unicode

from rps_widgets.common import assets

Attributes = dict[str, dict[str, str]]  # CSS selector inside the screen -> attribute -> value

MAX_REACTION_MS = 24 * 3600 * 1000


class Bridge(Box):
    """An invisible child that sets HTML attributes in its screen, and reports clicks.

    A click on an element with `data-rps-click`, or one of its `aria-keyshortcuts`, calls the
    `click_handlers` entry of that name. The `listeners` hear any other "click", and "reconnected".
    """

    _script = "bridge"

    stylesheets = Dict(help="The screen's own CSS, by name.").tag(sync=True)
    # These are two traits, because each change sends a trait whole.
    steady_attributes = Dict(help="Attributes that seldom change.").tag(sync=True)
    live_attributes = Dict(help="Attributes that follow the game.").tag(sync=True)
    news = Unicode(help="What a screen reader says next.").tag(sync=True)
    reveals = Int(help="Each change replays the animation of `.rps-reveal`.").tag(sync=True)

    def __init__(self, stylesheets: Sequence[str], attributes: Attributes) -> None:
        styles = {name: assets.stylesheet(name) for name in stylesheets}
        super().__init__(stylesheets=styles, steady_attributes=attributes)
        self.children = [BridgeScript(self._script, self)]
        self.add_class("rps-bridge")
        self.click_handlers: dict[str, Callable[[], None]] = {}
        self.listeners: dict[str, Callable[..., None]] = {}
        self.is_covered = False  # by a dialog, whose listener then gets all clicks
        self.reaction_ms: int | None = None  # of the click that is being handled
        self.marks: Attributes = {}  # a part's live attributes, which each `show` adds
        self.on_msg(self._receive)

    def add_styles(self, stylesheets: Sequence[str], pictures: Sequence[str]) -> None:
        """Send more stylesheets, and the pictures that `markup.pic` is going to name."""
        painted = {f"picture {name}": assets.picture_css(name) for name in pictures}
        styles = {name: assets.stylesheet(name) for name in stylesheets}
        self.stylesheets = self.stylesheets | styles | painted

    def describe(self, attributes: Attributes) -> None:
        """Set attributes that seldom change."""
        self.steady_attributes = self.steady_attributes | attributes

    def show(self, attributes: Attributes, news: str | None = None, reveal: bool = False) -> None:
        """Send what a change in the game means for the page, as one message."""
        with self.hold_sync():
            self.live_attributes = attributes | self.marks
            if news is not None:
                self.news = news
            if reveal:
                self.reveals += 1

    def download(self, filename: str, content: str | bytes) -> None:
        if isinstance(content, bytes):
            self.send({"type": "download", "filename": filename}, [content])
        else:
            self.send({"type": "download", "filename": filename, "content": content})

    def _receive(self, _widget: object, message: object, _buffers: Sequence[bytes]) -> None:
        # A visitor can send anything at all, and only these shapes mean something.
        match message:
            case {"click": str(click), **more}:
                self._click(click, more.get("waited"))
            case {"resend": "screen"}:
                self._emit("reconnected")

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

    def _emit(self, event: str, *what: object) -> None:
        if event in self.listeners:
            self.listeners[event](*what)


class BridgeScript(anywidget.AnyWidget):
    """The only widget with JavaScript of its own. None of its traits changes after it is made.

    anywidget drops every later message to a widget that took two seconds to load, as one can on
    a slow machine. So all that changes is in the `Bridge`, which is a plain ipywidgets Box.
    """

    _css = assets.stylesheet("theme") + assets.stylesheet("screen")

    bridge_id = Unicode(help="The model that the script talks through.").tag(sync=True)

    def __init__(self, name: str, bridge: Box) -> None:
        self._esm = assets.text(f"widgets/{name}.min.js")  # `npm run bundle` makes it from `js/`
        super().__init__(bridge_id=bridge.model_id, layout=bridge.layout)
