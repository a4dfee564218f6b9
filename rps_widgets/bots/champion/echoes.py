"""Predictors that remember: when did the last few throws happen before, and what came next?

This is the history matching of Dan Egnor's Iocaine Powder. Sets of earlier throws are
kept as the bits of an integer, bit `k` standing for "`k` throws before the last", so
that one `&` compares the present with the whole past.
"""

from collections import deque
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from rps_widgets.bots.champion.leanings import SIDES, Floats, certainties

WINDOW = 1000  # throws remembered
MAX_MATCH_LENGTH = 20  # a longer match says no more than one this long
WHOLE_WINDOW = (1 << WINDOW) - 1
STRENGTH = 0.75  # an echo is one sighting, and leans about as far as a tally of one
NO_IDEA = -1  # stands for a hand when nothing matched

STREAMS = ("own", "other", "both")


class Echo(NamedTuple):
    """Names one predictor: whose hands must match, and whose hand it recalls."""

    stream: str
    side: str

    @property
    def name(self) -> str:
        return f"{self.side} hand, after the echo of {self.stream}"


ECHOES = [Echo(*parts) for parts in product(STREAMS, SIDES)]


class Echoes:
    """Finds the latest of the longest matches of the own hands, the other's, and both together."""

    lengths: list[int]
    """How many throws matched, by stream. `learn` makes a new list, so it is safe to keep."""

    def __init__(self, hands: int) -> None:
        self._throws: deque[tuple[int, int]] = deque(maxlen=WINDOW)  # latest first
        self._own_threw = [0] * hands
        self._other_threw = [0] * hands
        # By stream: the throws where a match of length 1 ends, of length 2, and so on.
        self._matches: list[list[int]] = [[] for _ in STREAMS]
        self.lengths = [0] * len(STREAMS)
        self._hands = hands

    def recalled(self) -> tuple[int, ...]:
        """Return the hand that each predictor in `ECHOES` recalls."""
        recalled: tuple[int, ...] = ()
        for matches in self._matches:
            if matches:
                ends = matches[-1]
                latest = (ends & -ends).bit_length() - 1  # the lowest bit that is set
                recalled += self._throws[latest - 1]
            else:
                recalled += (NO_IDEA, NO_IDEA)
        return recalled

    def leanings(self, recalled: tuple[int, ...]) -> Floats:
        return _leanings(self._hands, recalled)

    def learn(self, own: int, other: int) -> None:
        self._throws.appendleft((own, other))
        own_threw, other_threw = self._own_threw, self._other_threw
        for hand in range(self._hands):
            own_threw[hand] = own_threw[hand] << 1 & WHOLE_WINDOW
            other_threw[hand] = other_threw[hand] << 1 & WHOLE_WINDOW
        same_own, same_other = own_threw[own], other_threw[other]
        own_threw[own] |= 1
        other_threw[other] |= 1
        of_own, of_other, of_both = self._matches
        of_own = _extend(of_own, same_own)
        of_other = _extend(of_other, same_other)
        of_both = _extend(of_both, same_own & same_other)
        self._matches = [of_own, of_other, of_both]
        self.lengths = [len(of_own), len(of_other), len(of_both)]


@lru_cache(maxsize=1000)  # enough for all that three hands can recall
def _leanings(hands: int, recalled: tuple[int, ...]) -> Floats:
    """Return a column for each hand recalled."""
    return _columns(hands).take(recalled, axis=1)


@cache
def _columns(hands: int) -> Floats:
    """Return the leaning towards each hand, and last the zeros for `NO_IDEA`."""
    return np.pad(STRENGTH * certainties(hands), ((0, 0), (0, 1)))


def _extend(matches: list[int], same: int) -> list[int]:
    """Lengthen by one the matches that go on with the same hand, and drop the others."""
    if not same:
        return []
    longer = [same]
    for ends in matches[: MAX_MATCH_LENGTH - 1]:
        ends &= same
        if not ends:
            break
        longer.append(ends)
    return longer
