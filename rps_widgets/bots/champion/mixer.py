"""Turns the leanings of all predictors into one forecast.

Each judge weighs the predictors and reaches a verdict. The verdicts are then averaged,
with most say for the judges that have been right most.
"""

import math
from operator import mul, truediv
from typing import NamedTuple

import numpy as np

from rps_widgets.bots.champion import judges
from rps_widgets.bots.champion.leanings import Floats, shifted

# The judges' order: the selectors, then the combiner, then the prior.
COMBINER, PRIOR = -2, -1

MEMORY = 0.998  # how much of a judge's score is kept from throw to throw
SHARPNESS = 0.32  # how strongly the best score is preferred to the next
HEAD_START = 10.0  # the prior's score before the first throw

# The forecast is trusted as far as recent ones came true. Before any have, it is as if
# `FIRST_CLAIMS` had been made, and the share `FIRST_TRUST` of them had.
TRUST_MEMORY = 0.98
FIRST_CLAIMS = 12.0
FIRST_TRUST = 0.2
LEAST_TRUST = 0.01
LEAST_CHANCE = 0.01

SILENCE = 1e-9  # keeps a verdict of all zeros from being divided by zero


class Mix(NamedTuple):
    """One forecast, with all that went into it."""

    leanings: Floats  # by hand and predictor
    weights: Floats  # a row for each judge and shift, a column for each predictor
    verdicts: list[list[float]]  # by judge and hand
    sizes: list[float]  # of the verdicts
    shares: list[float]  # each judge's say; they sum to 1
    leaning: list[float]
    trust: float

    def forecast(self) -> tuple[float, ...]:
        """Return the chance of each of the opponent's hands."""
        even = 1 / len(self.leaning)
        chances = [max(even + self.trust * value, LEAST_CHANCE) for value in self.leaning]
        return tuple(chance / sum(chances) for chance in chances)

    def contributions(self) -> Floats:
        """Split each judge's say among the predictors, and sum up by hand and predictor."""
        hands = len(self.leaning)
        moved = [np.roll(self.leanings, shift, axis=0) for shift in range(hands)]
        weights = self.weights.reshape(len(self.shares), hands, -1)
        parts = np.einsum("jsp,shp->jhp", weights, moved)  # judge, shift, hand, predictor
        sizes = np.linalg.norm(parts.sum(axis=2), axis=1) + SILENCE
        contributions: Floats = np.tensordot(self.shares / sizes, parts, axes=1)
        return contributions


class Mixer:
    """Holds the judges and their scores."""

    def __init__(self, prior_weights: Floats) -> None:
        """Start from the prior's weights, by shift and predictor."""
        hands, predictors = prior_weights.shape
        self._selectors = judges.Selectors(hands, predictors)
        self._combiner = judges.Combiner(hands, predictors)
        self._prior_weights = prior_weights
        self._scores = [0.0] * (len(judges.MEMORIES) + 2)
        self._scores[PRIOR] = HEAD_START if prior_weights.any() else 0.0
        self._hits, self._claims = FIRST_TRUST * FIRST_CLAIMS, FIRST_CLAIMS
        # Adds up what was said for each (shift, hand) under the hand it is shifted to.
        self._gather = np.eye(hands, dtype=np.float32)[shifted(hands).ravel()]

    def mix(self, leanings: Floats) -> Mix:
        """Forecast the opponent's next hand from leanings by hand and predictor."""
        weights = np.concatenate(
            (self._selectors.weights(), self._combiner.weights(), self._prior_weights)
        )
        said = weights.dot(leanings.T).reshape(len(self._scores), -1)
        verdicts = said.dot(self._gather).tolist()
        verdicts[COMBINER] = self._combiner.verdict(verdicts[COMBINER])
        # Only a verdict's direction counts, since the judges speak on different scales.
        sizes = [math.hypot(*verdict) + SILENCE for verdict in verdicts]
        shares = self._shares()
        factors = list(map(truediv, shares, sizes))
        leaning = [sum(map(mul, factors, values)) for values in zip(*verdicts, strict=True)]
        trust = max(self._hits / (self._claims + SILENCE), LEAST_TRUST)
        return Mix(leanings, weights, verdicts, sizes, shares, leaning, trust)

    def learn(self, mix: Mix, other: int) -> None:
        """Score the forecast against the hand that the opponent threw."""
        self._selectors.learn(mix.leanings, other)
        self._combiner.learn(mix.leanings, other, mix.verdicts[COMBINER])
        self._scores = [
            score * MEMORY + verdict[other] / size
            for score, verdict, size in zip(self._scores, mix.verdicts, mix.sizes, strict=True)
        ]
        self._hits = self._hits * TRUST_MEMORY + mix.leaning[other]
        self._claims = self._claims * TRUST_MEMORY + math.hypot(*mix.leaning) ** 2

    def _shares(self) -> list[float]:
        top = max(self._scores)
        odds = [math.exp((score - top) * SHARPNESS) for score in self._scores]
        total = sum(odds)
        return [value / total for value in odds]
