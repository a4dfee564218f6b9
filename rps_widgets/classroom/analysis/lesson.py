"""`analyse()`: the figures of a game theory lesson."""

import math
import os
import statistics
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from rps_widgets.classroom.analysis.cycling import turns_per_round
from rps_widgets.classroom.analysis.reading import RESULTS, Throw, read_throws
from rps_widgets.classroom.statistics import shares
from rps_widgets.hands import LOSS, Hands
from rps_widgets.runner.series import student_t

if TYPE_CHECKING:
    from rps_widgets.common.figures import Plot

BLOCKS = 5  # of rounds, which are compared where there is only one group

Key = TypeVar("Key", bound=Hashable)


class Estimate(NamedTuple):
    """A share with its 95% interval."""

    share: float
    low: float
    high: float


class Lesson:
    """What a class did. A notebook shows it as plots."""

    def __init__(self, throws: Sequence[Throw], hands: Hands, shows_equilibrium: bool) -> None:
        self._throws, self._hands = throws, hands
        self._equilibrium = hands.equilibrium if shows_equilibrium else {}
        # People who meet each other are not independent, so an interval compares whole groups.
        # With one group it compares the players and also blocks of rounds, and takes the wider.
        first, rounds = throws[0].round, throws[-1].round - throws[0].round + 1
        self._units: list[Callable[[Throw], Hashable]] = [attrgetter("group")]
        if len({throw.group for throw in throws}) == 1:
            self._units = [attrgetter("player"), lambda one: (one.round - first) * BLOCKS // rounds]
        self.mix = self._estimates(hands.names, [(one, one.hand) for one in throws])
        """Each hand's share of all throws."""
        by_round = _counts(((one.round, one.hand) for one in throws), len(hands))
        self.time_course = {
            number: {name: count / sum(row) for name, count in zip(hands.names, row, strict=True)}
            for number, row in by_round.items()
        }
        """The mix in each round."""
        self.responses = {name: self._responses(result) for name, result in RESULTS.items()}
        """After a win, a tie and a loss: how often people stayed, went up and went down."""
        turns = self._turns_by_group() if len(hands) == 3 and hands.has_wins else []
        self.cycling = statistics.fmean(turns) if turns else None
        """Turns a round, as the mean over the groups. It needs three hands and two rounds."""
        self.cycling_interval = _interval(turns) if len(turns) > 1 else None

    def __repr__(self) -> str:
        mix = (
            f"{name} {e.share:.0%} ({e.low:.0%} to {e.high:.0%})" for name, e in self.mix.items()
        )
        players = len({(throw.group, throw.player) for throw in self._throws})
        return f"{len(self._throws):,} throws by {players:,} players: {', '.join(mix)}"

    def _repr_png_(self) -> bytes:
        return self.plot()._repr_png_()

    def plot(self) -> "Plot":
        """Draw the mix, its time course, the responses and, for three hands, the triangle."""
        from rps_widgets.classroom.analysis import plots  # matplotlib waits until now
        from rps_widgets.common.figures import Plot

        figure = Plot(figsize=(9, 6.5), layout="constrained")
        plots.mix(figure.add_subplot(221), self.mix, self._equilibrium)
        plots.time_course(figure.add_subplot(222), self.time_course, self._equilibrium)
        plots.responses(figure.add_subplot(223), self.responses, self._hands.steps)
        if self.cycling is not None:
            mixes, title = list(self.time_course.values()), self._cycling_in_words()
            plots.triangle(figure.add_subplot(224), mixes, self._equilibrium, title)
        return figure

    def _cycling_in_words(self) -> str:
        interval = self.cycling_interval
        doubt = "95% interval: {:+.3f} to {:+.3f}".format(*interval) if interval else "one group"
        return f"Cycling: {self.cycling:+.3f} turns a round\n({doubt})"

    def _estimates(
        self, kinds: Sequence[str], cases: Sequence[tuple[Throw, int]]
    ) -> dict[str, Estimate]:
        if not cases:
            return {}
        counts = (_counts(((unit(one), n) for one, n in cases), len(kinds)) for unit in self._units)
        by_kind = zip(*(shares(list(one.values()), len(kinds)) for one in counts), strict=True)
        widest = (max(found, key=lambda one: one.high - one.low) for found in by_kind)
        estimates = (Estimate(one.count / one.total, one.low, one.high) for one in widest)
        return dict(zip(kinds, estimates, strict=True))

    def _responses(self, result: int) -> dict[str, Estimate]:
        outcomes, by_key = self._hands.outcomes, {one[:3]: one for one in self._throws}
        steps = [
            (before, self._hands.step(before.hand, after.hand))
            for before in self._throws
            if self._hands.has_wins
            and outcomes[before.hand][before.opponents_hand] == result
            and (after := by_key.get((before.round + 1, before.player, before.group)))
        ]
        return self._estimates(self._hands.steps, steps)

    def _turns_by_group(self) -> list[float]:
        by_group = defaultdict(list)
        for throw in self._throws:
            by_group[throw.group].append((throw.round, throw.hand))
        # Towards the hand that wins is positive, in whichever order the hands were written.
        sign = -1 if self._hands.outcomes[1][0] == LOSS else 1
        turns = (turns_per_round(_counts(own, 3)) for own in by_group.values())
        return [sign * one for one in turns if one is not None]


def analyse(csv: str | os.PathLike[str], *, hands: int | Hands | None = None) -> Lesson:
    """Return what a room's CSV says: the mix, its course, the responses and the cycling.

    `csv` is a file or its text. With `hands`, the plots also show that game's equilibrium.

    >>> analyse("round,player,hand,opponent_hand\\n1,ada,paper,rock").time_course
    {1: {'rock': 0.0, 'paper': 1.0, 'scissors': 0.0}}
    """
    return Lesson(*read_throws(csv, hands), shows_equilibrium=hands is not None)


def _counts(cases: Iterable[tuple[Key, int]], kinds: int) -> dict[Key, list[int]]:
    counts: dict[Key, list[int]] = defaultdict(lambda: [0] * kinds)
    for key, kind in cases:
        counts[key][kind] += 1
    return dict(counts)


def _interval(values: Sequence[float]) -> tuple[float, float]:
    mean = statistics.fmean(values)
    half = student_t(len(values) - 1) * statistics.stdev(values) / math.sqrt(len(values))
    return mean - half, mean + half
