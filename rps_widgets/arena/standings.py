"""From matches to scores, with intervals that say how much of a score may be luck."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rps_widgets.arena.records import LETTERS
from rps_widgets.hands import LOSS, WIN, outcome

HANDS = {letter: (a, b) for a, row in enumerate(LETTERS) for b, letter in enumerate(row)}
SIGNS = str.maketrans(
    {letter: {WIN: "+", LOSS: "-"}.get(outcome(*pair), "=") for letter, pair in HANDS.items()}
)


class Standing(NamedTuple):
    """One row. A bot that forfeited, or has nobody left to play, has no rank and no score."""

    rank: int | None
    name: str
    score: float | None  # wins minus losses a match, averaged over the opponents
    low: float | None
    high: float | None
    forfeit: str


class Series(NamedTuple):
    """What one pair's matches say about its mean margin."""

    margin: float
    variance: float  # of that mean
    freedom: float  # degrees of freedom of that variance

    def reversed(self) -> "Series":
        return self._replace(margin=0.0 - self.margin)  # a plain minus would give -0.0


def series(matches: Sequence[str]) -> Series:
    signs = [match.translate(SIGNS) for match in matches]
    margins = [match.count("+") - match.count("-") for match in signs]
    repeats, mean = len(margins), sum(margins) / len(margins)
    if repeats > 1:
        spread = sum((margin - mean) ** 2 for margin in margins) / (repeats - 1)
        return Series(mean, spread / repeats, repeats - 1)
    # One match has no spread of its own, so its throws are taken as independent.
    throws = len(signs[0])
    return Series(mean, throws - signs[0].count("=") - mean**2 / throws, math.inf)


def student_t(freedom: float) -> float:
    """Return the factor for a 95% interval: a series in 1/freedom, right to 1% from 1 upward.

    >>> [round(student_t(freedom), 1) for freedom in (1, 2, 10, math.inf)]
    [12.7, 4.3, 2.2, 2.0]
    """
    summary = (1.96, 2.372, 2.823, 2.556, 1.59, 1.405)
    return sum(term / freedom**power for power, term in enumerate(summary))


def score_and_error(against: Sequence[Series]) -> tuple[float, float]:
    """Return the mean margin and half its 95% interval, by Welch and Satterthwaite's method."""
    score = math.fsum(one.margin for one in against) / len(against)
    variance = math.fsum(one.variance for one in against)
    # The two 2s correct for variances that are themselves estimates, from few matches.
    doubt = math.fsum(one.variance**2 / (one.freedom + 2) for one in against)
    freedom = variance**2 / doubt - 2 if doubt else math.inf
    return score, student_t(freedom) * math.sqrt(variance) / len(against)


def rank(table: Mapping[str, Mapping[str, Series]], forfeits: Mapping[str, str]) -> list[Standing]:
    """Return the best first, equal scores sharing a rank, and then those with no score."""
    scores = {name: score_and_error(list(row.values())) for name, row in table.items() if row}
    ranked: list[Standing] = []
    for place, name in enumerate(sorted(scores, key=lambda n: (-round(scores[n][0], 6), n)), 1):
        score, error = round(scores[name][0], 6), scores[name][1]
        shared = ranked[-1].rank if ranked and ranked[-1].score == score else place
        ranked.append(Standing(shared, name, score, score - error, score + error, ""))
    unranked = sorted(table.keys() - scores.keys())
    return ranked + [Standing(None, n, None, None, None, forfeits.get(n, "")) for n in unranked]
