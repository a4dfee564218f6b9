"""The four plots of a lesson, each drawn on the axes that it is given."""

import cmath
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from rps_widgets.common.figures import ACCENT, GREY, label

Estimate = tuple[float, float, float]  # a share, and the two ends of its interval
Mix = Mapping[str, float]

COLOURS = [colormaps["tab20"](place) for place in (*range(0, 20, 2), *range(1, 20, 2))]
MAX_IN_LEGEND = 6
CORNERS = [cmath.rect(1, cmath.pi / 2 + corner * cmath.tau / 3) for corner in range(3)]


def mix(axes: Axes, estimates: Mapping[str, Estimate], equilibrium: Mix) -> None:
    places = range(len(estimates))
    _bars(axes, places, estimates.values(), color=COLOURS)
    axes.set_xticks(places, map(label, estimates), rotation=90 * (len(places) > 5))
    axes.set_title("The mix, with 95% intervals")
    if equilibrium:
        axes.plot(list(equilibrium.values()), "kD", label="equilibrium")
        axes.legend(frameon=False)


def time_course(axes: Axes, mixes: Mapping[int, Mix], equilibrium: Mix) -> None:
    names = next(iter(mixes.values()))
    for n, (name, colour) in enumerate(zip(names, COLOURS, strict=False)):
        shares = [of_a_round[name] for of_a_round in mixes.values()]
        axes.plot(list(mixes), shares, ".-", color=colour, lw=1, ms=3, label=label(name))
        if equilibrium:  # the dashes are staggered, so that equal shares do not hide each other
            axes.axhline(equilibrium[name], color=colour, linestyle=(4 * n, (4, 8)), lw=1.5)
    axes.margins(y=0.25)
    if len(names) <= MAX_IN_LEGEND:  # the bars beside it have the same colours
        axes.legend(frameon=False, ncols=3, loc="upper center", columnspacing=1)
    axes.set(title="The mix in each round", xlabel="Round", ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(_percent)


def responses(
    axes: Axes, by_result: Mapping[str, Mapping[str, Estimate]], steps: Sequence[str]
) -> None:
    seen, width = [result for result in by_result if by_result[result]], 0.8 / len(steps)
    for n, step in enumerate(steps if seen else ()):
        places = [place - 0.4 + width * (n + 0.5) for place in range(len(seen))]
        estimates = (by_result[result][step] for result in seen)
        _bars(axes, places, estimates, width=width, color=COLOURS[4 + n], label=step)
    axes.set_xticks(range(len(seen)), [f"after a {result}" for result in seen])
    axes.set_title("The next hand" if seen else "The next hand (needs two rounds and the rules)")
    if seen:
        axes.legend(frameon=False, ncols=len(steps), loc="upper center", columnspacing=1)


def triangle(axes: Axes, mixes: Sequence[Mix], equilibrium: Mix, title: str) -> None:
    """Draw the mix's path. At a corner everybody throws that hand."""

    def line(points: Iterable[complex], style: str, **options: Any) -> None:
        axes.plot(*zip(*((spot.real, spot.imag) for spot in points), strict=True), style, **options)

    def point(shares: Mix) -> complex:
        return sum(share * corner for share, corner in zip(shares.values(), CORNERS, strict=True))

    line([*CORNERS, CORNERS[0]], "-", color=GREY)
    line(map(point, mixes), "-", color=ACCENT, lw=0.8, alpha=0.6)
    line([point(mixes[-1])], "o", color=ACCENT, label="last round")
    if equilibrium:
        line([point(equilibrium)], "kD", label="equilibrium")
    for name, corner in zip(mixes[0], CORNERS, strict=True):
        axes.text(corner.real, corner.imag * 1.15 - 0.06, label(name), ha="center")
    axes.set(aspect="equal", ylim=(-0.7, 1.25), title=title)
    axes.legend(frameon=False, loc="upper right", bbox_to_anchor=(0.3, 0.9), fontsize="small")
    axes.set_axis_off()


def _bars(axes: Axes, places: Sequence[float], estimates: Iterable[Estimate], **style: Any) -> None:
    shares, lows, highs = zip(*estimates, strict=True)
    axes.bar(places, shares, **style)
    axes.vlines(places, lows, highs, color="black")
    axes.margins(y=0.25)
    axes.yaxis.set_major_formatter(_percent)


def _percent(share: float, _place: float) -> str:
    """The axis runs past 100% to make room for the legend, but no share does."""
    return f"{share:.0%}" if round(share, 2) <= 1 else ""
