"""The mixer's first layer: ways to decide which predictors to believe.

A judge gives a weight to every predictor under every *shift*. Shift 0 takes a leaning
as it stands, shift 1 moves it one hand on ("they will beat that"), and so on round the
circle. That covers all the second-guessing there is, however deep the opponent thinks.

Judges learn from a few throws at a time, because on arrays this small a NumPy call takes
longer to start than to calculate. Broadcasting is slower still, so constants are spelt out
to full size, and sums are matrix products.
"""

import math
from functools import cache

import numpy as np

from rps_widgets.bots.champion.imitations import IMITATIONS
from rps_widgets.bots.champion.leanings import Floats, certainties, dot_in_pieces, shifted

# How much of a predictor's record is kept from throw to throw: one judge for each.
MEMORIES = (0.78, 0.94, 0.99, 1.0)
SHARPNESS = 0.8  # how strongly the best record is preferred to the next
CAUTION = 1.3  # added to each record's scatter, so that a short record counts for less
NEGLIGIBLE = -30.0  # the log of a weight; smaller ones only slow the arithmetic down

LEARNING_RATE = 1.3e-5


class Fading:
    """The decay factors for the selectors' old records and for each throw in a batch."""

    def __init__(self, hands: int, predictors: int, throws: int) -> None:
        keep = np.outer(np.power(MEMORIES, throws), np.ones(predictors)).astype(np.float32)
        self.old_hits = keep.repeat(hands, axis=0)
        self.old_scatter = keep * keep
        ages = np.arange(throws)[::-1]
        left = np.power.outer(MEMORIES, ages).astype(np.float32)  # by judge and throw
        self.new_hits = left.repeat(hands, axis=0).repeat(hands, axis=1)
        self.new_scatter = (left * left).repeat(hands, axis=1)


fading = cache(Fading)  # the same for every bot


class Selectors:
    """Judges that back the few predictors whose record is least likely to be luck.

    They work as one stack, with a row for each judge and shift.
    """

    def __init__(self, hands: int, predictors: int) -> None:
        self._hands, self._predictors = hands, predictors
        judges = len(MEMORIES)
        # How far each shifted leaning pointed at the hands that came.
        self._hits = np.zeros((judges * hands, predictors), np.float32)
        # How widely luck alone would scatter those hits, by judge and predictor.
        self._scatter = np.zeros((judges, predictors), np.float32)
        self._caution = np.full_like(self._scatter, CAUTION)
        self._negligible = np.full_like(self._scatter, NEGLIGIBLE)
        # By row, hand thrown and hand: 1 if the row's shift turns the hand into the one thrown.
        sources = np.tile(shifted(hands)[-np.arange(hands)], (judges, 1))
        self._turns = np.eye(hands, dtype=np.float32)[sources]
        sum_shifts = np.eye(judges, dtype=np.float32).repeat(hands, axis=1)
        self._sum_shifts = sum_shifts * (SHARPNESS * (hands - 1))

    def weights(self) -> Floats:
        """Return weights by row and predictor."""
        scatter = self._scatter + self._caution
        # A chi-squared statistic, scaled to be the log of the odds against luck.
        evidence = self._sum_shifts.dot(self._hits * self._hits) / scatter
        evidence -= np.maximum.reduce(evidence, axis=1, keepdims=True)
        belief = np.exp(np.maximum(evidence, self._negligible))
        weights: Floats = self._hits * (belief / scatter).repeat(self._hands, 0)
        return weights

    def learn(self, leanings: Floats, others: list[int]) -> None:
        """Take in the opponent's hands, and leanings with a row for each throw and hand."""
        fade = fading(self._hands, self._predictors, len(others))
        turns = self._turns.take(others, 1).reshape(fade.new_hits.shape)
        self._hits *= fade.old_hits
        self._hits += dot_in_pieces(turns * fade.new_hits, leanings)
        self._scatter *= fade.old_scatter
        self._scatter += fade.new_scatter.dot(leanings * leanings)


class Combiner:
    """A judge that learns from its own errors, so its predictors make up for each other.

    It is logistic regression by gradient descent, except that a weight grows with the
    cube of its summed gradient. That keeps the many useless predictors near zero.
    It leaves out the imitations, which are so alike that they would outvote the rest.
    """

    def __init__(self, hands: int, predictors: int) -> None:
        self._gradients = np.zeros((hands, predictors), np.float32)
        self._shifted = shifted(hands)
        self._certainties = certainties(hands)
        self._sum = np.full((hands, hands), LEARNING_RATE, np.float32)

    def weights(self) -> Floats:
        """Return weights by shift and predictor."""
        gradients = self._gradients
        weights: Floats = gradients * self._sum.dot(gradients * gradients)
        return weights

    @staticmethod
    def verdict(log_odds: list[float]) -> list[float]:
        """Turn the weighted sum of leanings into chances, less the even chance."""
        top = max(log_odds)
        odds = [math.exp(value - top) for value in log_odds]
        total, even = sum(odds), 1 / len(odds)
        return [value / total - even for value in odds]

    def learn(self, leanings: Floats, others: list[int], verdicts: list[list[float]]) -> None:
        """Learn as the selectors do, given also its own verdict on each throw."""
        errors = self._certainties.take(others, 0) - np.array(verdicts, np.float32)
        by_shift = errors.take(self._shifted, 1).reshape(len(leanings), -1)
        self._gradients += dot_in_pieces(by_shift.T, leanings)
        self._gradients[:, -IMITATIONS:] = 0
