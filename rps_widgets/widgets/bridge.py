"""The one widget with JavaScript of its own, for what ipywidgets cannot do."""

from collections.abc import Callable, Sequence

import anywidget
from traitlets import Dict, Int, Unicode

from rps_widgets import assets

# CSS selector inside the screen -> HTML attribute -> value
Attributes = dict[str, dict[str, str]]


class Bridge(anywidget.AnyWidget):
    """An invisible child that gives its screen clicks, keys, ARIA and the stylesheets.

    A click inside an element with a `data-rps-click` attribute calls `on_click` with that
    attribute's value. A click on an element with `aria-keyshortcuts` can be made by that key.
    """

    _esm = assets.text("widgets/connection.js", "widgets/bridge.js")
    _css = assets.text("css/theme.css", "css/screen.css")

    stylesheets = Dict(help="The screen's own CSS, by the name of its file.").tag(sync=True)

    # Two traits, because each change sends a trait whole and most attributes never change.
    fixed_attributes = Dict(help="Attributes that are set once.").tag(sync=True)
    live_attributes = Dict(help="Attributes that follow the game.").tag(sync=True)
    news = Unicode(help="What a screen reader says next.").tag(sync=True)
    reveals = Int(help="Each change replays the animation of `.rps-reveal`.").tag(sync=True)

    def __init__(
        self, stylesheets: Sequence[str], attributes: Attributes, on_click: Callable[[str], None]
    ) -> None:
        css = {name: assets.text(f"css/{name}.css") for name in stylesheets}
        super().__init__(stylesheets=css, fixed_attributes=attributes)
        self.add_class("rps-bridge")
        self._on_click = on_click
        self.on_msg(self._receive)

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

    def announce_exit(self, goodbye: str) -> None:
        """Tell the page that the game is over. The dashboard answers by freeing its kernel."""
        self.send({"type": "exit", "goodbye": goodbye})

    def _receive(self, _widget: object, message: object, _buffers: object) -> None:
        # A visitor can send anything at all, and only this one shape means something.
        match message:
            case {"click": str(name)}:
                self._on_click(name)
