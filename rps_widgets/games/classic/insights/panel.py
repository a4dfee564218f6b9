"""The panel's widgets."""

from collections.abc import Callable

from ipywidgets import HTML, VBox

from rps_widgets.common.markup import flag
from rps_widgets.games.classic.insights.drawing import insights
from rps_widgets.games.classic.insights.habits import Habits
from rps_widgets.games.classic.referee import Referee
from rps_widgets.games.classic.words import Words
from rps_widgets.widgets.bridge import Attributes
from rps_widgets.widgets.parts import button, html, replace_children


class InsightsPanel(VBox):
    """A button that opens the insights. While they are closed, nothing is computed or sent."""

    def __init__(
        self,
        referee: Referee,
        say: Words,
        on_toggle: Callable[[], None],
        on_download: Callable[[], None],
    ) -> None:
        self._referee, self._say = referee, say
        self._habits = Habits()
        self._on_download = on_download
        self._content: HTML | None = None
        super().__init__([button(say("panel"), on_toggle, "rps-insights-toggle")])
        self.add_class("rps-insights")

    def draw(self, is_open: bool) -> None:
        if is_open != (self._content is not None):
            self._toggle()
        if self._content is not None:
            self._habits.catch_up(self._referee.rounds)
            self._content.value = str(insights(self._referee, self._habits, self._say))

    def attributes(self) -> Attributes:
        return {".rps-insights-toggle": {"aria-expanded": flag(self._content is not None)}}

    def _toggle(self) -> None:
        toggle = self.children[0]
        if self._content is None:
            self._content = html("", "rps-insights-content", "rps-scroll-to")
            download = button(self._say("download"), self._on_download, "rps-download")
            self.children = [toggle, self._content, download]
        else:
            self._content = None
            replace_children(self, [toggle])
