"""The switch between a few options."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from ipywidgets import HBox

from rps_widgets.common.markup import flag
from rps_widgets.widgets.bridge import Attributes
from rps_widgets.widgets.parts import button, styled

T = TypeVar("T")


class Switch(HBox):
    """A row of buttons of which one is selected.

    ipywidgets' ToggleButtons would not tell a screen reader which one that is.
    """

    def __init__(
        self, name: str, options: Sequence[tuple[str, T]], on_pick: Callable[[T], None]
    ) -> None:
        self._name = name
        self._class = f"rps-{name.lower()}"
        self._values = [value for _, value in options]
        super().__init__(
            [
                button(caption, partial(on_pick, value), f"{self._class}-{index}")
                for index, (caption, value) in enumerate(options)
            ]
        )
        styled(self, "rps-switch", self._class)

    def attributes(self, current: object) -> Attributes:
        """Return which button is selected. Screen readers and the stylesheet both go by this."""
        buttons = {
            f".{self._class}-{index}": {"aria-pressed": flag(value == current)}
            for index, value in enumerate(self._values)
        }
        return {f".{self._class}": {"role": "group", "aria-label": self._name}, **buttons}
