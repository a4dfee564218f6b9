"""A predictor that looks far back: does the opponent's hand follow from one of long ago?

It finds a long loop, or an answer to a hand of many throws before, even if slips break every
match that an echo would need.
"""

from typing import NamedTuple

import numpy as np

from rps_widgets.bots.champion.leanings import Floats, shifted

MAX_LAG = 128  # the longest lag, in throws
REVIEW = 16  # throws between two counts
SETTLED = 256  # after this many throws the counts move slowly, and are read less often
LATE_REVIEW = 4 * REVIEW
BEYOND_LUCK = 3.3  # standard deviations; among so many lags, some reach 3 by luck
MAX_LAGS = 12
SOURCES = 2 * MAX_LAG  # the earlier hands of both sides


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
        self._hands, self._throws = hands, 0
        # The own and the other hand of each throw, latest first. Before the game they are blanks.
        self._past = bytes([hands]) * (SOURCES + 2 * REVIEW)
        # By new hand, old hand and step: 1 for the step between them, and for a blank nothing.
        self._steps = np.zeros((hands, hands + 1, hands), np.float32)
        self._steps[:, :hands] = np.equal.outer(range(hands), shifted(hands))
        self._counts = np.zeros((SOURCES, hands), np.float32)  # by source and step
        self._votes: list[tuple[int, int, float]] = []  # source, step and weight
        self._mean_vote, self._no_idea = 0.0, np.zeros((hands, 1), np.float32)
        self.significant = []

    def leaning(self) -> Floats:
        """Return, as one column, the vote of the significant lags."""
        if not self._votes:
            return self._no_idea
        hands, past = self._hands, self._past
        votes = [-self._mean_vote] * hands
        for source, step, weight in self._votes:
            votes[(past[source] + step) % hands] += weight
        return np.array(votes, np.float32)[:, np.newaxis]

    def learn(self, own: int, other: int) -> None:
        self._past = bytes((own, other)) + self._past[:-2]
        self._throws += 1
        if self._throws % REVIEW == 0:
            self._count()
            if self._throws < SETTLED or self._throws % LATE_REVIEW == 0:
                self._review()

    def _count(self) -> None:
        """Compare each of the opponent's new hands with all that came before it."""
        steps = self._steps.take(np.frombuffer(self._past, np.uint8), 1)
        for new in range(1, 2 * REVIEW, 2):
            self._counts += steps[self._past[new], new + 1 : new + 1 + SOURCES]

    def _review(self) -> None:
        hands, counts = self._hands, self._counts
        totals = counts.dot(np.ones((hands, hands), np.float32))
        excess = (counts * hands - totals) / np.sqrt((totals + 1) * (hands - 1)) - BEYOND_LUCK
        found = np.flatnonzero(excess > 0)
        best = found[np.argsort(-excess.take(found), kind="stable")[:MAX_LAGS]]
        weights = (excess.take(best) ** 2).tolist()
        whole = sum(weights) + 1
        self._votes, self.significant, self._mean_vote = [], [], sum(weights) / whole / hands
        for cell, weight in zip(best.tolist(), weights, strict=True):
            source, step = divmod(cell, hands)
            hits, total = int(counts.item(cell)), int(totals.item(cell))
            self._votes.append((source, step, weight / whole))
            self.significant.append(Lag(source // 2 + 1, source % 2, step, hits, total))
