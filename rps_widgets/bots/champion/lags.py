"""A predictor that looks far back: does the opponent's hand follow from one of long ago?

It finds a long loop, or an answer to a hand of many throws before, even if slips break every
match that an echo would need.
"""

from collections import deque
from itertools import chain
from typing import NamedTuple

import numpy as np

from rps_widgets.bots.champion.leanings import Floats

MAX_LAG = 128  # the longest lag, in throws
REVIEW = 16  # throws between two counts
BEYOND_LUCK = 3.3  # standard deviations; among so many lags, some reach 3 by luck
MAX_LAGS = 12
SIDES = ("own", "other")

# For each new throw, the places in the past of the throws before it.
_EARLIER = np.add.outer(range(REVIEW), range(1, MAX_LAG + 1))


class Lag(NamedTuple):
    """On `hits` throws of `total`, the opponent's hand was `step` on from a side's earlier one."""

    back: int
    side: int
    step: int
    hits: int
    total: int


class Lags:
    significant: list[Lag]
    """The lags that luck would not explain, the strongest first. A review makes a new list."""

    def __init__(self, hands: int) -> None:
        self._hands = hands
        self._throws = 0
        self._past: deque[tuple[int, int]] = deque(maxlen=MAX_LAG + REVIEW)  # latest first
        self._counts = np.zeros(
            (MAX_LAG * len(SIDES), hands), np.float32
        )  # by lag and side, and step
        self._weights: list[float] = []
        self.significant = []

    def leaning(self) -> Floats:
        """Return, as one column, the vote of the significant lags."""
        votes = [-sum(self._weights) / self._hands] * self._hands
        for lag, weight in zip(self.significant, self._weights, strict=True):
            votes[self.hand_for(lag)] += weight
        return np.array(votes, np.float32, ndmin=2).T

    def hand_for(self, lag: Lag) -> int:
        return (self._past[lag.back - 1][lag.side] + lag.step) % self._hands

    def learn(self, own: int, other: int) -> None:
        self._past.appendleft((own, other))
        self._throws += 1
        if self._throws % REVIEW == 0:
            self._count()
            self._review()

    def _count(self) -> None:
        """Compare each of the opponent's new hands with all that came before it."""
        hands = self._hands
        # By throw, side and hand: 1 if it was thrown. Throws before the game stay all zeros.
        thrown = np.zeros((MAX_LAG + REVIEW, len(SIDES), hands), np.float32)
        sides = np.fromiter(chain.from_iterable(self._past), np.intp)
        thrown.reshape(-1, hands)[np.arange(len(sides)), sides] = 1
        before = thrown.take(_EARLIER, 0).reshape(REVIEW, -1)
        # By the new hand, the lag and side, and the old hand.
        pairs = thrown[:REVIEW, 1].T.dot(before).reshape(hands, -1, hands)
        for hand, counts in enumerate(pairs):
            self._counts += counts.take((hand - np.arange(hands)) % hands, 1)

    def _review(self) -> None:
        hands, totals = self._hands, self._counts.sum(1, keepdims=True)
        excess = (self._counts * hands - totals) / np.sqrt((totals + 1) * (hands - 1)) - BEYOND_LUCK
        found = np.argwhere(excess > 0).tolist()
        best = sorted(found, key=lambda cell: -excess[*cell])[:MAX_LAGS]
        self.significant = [
            Lag(row // 2 + 1, row % 2, step, int(self._counts[row, step]), int(totals[row, 0]))
            for row, step in best
        ]
        weights = [float(excess[*cell]) ** 2 for cell in best]
        self._weights = [weight / (sum(weights) + 1) for weight in weights]
