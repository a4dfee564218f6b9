"""Who takes part in the next tournament, and how long it is."""

from collections.abc import Sequence

from ipywidgets import Dropdown, VBox
from msgspec import Struct

from rps_widgets.common.markup import join, press, tag
from rps_widgets.widgets.bridge import Attributes
from rps_widgets.widgets.parts import html, row

# A browser can only pick a place in these lists, so they cap the work that it can ask for.
THROWS = (100, 300, 1000)
REPEATS = (2, 3, 5)


class LastRun(Struct):
    """What a tab keeps over a reload. The throws would not fit, so the tournament is replayed."""

    bots: list[str]
    throws: int
    repeats: int
    hands: int
    seed: int
    outcome: str = ""  # the results' fingerprint, once there are any


class Lineup(VBox):
    def __init__(self, names: Sequence[str], chosen: Sequence[str]) -> None:
        self._names = list(names)
        self._chosen = set(chosen)
        self.throws = Dropdown(description="Throws", options=THROWS, value=300)
        self.repeats = Dropdown(description="Matches", options=REPEATS, value=3)
        self.hands = Dropdown(description="Hands", options=(3, 5))
        # One widget for all the buttons: a class may have hundreds of bots.
        chips = (press(str(place), name) for place, name in enumerate(names))
        both = (press(word, word, classes=".button.quiet") for word in ("All", "None"))
        settings = row([self.throws, self.repeats, self.hands], "rps-fields")
        super().__init__([html(str(join(chips, tag("span", both))), "rps-chips"), settings])
        self.add_class("rps-lineup")

    @property
    def chosen(self) -> list[str]:
        return [name for name in self._names if name in self._chosen]

    def as_run(self, seed: int) -> LastRun:
        return LastRun(self.chosen, self.throws.value, self.repeats.value, self.hands.value, seed)

    def restore(self, run: LastRun) -> None:
        """Choose as for an earlier run. A number that is not on offer raises a `TraitError`."""
        self.throws.value, self.repeats.value, self.hands.value = run.throws, run.repeats, run.hands
        self._chosen = set(run.bots)

    def click(self, button: str) -> None:
        if button in ("All", "None"):
            self._chosen = set(self._names if button == "All" else ())
        else:
            self._chosen ^= {name for place, name in enumerate(self._names) if str(place) == button}

    def attributes(self) -> Attributes:
        return {
            f'[data-rps-click="{place}"]': {"aria-pressed": str(name in self._chosen).lower()}
            for place, name in enumerate(self._names)
        }
