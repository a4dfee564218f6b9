"""The matches of one pair, with what the arena and grading need for an interval."""

import random
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from rps_widgets.hands import MAX_PAY, Hands, Payoffs


class Series(NamedTuple):
    """The matches of one pair."""

    margins: tuple[int, ...]
    used_chance: bool
    outlier: int  # the margin of a rare match that the sample may have missed, or 0

    @property
    def margin(self) -> float:
        return sum(self.margins) / len(self.margins)

    def reversed(self) -> "Series":
        return self._replace(margins=tuple(-margin for margin in self.margins))


def series(matches: Sequence[bytes], used_chance: bool, hands: Hands) -> Series:
    table = _gains_as_bytes(hands.gains)
    margins = tuple(sum(match.translate(table)) - MAX_PAY * len(match) for match in matches)
    used_chance = used_chance or len(set(matches)) > 1
    # Two bots that mostly follow patterns can lock into a cycle that one of them always wins.
    may_lock = used_chance and any(map(follows_patterns, matches))
    return Series(margins, used_chance, len(matches[0]) * max(hands.pays) if may_lock else 0)


@lru_cache(maxsize=8)
def _gains_as_bytes(gains: Payoffs) -> bytes:
    """Return each throw's gain plus `MAX_PAY`, which makes it fit in a byte."""
    rows = (bytes(gain + MAX_PAY for gain in row).ljust(16) for row in gains)
    return b"".join(rows).ljust(256)


def follows_patterns(match: bytes) -> bool:
    """Return whether a match compresses better than it could if either bot threw at random."""
    return len(zlib.compress(match)) < 0.9 * _compressed_size_of_luck(len(match))


@cache
def _compressed_size_of_luck(throws: int) -> int:
    return len(zlib.compress(bytes(random.Random(0).choices(b"abc", k=throws))))


def student_t(freedom: float) -> float:
    """Return the factor for a 95% interval: a series in 1/freedom, right to 1% from 1 upward.

    >>> [round(student_t(freedom), 1) for freedom in (1, 2, 10, float('inf'))]
    [12.7, 4.3, 2.2, 2.0]
    """
    terms = (1.96, 2.372, 2.823, 2.556, 1.59, 1.405)
    return sum(term / freedom**power for power, term in enumerate(terms))
