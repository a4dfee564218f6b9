"""The results as matplotlib figures."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate

from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from rps_widgets.arena.standings import Standing
from rps_widgets.common.figures import ACCENT, GREY, Plot, label
from rps_widgets.hands import Hands

MAX_CELLS_WITH_NUMBERS, MAX_NAMES = 9, 40  # along a side of the heat map
HEAT_MAP_WIDTH = 4.2  # inches; at that width its text can be read on a phone


def new_plot(width: float, height: float) -> tuple[Plot, Axes]:
    figure = Plot(figsize=(width, height), layout="constrained")
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def ranking(standings: Sequence[Standing]) -> Figure:
    ranked = [row for row in standings if row.rank]
    figure, axes = new_plot(5.5, 1 + 0.26 * max(len(ranked), 3))
    places = range(len(ranked))
    axes.axvline(0, color=GREY, linewidth=0.8)
    for place, row in enumerate(ranked):
        if row.low is not None and row.high is not None:
            axes.plot([row.low, row.high], [place, place], "|-", color=ACCENT)
        axes.plot(row.score or 0, place, "o", color=ACCENT, markersize=5)
    axes.set_yticks(places, [label(row.name) for row in ranked])
    axes.set_ylim(max(len(ranked), 1) - 0.5, -0.5)
    axes.grid(axis="y", alpha=0.25)
    lacks_intervals = any(row.low is None for row in ranked)
    note = "\nNo bar: too few matches for an interval" * lacks_intervals
    axes.set_xlabel(f"Margin per match, with 95% interval{note}")
    return figure


def heat_map(head_to_head: Mapping[str, Mapping[str, float]]) -> Figure:
    if not head_to_head:
        raise ValueError("there is nothing to draw: no match counted")
    opponents = list(next(iter(head_to_head.values())))
    margins = [list(row.values()) for row in head_to_head.values()]
    reach = max(1.0, *(abs(margin) for row in margins for margin in row if not math.isnan(margin)))
    figure, axes = new_plot(
        HEAT_MAP_WIDTH, 1.9 + min(0.36 * len(margins), 2.4 + 0.1 * min(len(margins), MAX_NAMES))
    )
    image = axes.imshow(
        margins, "RdBu", Normalize(-reach, reach), aspect="auto", interpolation="nearest"
    )
    figure.colorbar(image, label="Row's margin per match", location="top", aspect=30)
    name_rows(axes, list(head_to_head))
    name_columns(axes, opponents, is_ranked=opponents == list(head_to_head))
    if len(opponents) <= MAX_CELLS_WITH_NUMBERS:
        write_margins(axes, margins, reach)
    return figure


def name_rows(axes: Axes, names: list[str]) -> None:
    """Give each row its place and name, or only some rows if there are many."""
    places = range(0, len(names), math.ceil(len(names) / MAX_NAMES))
    axes.set_yticks(places, [f"{label(names[place])} {place + 1:>2}" for place in places], size=9)


def name_columns(axes: Axes, names: list[str], is_ranked: bool) -> None:
    """Number the columns as the rows are if they are the same bots, since names do not fit."""
    places = range(0, len(names), math.ceil(len(names) / (10 if is_ranked else 16)))
    if is_ranked:
        axes.set_xticks(places, [str(place + 1) for place in places], size=9)
        axes.set_xlabel("Opponent, by its row's number")
    else:
        axes.set_xticks(places, [label(names[place]) for place in places], size=9, rotation=90)


def write_margins(axes: Axes, margins: list[list[float]], reach: float) -> None:
    for y, row in enumerate(margins):
        for x, margin in enumerate(row):
            if not math.isnan(margin):
                colour = "white" if abs(margin) > 0.6 * reach else "black"
                axes.text(x, y, f"{margin:z.0f}", color=colour, size=8, ha="center", va="center")


def lead(name: str, opponent: str, moves: Sequence[tuple[str, str]], hands: Hands) -> Figure:
    gains = [hands.gains[hands.names.index(own)][hands.names.index(other)] for own, other in moves]
    leads = list(accumulate(gains, initial=0))
    variances = accumulate((gain**2 for gain in gains), initial=0)
    luck = [1.96 * math.sqrt(variance) for variance in variances]
    figure, axes = new_plot(5.5, 2.8)
    rounds = range(len(leads))
    band = "Luck alone, 95% of the time"
    axes.fill_between(rounds, luck, [-gap for gap in luck], color=GREY, alpha=0.2, lw=0, label=band)
    axes.plot(rounds, leads, color=ACCENT)
    axes.set_xlim(0, len(moves))
    axes.set(title=f"{label(name)} against {label(opponent)}", xlabel="Round", ylabel="Lead")
    axes.legend(loc="best", frameon=False)
    return figure
