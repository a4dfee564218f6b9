"""Steps through one match of a finished tournament."""

from functools import partial

from ipywidgets import Dropdown, Image, IntSlider, VBox

from rps_widgets.arena.results import Results
from rps_widgets.arena.screen.sparring import HandlerGuard
from rps_widgets.common import assets
from rps_widgets.common.figures import png
from rps_widgets.common.markup import join, tag
from rps_widgets.hands import LOSS, NAMES, TIE, WIN, outcome, spoken
from rps_widgets.widgets.bridge import Attributes
from rps_widgets.widgets.parts import button, html, image, row, styled

ATTRIBUTES: Attributes = {
    ".rps-replay-hand": {"alt": ""},  # the line between the two names them
    ".rps-replay-story": {"aria-live": "polite"},
    ".rps-replay .noUi-handle": {"aria-label": "Round"},
    ".rps-replay-controls button": {"data-rps-repeat": "step"},
    ".rps-lead-plot": {"alt": "The lead over the rounds of this match"},
}


class ReplayPanel(VBox):
    def __init__(self, results: Results, repeats: int, guarded: HandlerGuard) -> None:
        self._results = results
        self._ranked = list(results.head_to_head)
        self._moves: list[tuple[int, int]] = []
        self._first = Dropdown(description="Bot", options=self._ranked)
        self._second = Dropdown(description="Against", options=self._ranked, index=1)
        self._repeat = Dropdown(description="Match", options=range(1, repeats + 1))
        self._round = IntSlider(min=1, readout=False)
        self._hands = [image("question", "rps-replay-hand") for _ in range(2)]
        self._story = html("", "rps-replay-story")
        self._plot = styled(Image(), "rps-plot", "rps-lead-plot")
        back = button("Back", guarded(partial(self._step, -1)))
        forth = button("Next", guarded(partial(self._step, 1)))
        super().__init__(
            [
                row([self._first, self._second, self._repeat], "rps-fields"),
                row([self._hands[0], self._story, self._hands[1]], "rps-replay-round"),
                row([back, self._round, forth], "rps-replay-controls"),
                self._plot,
            ]
        )
        self.add_class("rps-replay")
        self._show_match()
        for picker in (self._first, self._second, self._repeat):
            picker.observe(guarded(self._picked), "value")
        self._round.observe(guarded(lambda _change: self._show_round()), "value")

    def _picked(self, change: dict[str, object]) -> None:
        if self._first.value == self._second.value:  # no bot plays itself, so they change sides
            other = self._second if change["owner"] is self._first else self._first
            other.value = change["old"]
        else:
            self._show_match()

    def _step(self, rounds: int) -> None:
        self._round.value += rounds

    def _show_match(self) -> None:
        match = self._first.value, self._second.value, self._repeat.value - 1
        self._moves = [(NAMES.index(a), NAMES.index(b)) for a, b in self._results.moves(*match)]
        self._plot.value = png(self._results.plot_lead(*match))
        self._round.max = len(self._moves)
        self._show_round()

    def _show_round(self) -> None:
        so_far = self._moves[: self._round.value]
        for picture, hand in zip(self._hands, so_far[-1], strict=True):
            picture.value = assets.picture(NAMES[hand])
        outcomes = [outcome(*throw) for throw in so_far]
        verdict = {WIN: "beats", TIE: "ties with", LOSS: "loses to"}[outcomes[-1]]
        own, other = map(spoken, so_far[-1])
        story = join(
            tag("b", f"Round {len(so_far)}"),
            f"{self._first.value}'s {own} {verdict} {other}",
            tag("b", f"{outcomes.count(WIN)} : {outcomes.count(LOSS)}"),
        )
        self._story.value = str(story)
