"""The mixer's first layer: ways to decide which predictors to believe.

A judge gives a weight to every predictor under every *shift*. Shift 0 takes a leaning
as it stands, shift 1 moves it one hand on ("they will beat that"), and so on round the
circle. That covers all the second-guessing there is, however deep the opponent thinks.
"""

import math

import numpy as np

from rps_widgets.bots.champion.leanings import Floats, certainties, shifted

# How much of a predictor's record is kept from throw to throw: one judge for each.
MEMORIES = (0.78, 0.94, 0.99, 0.998)
SHARPNESS = 0.8  # how strongly the best record is preferred to the next
CAUTION = 1.3  # a short record counts as if it held this much idle guessing as well
NEGLIGIBLE = -30.0  # the log of a weight; smaller ones only slow the arithmetic down

LEARNING_RATE = 0.00036


class Selectors:
    """Judges that back the few predictors whose record is least likely to be luck.

    They work as one stack, with a row for each judge and shift. Constants are spelt out to
    full size and sums are matrix products, because on arrays this small NumPy takes longer
    to broadcast than to calculate.
    """

    def __init__(self, hands: int, predictors: int) -> None:
        self._hands = hands
        judges = len(MEMORIES)
        keep = np.outer(MEMORIES, np.ones(predictors)).astype(np.float32)
        # How far each shifted leaning pointed at the hands that came.
        self._hits = np.zeros((judges * hands, predictors), np.float32)
        self._keep_hits = keep.repeat(hands, axis=0)
        # How widely luck alone would scatter those hits, by judge and predictor.
        self._scatter = np.zeros_like(keep)
        self._keep_scatter = keep * keep
        self._caution = np.full_like(keep, CAUTION)
        self._negligible = np.full_like(keep, NEGLIGIBLE)
        # For each hand and row, the hand that the row's shift turns into it.
        self._sources = np.tile(shifted(hands)[:, -np.arange(hands)], judges)
        self._sum_hands = np.ones((judges, hands), np.float32)
        sum_shifts = np.eye(judges, dtype=np.float32).repeat(hands, axis=1)
        self._sum_shifts = sum_shifts * (SHARPNESS * (hands - 1))

    def weights(self) -> Floats:
        """Return weights by row and predictor."""
        scatter = self._scatter + self._caution
        # A chi-squared statistic, scaled to be the log of the odds against luck.
        evidence = self._sum_shifts.dot(self._hits * self._hits) / scatter
        evidence -= np.maximum.reduce(evidence, axis=1, keepdims=True)
        belief = np.exp(np.maximum(evidence, self._negligible))
        weights: Floats = self._hits * (belief / scatter).repeat(self._hands, axis=0)
        return weights

    def learn(self, leanings: Floats, other: int) -> None:
        self._hits *= self._keep_hits
        self._hits += leanings.take(self._sources[other], axis=0)
        self._scatter *= self._keep_scatter
        self._scatter += self._sum_hands.dot(leanings * leanings)


class Combiner:
    """A judge that learns from its own errors, so its predictors make up for each other.

    It is logistic regression by gradient descent, except that a weight grows with the
    square of its summed gradient. That keeps the many useless predictors near zero.
    """

    def __init__(self, hands: int, predictors: int) -> None:
        self._gradients = np.zeros((hands, predictors), np.float32)
        self._shifted = shifted(hands)
        self._certainties = certainties(hands)
        self._sum = np.full((hands, hands), LEARNING_RATE**2, np.float32)

    def weights(self) -> Floats:
        """Return weights by shift and predictor."""
        gradients = self._gradients
        weights: Floats = gradients * np.sqrt(self._sum.dot(gradients * gradients))
        return weights

    @staticmethod
    def verdict(log_odds: list[float]) -> list[float]:
        """Turn the weighted sum of leanings into chances, less the even chance."""
        top = max(log_odds)
        odds = [math.exp(value - top) for value in log_odds]
        total, even = sum(odds), 1 / len(odds)
        return [value / total - even for value in odds]

    def learn(self, leanings: Floats, other: int, verdict: list[float]) -> None:
        errors = self._certainties[other] - np.array(verdict, np.float32)
        self._gradients += errors.take(self._shifted).dot(leanings)
