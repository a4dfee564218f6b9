"""A finished tournament: the table, and one of the plots or a replay below it."""

from collections.abc import Callable

from ipywidgets import Image, VBox

from rps_widgets.arena.results import Results
from rps_widgets.arena.screen import replay
from rps_widgets.arena.screen.sparring import HandlerGuard
from rps_widgets.common.figures import png
from rps_widgets.widgets.bridge import Attributes
from rps_widgets.widgets.parts import column, html, replace_children, styled
from rps_widgets.widgets.switch import Switch

VIEWS = ("Ranking", "Heat map", "Replay")
PLOTS = {
    "Ranking": "Each bot's score with its interval, as in the table above",
    "Heat map": "Each bot's margin against each other. Download the CSV for the numbers",
}


def draw_plots(results: Results) -> dict[str, bytes]:
    """Return a picture for each of PLOTS, or none if no match counted. This takes a second."""
    if not results.head_to_head:
        return {}
    figures = results.plot_ranking(), results.plot_heat_map()
    return dict(zip(PLOTS, map(png, figures), strict=True))


class ResultsPanel(VBox):
    def __init__(
        self,
        results: Results,
        pictures: dict[str, bytes],
        repeats: int,
        guarded: HandlerGuard,
        on_change: Callable[[], None],
    ) -> None:
        self._make_replay = lambda: replay.ReplayPanel(results, repeats, guarded)
        self._pictures, self._on_change = pictures, on_change
        self._view = VIEWS[0]
        super().__init__([html(results._repr_html_(), "rps-table")])
        if pictures:
            self._switch = Switch("View", [(view, view) for view in VIEWS], guarded(self._pick))
            self._stage = column([self._plot()], "rps-stage")
            self.children = [*self.children, self._switch, self._stage]

    def attributes(self) -> Attributes:
        if not self._pictures:
            return {}
        plot = {".rps-stage > .rps-plot": {"alt": PLOTS.get(self._view, "")}}
        return plot | replay.ATTRIBUTES | self._switch.attributes(self._view)

    def _plot(self) -> Image:
        return styled(Image(value=self._pictures[self._view]), "rps-plot")

    def _pick(self, view: str) -> None:
        self._view = view
        replace_children(self._stage, [self._plot() if view in PLOTS else self._make_replay()])
        self._on_change()
