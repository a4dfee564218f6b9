"""All the champion's predictors, side by side."""

from dataclasses import dataclass

import numpy as np

from rps_widgets.bots.champion.echoes import ECHOES, Echo, Echoes
from rps_widgets.bots.champion.leanings import Floats
from rps_widgets.bots.champion.prior import Prior, Recent
from rps_widgets.bots.champion.tallies import Tallies, Tally, tallies

THROWS_KEPT = 6  # enough to describe the situation of any context


def named(hands: int) -> list[Tally | Echo]:
    """Return the predictors in the order of their columns. One more follows: the prior's."""
    return [*tallies(hands), *ECHOES]


@dataclass(slots=True)
class Reading:
    """What the predictors make of one moment."""

    leanings: Floats  # by hand and predictor
    counts: Floats  # behind the tallies' leanings
    echo_lengths: list[int]
    recent: Recent
    throws: int


class Predictors:
    """Shows each throw to the tallies and the echoes, and gathers their leanings."""

    def __init__(self, hands: int, prior: Prior) -> None:
        self._tallies = Tallies(hands)
        self._echoes = Echoes(hands)
        self._prior = prior
        self._recent: Recent = ()
        self._throws = 0

    def read(self) -> Reading:
        people = self._prior.leaning(self._recent[-2:])
        leanings = np.concatenate((self._tallies.leanings(), self._echoes.leanings(), people), 1)
        return Reading(
            leanings, self._tallies.counts, self._echoes.lengths, self._recent, self._throws
        )

    def learn(self, own: int, other: int) -> None:
        self._tallies.learn(own, other)
        self._echoes.learn(own, other)
        self._recent = (*self._recent[1 - THROWS_KEPT :], (own, other))
        self._throws += 1
