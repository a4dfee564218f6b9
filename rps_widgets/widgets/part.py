"""The base class of widgets that work both inside a screen and alone."""

from collections.abc import Sequence
from typing import Any

from ipywidgets import HBox, Widget

from rps_widgets.widgets.bridge import Bridge
from rps_widgets.widgets.parts import row, styled
from rps_widgets.widgets.strict import StrictBox


class Part(StrictBox, HBox):
    """A row of widgets. It uses the `bridge` of its screen, or else is a small screen itself."""

    def __init__(self, bridge: Bridge | None, /, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._is_alone = bridge is None
        self._bridge = bridge or Bridge((), {})

    def _lay_out(self, widgets: Sequence[Widget], *classes: str) -> None:
        if self._is_alone:
            widgets, classes = [row(widgets, *classes), self._bridge], ("rps-screen", "rps-part")
        with self.hold_sync():
            styled(self, *classes).children = widgets
