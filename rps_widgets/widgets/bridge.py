"""The one widget with JavaScript of its own, for what ipywidgets cannot do."""

from collections.abc import Callable, Sequence
from typing import Literal

import anywidget
from traitlets import Dict, Int, Unicode

from rps_widgets import assets

# CSS selector inside the screen -> HTML attribute -> value
Attributes = dict[str, dict[str, str]]

Event = Literal["click", "form", "upload", "recall", "address"]

SCRIPTS = ("connection", "keeping", "address", "controls", "bridge")


class Bridge(anywidget.AnyWidget):
    """An invisible child that gives its screen clicks, keys, ARIA and the stylesheets.

    It calls the screen's `listeners`:

    - "click", with the `data-rps-click` of the element that was clicked;
    - "form", with the `data-rps-form` and the fields of the form that was sent;
    - "upload", with the bytes of the file that was chosen at a `data-rps-upload` button;
    - "recall", once shown, with the text that the browser keeps under the name `memory`;
    - "address", with what follows the # in a dashboard's URL, if the bridge has an `address`.

    An element with `aria-keyshortcuts` can be clicked by that key.
    """

    _esm = assets.text(*(f"widgets/{name}.js" for name in SCRIPTS))
    _css = assets.text("css/theme.css", "css/screen.css")

    stylesheets = Dict(help="The screen's own CSS, by name.").tag(sync=True)

    # Two traits, because each change sends a trait whole and most attributes never change.
    fixed_attributes = Dict(help="Attributes that are set once.").tag(sync=True)
    live_attributes = Dict(help="Attributes that follow the game.").tag(sync=True)
    news = Unicode(help="What a screen reader says next.").tag(sync=True)
    reveals = Int(help="Each change replays the animation of `.rps-reveal`.").tag(sync=True)
    memory = Unicode(help="The name under which the browser remembers a text.").tag(sync=True)
    address = Unicode(help="What a dashboard shows after the # of its URL.").tag(sync=True)

    def __init__(self, stylesheets: Sequence[str], attributes: Attributes) -> None:
        super().__init__(stylesheets=_read(stylesheets), fixed_attributes=attributes)
        self.add_class("rps-bridge")
        self.listeners: dict[Event, Callable[..., None]] = {}
        self.on_msg(self._receive)

    def add_styles(self, stylesheets: Sequence[str], pictures: Sequence[str]) -> None:
        """Send more stylesheets, and the pictures that `markup.pic` is going to name."""
        painted = {f"picture {name}": assets.picture_css(name) for name in pictures}
        self.stylesheets = self.stylesheets | _read(stylesheets) | painted

    def show(self, attributes: Attributes, news: str | None = None, reveal: bool = False) -> None:
        """Send what a change in the game means for the page, as one message."""
        with self.hold_sync():
            self.live_attributes = attributes
            if news is not None:
                self.news = news
            if reveal:
                self.reveals += 1

    def download(self, filename: str, content: str) -> None:
        """Have the browser save `content` as a file."""
        self.send({"type": "download", "filename": filename, "content": content})

    def remember(self, text: str) -> None:
        """Have the browser keep a text. It is a message and no trait, so no notebook saves it."""
        self.send({"type": "remember", "text": text})

    def announce_exit(self, goodbye: str) -> None:
        """Tell the page that the game is over. The dashboard answers by freeing its kernel."""
        self.send({"type": "exit", "goodbye": goodbye})

    def _receive(self, _widget: object, message: object, buffers: Sequence[bytes]) -> None:
        # A visitor can send anything at all, and only these shapes mean something.
        match message, buffers:
            case {"click": str(name)}, _:
                self._tell("click", name)
            case {"form": str(name), "fields": dict(fields)}, _:
                self._tell("form", name, {k: v for k, v in fields.items() if isinstance(v, str)})
            case {"upload": True}, [data]:
                self._tell("upload", bytes(data))
            case {"recall": str(text)}, _:
                self._tell("recall", text)
            case {"address": str(address)}, _:
                self._tell("address", address)

    def _tell(self, event: Event, *what: object) -> None:
        if event in self.listeners:
            self.listeners[event](*what)


def _read(stylesheets: Sequence[str]) -> dict[str, str]:
    return {name: assets.stylesheet(name) for name in stylesheets}
