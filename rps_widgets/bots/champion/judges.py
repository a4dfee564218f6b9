"""The mixer's first layer: ways to decide which predictors to believe.

A judge gives a weight to every predictor under every *shift*. Shift 0 takes a leaning
as it stands, shift 1 moves it one hand on ("they will beat that"), and so on round the
circle. That covers all the second-guessing there is, however deep the opponent thinks.
"""

import math

import numpy as np

from rps_widgets.bots.champion.leanings import Floats, shifted

# How much of a predictor's record is kept from throw to throw: one judge for each.
MEMORIES = (0.6, 0.85, 0.95, 0.99, 1.0)
SHARPNESS = 0.75  # how strongly the best record is preferred to the next
CAUTION = 1.5  # a short record counts as if it held this much idle guessing as well
NEGLIGIBLE = -30.0  # the log of a weight; smaller ones only slow the arithmetic down

LEARNING_RATE = 0.00021


class Selectors:
    """Judges that back the few predictors whose record is least likely to be luck."""

    def __init__(self, hands: int, predictors: int) -> None:
        shape = len(MEMORIES), hands, predictors
        self._hits = np.zeros(shape, np.float32)  # by judge, shift and predictor
        self._claims = np.zeros((len(MEMORIES), predictors), np.float32)  # variance under luck
        self._keep_hits = np.array(MEMORIES, np.float32).repeat(hands * predictors).reshape(shape)
        self._keep_claims = self._keep_hits[:, 0] ** 2
        # [hand, shift] is the hand that this shift turns into `hand`.
        self._sources = shifted(hands)[:, -np.arange(hands)]
        self._sum = np.ones(hands, np.float32)
        self._sharpness = SHARPNESS * (hands - 1)

    def weights(self) -> Floats:
        """Return weights by judge, shift and predictor."""
        spread = self._claims + CAUTION
        # A chi-squared statistic; scaled, it is the log of the odds against luck.
        evidence = self._sum @ (self._hits * self._hits) / spread
        evidence -= np.maximum.reduce(evidence, axis=1, keepdims=True)
        belief = np.exp(np.maximum(evidence * self._sharpness, NEGLIGIBLE))
        weights: Floats = self._hits * (belief / spread)[:, np.newaxis]
        return weights

    def learn(self, leanings: Floats, other: int) -> None:
        self._hits *= self._keep_hits
        self._hits += leanings.take(self._sources[other], axis=0)
        self._claims *= self._keep_claims
        self._claims += self._sum.dot(leanings * leanings)


class Combiner:
    """A judge that learns from its own errors, so its predictors make up for each other.

    It is logistic regression by gradient descent, except that a weight grows with the
    square of its summed gradient. That keeps the many useless predictors near zero.
    """

    def __init__(self, hands: int, predictors: int) -> None:
        self._gradients = np.zeros((hands, predictors), np.float32)
        self._shifted = shifted(hands)
        self._sum = np.full((hands, hands), LEARNING_RATE**2, np.float32)

    def weights(self) -> Floats:
        """Return weights by shift and predictor."""
        gradients = self._gradients
        weights: Floats = gradients * np.sqrt(self._sum.dot(gradients * gradients))
        return weights

    def learn(self, leanings: Floats, other: int, verdict: list[float]) -> None:
        """Learn from the hand thrown, given the leaning that the weights had led to."""
        top = max(verdict)
        odds = [math.exp(value - top) for value in verdict]
        total = sum(odds)
        errors = [-value / total for value in odds]
        errors[other] += 1
        self._gradients += np.array(errors, np.float32).take(self._shifted).dot(leanings)
