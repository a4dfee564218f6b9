"""From matches to scores, with intervals that say how much of a score may be luck."""

import math
import statistics
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rps_widgets.runner.series import Series, student_t

MIN_MATCHES_FOR_PATTERNS = 10


class Standing(NamedTuple):
    """One row. A bot that forfeited, or has nobody left to play, has no rank and no score."""

    rank: int | None
    name: str
    score: float | None  # wins minus losses per match, averaged over the opponents
    low: float | None  # these two are None also where the matches are too few for an interval
    high: float | None
    forfeit: str


def score_and_error(against: Sequence[Series]) -> tuple[float, float | None]:
    """Return the mean margin, and half its 95% interval if there are enough matches for one."""
    # Each repeat is a whole tournament, so its scores are independent, whoever the opponents are.
    by_repeat = zip(*(series.margins for series in against), strict=True)
    scores = [sum(margins) / len(against) for margins in by_repeat]
    score, repeats = statistics.fmean(scores), len(scores)
    matches, outlier = repeats * len(against), max(series.outlier for series in against)
    if not any(series.used_chance for series in against):
        return score, 0.0
    if repeats == 1 or (outlier and matches < MIN_MATCHES_FOR_PATTERNS):
        return score, None
    spread = student_t(repeats - 1) * statistics.stdev(scores) / math.sqrt(repeats)
    return score, (spread + outlier / matches) or None  # luck alone may give a few equal scores


def rank(table: Mapping[str, Mapping[str, Series]], forfeits: Mapping[str, str]) -> list[Standing]:
    """Return the best first, equal scores sharing a rank, and then those with no score."""
    scores = {name: score_and_error(list(row.values())) for name, row in table.items() if row}
    ranked: list[Standing] = []
    for place, name in enumerate(
        sorted(scores, key=lambda name: (-round(scores[name][0], 6), name)), 1
    ):
        score, error = round(scores[name][0], 6), scores[name][1]
        shared = ranked[-1].rank if ranked and ranked[-1].score == score else place
        low, high = (None, None) if error is None else (score - error, score + error)
        ranked.append(Standing(shared, name, score, low, high, ""))
    unranked = sorted(table.keys() - scores.keys())
    return ranked + [
        Standing(None, name, None, None, None, forfeits.get(name, "")) for name in unranked
    ]
