"""The lead over the rounds of a match, as SVG. `css/lead_chart.css` styles it."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate

from markupsafe import Markup

from rps_widgets.common.markup import NOTHING, tag

WIDTH, HEIGHT, MAX_POINTS = 200, 100, 120
MIN_REACH = 5  # so that the first win does not fill the chart


class Leads:
    """The lead at the start and after each round, with its extremes."""

    def __init__(self, gains: Iterable[int] = ()) -> None:
        self.by_round = list(accumulate(gains, initial=0))
        self.lowest, self.highest = min(self.by_round), max(self.by_round)

    def add(self, gain: int) -> None:
        lead = self.by_round[-1] + gain
        self.by_round.append(lead)
        self.lowest, self.highest = min(self.lowest, lead), max(self.highest, lead)


def lead_chart(
    leads: Leads,
    goal: float | None = None,
    *,
    length: int = 0,
    whose: str = "Your",
    overlay: Markup = NOTHING,
    spoken: str = "",
    caption: str = "",
) -> Markup:
    """Return the lead over the rounds, and a dashed line at the goal. The labels are HTML.

    With the `length` of a match that is under way, the line grows from the middle of the left edge.
    `spoken` replaces what a screen reader says, and `caption` the line below.
    """
    rounds, now = len(leads.by_round) - 1, leads.by_round[-1]
    levels = [leads.lowest, leads.highest, goal or 0]
    if length:
        reach = max(*map(abs, levels), MIN_REACH)
        levels = [-reach, reach]
    width = length or rounds
    bottom = math.floor(min(levels))
    top = max(math.ceil(max(levels)), bottom + 1)

    def line(kind: str, points: Sequence[tuple[int, float]]) -> Markup:
        scaled = (
            f"{WIDTH * x / width:.1f},{HEIGHT * (top - y) / (top - bottom):.1f}" for x, y in points
        )
        return tag(f"polyline.chart-{kind}", points=" ".join(scaled))

    shown = [*range(0, rounds, math.ceil(width / MAX_POINTS)), rounds]
    course = f"from {leads.lowest} to {leads.highest}, now {now}"
    drawing = tag(
        "svg",
        line("zero", [(0, 0), (width, 0)]),
        goal is not None and line("goal", [(0, goal), (width, goal)]),
        line("lead", [(number, leads.by_round[number]) for number in shown]),
        overlay,
        viewBox=f"0 0 {WIDTH} {HEIGHT}",
        preserveAspectRatio="none",
        role="img",
        aria_label=spoken or f"{whose} lead up to round {rounds}: {course}",
    )
    dashed = "" if goal is None else "Dashed: the goal. "
    return tag(
        "div.lead-chart",
        tag("div.chart-levels", tag("small", f"{top:,}"), tag("small", f"{bottom:,}")),
        drawing,
        tag("small.chart-rounds", caption or f"{dashed}Ends at {now:,} after round {rounds:,}"),
    )
