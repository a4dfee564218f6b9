"""Predictors that remember: when did the last few throws happen before, and what came next?

This is the history matching of Dan Egnor's Iocaine Powder. Sets of earlier throws are
kept as the bits of an integer, bit `k` standing for "`k` throws before the last", so
that one `&` compares the present with the whole past.
"""

from collections import deque
from itertools import product
from typing import NamedTuple

import numpy as np

from rps_widgets.bots.champion.leanings import Floats, certainties

WINDOW = 1000  # throws remembered
LONGEST = 20  # a longer match says no more than one this long
WHOLE_WINDOW = (1 << WINDOW) - 1
STRENGTH = 0.75  # an echo is one sighting, and leans about as far as a tally of one

STREAMS = ("own", "other", "both")


class Echo(NamedTuple):
    """Names one predictor: whose hands must match, which match counts, whose hand it recalls."""

    stream: str
    occasion: str
    side: str

    @property
    def name(self) -> str:
        return f"{self.side} hand, after the {self.occasion} echo of {self.stream}"


ECHOES = [Echo(*parts) for parts in product(STREAMS, ("latest", "earliest"), ("own", "other"))]


class Echoes:
    """Finds the longest earlier match of the own hands, the other's, and both together."""

    lengths: list[int]
    """How many throws matched, by stream. Replaced, never changed."""

    def __init__(self, hands: int) -> None:
        self._throws: deque[tuple[int, int]] = deque(maxlen=WINDOW)  # latest first
        self._own_threw = [0] * hands
        self._other_threw = [0] * hands
        # By stream: the throws where a match of length 1 ends, of length 2, and so on.
        self._matches: list[list[int]] = [[] for _ in STREAMS]
        self.lengths = [0] * len(STREAMS)
        # One column for each hand recalled, and then one of zeros for "no idea".
        self._no_idea = [hands] * (len(ECHOES) // len(STREAMS))
        self._leanings = np.pad(STRENGTH * certainties(hands), ((0, 0), (0, 1)))

    def leanings(self) -> Floats:
        """Return the leanings of the predictors in `ECHOES`."""
        recalled: list[int] = []
        for matches in self._matches:
            if matches:
                ends = matches[-1]
                latest, earliest = (ends & -ends).bit_length() - 1, ends.bit_length() - 1
                recalled += self._throws[latest - 1] + self._throws[earliest - 1]
            else:
                recalled += self._no_idea
        return self._leanings.take(recalled, axis=1)

    def learn(self, own: int, other: int) -> None:
        self._throws.appendleft((own, other))
        self._own_threw = [throws << 1 & WHOLE_WINDOW for throws in self._own_threw]
        self._other_threw = [throws << 1 & WHOLE_WINDOW for throws in self._other_threw]
        same_own, same_other = self._own_threw[own], self._other_threw[other]
        self._own_threw[own] |= 1
        self._other_threw[other] |= 1
        of_own, of_other, of_both = self._matches
        of_own = _extend(of_own, same_own)
        of_other = _extend(of_other, same_other)
        of_both = _extend(of_both, same_own & same_other)
        self._matches = [of_own, of_other, of_both]
        self.lengths = [len(of_own), len(of_other), len(of_both)]


def _extend(matches: list[int], same: int) -> list[int]:
    """Lengthen by one the matches that go on with the same hand, and drop the others."""
    if not same:
        return []
    longer = [same]
    for ends in matches[: LONGEST - 1]:
        ends &= same
        if not ends:
            break
        longer.append(ends)
    return longer
