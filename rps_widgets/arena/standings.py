"""From matches to scores, with intervals that say how much of a score may be luck."""

import math
import random
import statistics
import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from rps_widgets.arena.lockstep import LETTERS
from rps_widgets.hands import LOSS, WIN, outcome

HANDS = {letter: (a, b) for a, row in enumerate(LETTERS) for b, letter in enumerate(row)}
SIGNS = str.maketrans(
    {letter: {WIN: "+", LOSS: "-"}.get(outcome(*pair), "=") for letter, pair in HANDS.items()}
)
LEAST_MATCHES_FOR_PATTERNS = 10


class Standing(NamedTuple):
    """One row. A bot that forfeited, or has nobody left to play, has no rank and no score."""

    rank: int | None
    name: str
    score: float | None  # wins minus losses a match, averaged over the opponents
    low: float | None  # these two are None also where the matches are too few for an interval
    high: float | None
    forfeit: str


class Series(NamedTuple):
    """The matches of one pair."""

    margins: tuple[int, ...]
    used_chance: bool
    freak: int  # the margin of a match that is rare, and so may not have been seen; or 0

    @property
    def margin(self) -> float:
        return sum(self.margins) / len(self.margins)

    def reversed(self) -> "Series":
        return self._replace(margins=tuple(-margin for margin in self.margins))


def series(matches: Sequence[str], used_chance: bool) -> Series:
    signs = [match.translate(SIGNS) for match in matches]
    margins = tuple(match.count("+") - match.count("-") for match in signs)
    used_chance = used_chance or len(set(matches)) > 1
    # Two bots that mostly follow patterns can lock into a cycle that one of them always wins.
    may_lock = used_chance and any(map(follows_patterns, matches))
    return Series(margins, used_chance, len(matches[0]) if may_lock else 0)


def follows_patterns(match: str) -> bool:
    """Return whether a match compresses better than it could if either bot threw at random."""
    return len(zlib.compress(match.encode())) < 0.9 * _compressed_size_of_luck(len(match))


@cache
def _compressed_size_of_luck(throws: int) -> int:
    return len(zlib.compress(bytes(random.Random(0).choices(b"abc", k=throws))))


def student_t(freedom: float) -> float:
    """Return the factor for a 95% interval: a series in 1/freedom, right to 1% from 1 upward.

    >>> [round(student_t(freedom), 1) for freedom in (1, 2, 10, math.inf)]
    [12.7, 4.3, 2.2, 2.0]
    """
    terms = (1.96, 2.372, 2.823, 2.556, 1.59, 1.405)
    return sum(term / freedom**power for power, term in enumerate(terms))


def score_and_error(against: Sequence[Series]) -> tuple[float, float | None]:
    """Return the mean margin, and half its 95% interval if there are enough matches for one."""
    # Each repeat is a whole tournament, so its scores are independent, whoever the opponents are.
    by_repeat = zip(*(one.margins for one in against), strict=True)
    scores = [sum(margins) / len(against) for margins in by_repeat]
    score, repeats = statistics.fmean(scores), len(scores)
    matches, freak = repeats * len(against), max(one.freak for one in against)
    if not any(one.used_chance for one in against):
        return score, 0.0
    if repeats == 1 or (freak and matches < LEAST_MATCHES_FOR_PATTERNS):
        return score, None
    spread = student_t(repeats - 1) * statistics.stdev(scores) / math.sqrt(repeats)
    return score, (spread + freak / matches) or None  # luck alone may give a few equal scores


def rank(table: Mapping[str, Mapping[str, Series]], forfeits: Mapping[str, str]) -> list[Standing]:
    """Return the best first, equal scores sharing a rank, and then those with no score."""
    scores = {name: score_and_error(list(row.values())) for name, row in table.items() if row}
    ranked: list[Standing] = []
    for place, name in enumerate(sorted(scores, key=lambda n: (-round(scores[n][0], 6), n)), 1):
        score, error = round(scores[name][0], 6), scores[name][1]
        shared = ranked[-1].rank if ranked and ranked[-1].score == score else place
        low, high = (None, None) if error is None else (score - error, score + error)
        ranked.append(Standing(shared, name, score, low, high, ""))
    unranked = sorted(table.keys() - scores.keys())
    return ranked + [Standing(None, n, None, None, None, forfeits.get(n, "")) for n in unranked]
