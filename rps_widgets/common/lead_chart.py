"""The lead over the rounds of a match, as SVG. `css/lead_chart.css` styles it."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate

from markupsafe import Markup

from rps_widgets.common.markup import tag

WIDTH, HEIGHT, MAX_POINTS = 200, 100, 120


def lead_chart(outcomes: Iterable[int], goal: float | None = None) -> Markup:
    """Return the lead over the rounds, and a dashed line at the goal. The labels are HTML."""
    leads = list(accumulate(outcomes, initial=0))
    rounds, now = len(leads) - 1, leads[-1]
    levels = [*leads, goal or 0]
    bottom = math.floor(min(levels))
    top = max(math.ceil(max(levels)), bottom + 1)

    def line(kind: str, points: Sequence[tuple[int, float]]) -> Markup:
        scaled = (
            f"{WIDTH * x / rounds:.1f},{HEIGHT * (top - y) / (top - bottom):.1f}" for x, y in points
        )
        return tag(f"polyline.chart-{kind}", points=" ".join(scaled))

    shown = [*range(0, rounds, math.ceil(rounds / MAX_POINTS)), rounds]
    drawing = tag(
        "svg",
        line("zero", [(0, 0), (rounds, 0)]),
        goal is not None and line("goal", [(0, goal), (rounds, goal)]),
        line("lead", [(number, leads[number]) for number in shown]),
        viewBox=f"0 0 {WIDTH} {HEIGHT}",
        preserveAspectRatio="none",
        role="img",
        aria_label=f"Your lead up to round {rounds}: from {min(leads)} to {max(leads)}, now {now}",
    )
    dashed = "" if goal is None else "Dashed: the goal. "
    return tag(
        "div.lead-chart",
        tag("div.chart-levels", tag("small", f"{top:,}"), tag("small", f"{bottom:,}")),
        drawing,
        tag("small.chart-rounds", f"{dashed}Ends at {now:,} after round {rounds:,}"),
    )
