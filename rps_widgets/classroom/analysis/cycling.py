"""The cycling frequency of Wang, Xu and Zhou (2014), Scientific Reports 4, 5830."""

import math
from collections.abc import Mapping, Sequence


def turns_per_round(counts: Mapping[int, Sequence[int]]) -> float | None:
    """Return how fast a group's mix circles the centre, given its counts of the hands by round.

    From the first hand to the second to the third is positive.

    >>> turns_per_round({1: [6, 0, 0], 2: [0, 6, 0], 3: [0, 0, 6]}) == 1 / 3
    True
    """
    followed = (number for number in counts if number + 1 in counts)
    angles = [_angle(counts[number], counts[number + 1]) for number in followed]
    return math.fsum(angles) / 360 / len(angles) if angles else None


def _angle(before: Sequence[int], after: Sequence[int]) -> float:
    """Return the signed angle in degrees, which is 0 for a half turn and to or from the centre."""
    # With the hands 120° apart, a mix lies at (x / 2, y * √3 / 2). Whole numbers keep 0 exact.
    (x1, y1), (x2, y2) = ((2 * a - b - c, b - c) for a, b, c in (before, after))
    cross, dot = x1 * y2 - x2 * y1, x1 * x2 + 3 * y1 * y2
    return round(math.degrees(math.atan2(math.sqrt(3) * cross, dot)), 12) if cross else 0
