"""The Easy / Normal / Hard switch."""

from collections.abc import Callable
from functools import partial

from ipywidgets import HBox

from rps_widgets.games.classic.opponent import LEVELS, OpponentChoice, name_of
from rps_widgets.widgets.bridge import Attributes
from rps_widgets.widgets.parts import button


class LevelSwitch(HBox):
    """A button for each level, and one more for a first opponent that is none of them."""

    def __init__(self, first: OpponentChoice, on_pick: Callable[[OpponentChoice], None]) -> None:
        options: list[tuple[str, OpponentChoice]] = [
            (level.capitalize(), bot) for level, bot in LEVELS.items()
        ]
        if first not in LEVELS.values():
            options.append((name_of(first), first))
        self._choices = [choice for _, choice in options]
        super().__init__(
            [
                button(caption, partial(on_pick, choice), f"rps-level-{place}")
                for place, (caption, choice) in enumerate(options)
            ]
        )
        self.add_class("rps-levels")

    def attributes(self, current: OpponentChoice) -> Attributes:
        """Return which button is down: screen readers and the stylesheet both go by this."""
        return {
            f".rps-level-{place}": {"aria-pressed": str(choice == current).lower()}
            for place, choice in enumerate(self._choices)
        }
