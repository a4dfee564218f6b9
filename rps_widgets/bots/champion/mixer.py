"""Turns the leanings of all predictors into one forecast.

Each judge weighs the predictors and reaches a verdict. The verdicts are then averaged,
with most say for the judges that have been right most.
"""

from typing import NamedTuple

import numpy as np

from rps_widgets.bots.champion import judges
from rps_widgets.bots.champion.leanings import Floats, shifted

# The judges' order: the selectors, then the combiner, then the prior.
COMBINER, PRIOR = -2, -1

MEMORY = 0.995  # how much of a judge's score is kept from throw to throw
SHARPNESS = 0.25  # how strongly the best score is preferred to the next
HEAD_START = 10.0  # the prior's score before the first throw

# The forecast is trusted as far as recent ones came true. Before any have, it is as if
# `FIRST_CLAIMS` had been made, and the share `FIRST_TRUST` of them had.
TRUST_MEMORY = 0.98
FIRST_CLAIMS = 15.0
FIRST_TRUST = 0.2
LEAST_TRUST = 0.01
LEAST_CHANCE = 0.01


class Mix(NamedTuple):
    """One forecast, with all that went into it."""

    leanings: Floats  # by hand and predictor
    weights: Floats  # by judge, shift and predictor
    verdicts: Floats  # by judge and hand
    sizes: Floats  # of the verdicts
    says: Floats  # the factor by which each verdict enters `leaning`
    leaning: list[float]
    trust: float

    def forecast(self) -> tuple[float, ...]:
        """Return the chance of each of the opponent's hands."""
        even = 1 / len(self.leaning)
        chances = [max(even + self.trust * value, LEAST_CHANCE) for value in self.leaning]
        return tuple(chance / sum(chances) for chance in chances)

    def contributions(self) -> Floats:
        """Split `leaning` into what each predictor added to it, by hand and predictor."""
        weights = np.tensordot(self.says, self.weights, axes=1)
        parts = [np.roll(self.leanings, shift, axis=0) * row for shift, row in enumerate(weights)]
        contributions: Floats = np.sum(parts, axis=0)
        return contributions


class Mixer:
    """Holds the judges and their scores."""

    def __init__(self, prior_weights: Floats) -> None:
        """Start from the prior's weights, by shift and predictor."""
        hands, predictors = prior_weights.shape
        self._selectors = judges.Selectors(hands, predictors)
        self._combiner = judges.Combiner(hands, predictors)
        self._prior_weights = prior_weights[np.newaxis]
        self._scores = np.zeros(len(judges.MEMORIES) + 2, np.float32)
        self._scores[PRIOR] = HEAD_START * SHARPNESS if prior_weights.any() else 0
        self._hits = self._claims = 0.0
        # Adds up what was said for each (shift, hand) under the hand it is shifted to.
        self._unshift = np.eye(hands, dtype=np.float32)[shifted(hands).ravel()]
        self._sum = np.ones(hands, np.float32)

    def mix(self, leanings: Floats) -> Mix:
        """Forecast the opponent's next hand from leanings by hand and predictor."""
        weights = np.concatenate(
            (self._selectors.weights(), self._combiner.weights()[np.newaxis], self._prior_weights)
        )
        said = weights.reshape(-1, leanings.shape[1]).dot(leanings.T)
        verdicts = said.reshape(len(weights), -1).dot(self._unshift)
        # Only a verdict's direction counts, since the judges speak on different scales.
        sizes = np.sqrt((verdicts * verdicts).dot(self._sum) + 1e-20)
        shares = np.exp(self._scores - max(self._scores.tolist()))
        says = shares / (sizes * sum(shares.tolist()))
        trust = (self._hits + FIRST_TRUST * FIRST_CLAIMS) / (self._claims + FIRST_CLAIMS)
        leaning = says.dot(verdicts).tolist()
        return Mix(leanings, weights, verdicts, sizes, says, leaning, max(trust, LEAST_TRUST))

    def learn(self, mix: Mix, other: int) -> None:
        """Score the forecast against the hand that the opponent threw."""
        self._selectors.learn(mix.leanings, other)
        self._combiner.learn(mix.leanings, other, mix.verdicts[COMBINER].tolist())
        self._scores = self._scores * MEMORY + mix.verdicts[:, other] / mix.sizes * SHARPNESS
        self._hits = self._hits * TRUST_MEMORY + mix.leaning[other]
        self._claims = self._claims * TRUST_MEMORY + sum([value * value for value in mix.leaning])
