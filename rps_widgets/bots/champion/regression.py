"""The judge of the imitations: it finds the mix of them that fits the opponent's hands best.

This is ridge regression, which can tell apart predictors that agree most of the time.
"""

import numpy as np

from rps_widgets.bots.champion.imitations import IMITATIONS
from rps_widgets.bots.champion.leanings import Floats, certainties, dot_in_pieces, shifted

# With three hands, the third shift is minus the sum of these two. With more shifts the matrices
# would be large enough for NumPy to start threads, which double the processor time.
SHIFTS = 2

REFIT = 40  # throws between two fits, at least
PENALTY = 80.0  # against the weight of an imitation as it stands
SHIFT_PENALTY = 120.0  # against that of a shifted one, which is less likely to be right
FIRST_WEIGHT = 0.02  # that of an imitation as it stands, until the throws say otherwise


class Regression:
    def __init__(self, hands: int, predictors: int) -> None:
        self._weights = np.zeros((hands, predictors), np.float32)
        self._certainties = certainties(hands)
        self._sources = shifted(hands)[:, -np.arange(SHIFTS)]  # by hand and shift
        # The two sides of the normal equations start with the penalties and the first weights.
        penalties = np.repeat([PENALTY, SHIFT_PENALTY], IMITATIONS)
        self._left = np.diag(penalties.astype(np.float32))
        self._right = np.zeros(SHIFTS * IMITATIONS, np.float32)
        self._right[:IMITATIONS] = PENALTY * FIRST_WEIGHT
        self._leanings: list[Floats] = []  # since the last fit
        self._others: list[int] = []

    def weights(self) -> Floats:
        """Return weights by shift and predictor."""
        return self._weights

    def learn(self, leanings: Floats, others: list[int]) -> None:
        """Learn as the selectors do."""
        self._leanings.append(leanings[:, -IMITATIONS:].copy())
        self._others += others
        if len(self._others) >= REFIT:
            self._fit()
            self._leanings, self._others = [], []

    def _fit(self) -> None:
        leanings = np.concatenate(self._leanings).reshape(len(self._others), -1, IMITATIONS)
        rows = leanings.take(self._sources, 1).reshape(-1, len(self._right))
        # Pieces round differently, which could change what a seed throws in the classic game.
        is_classic = len(self._weights) == 3
        self._left += rows.T.dot(rows) if is_classic else dot_in_pieces(rows.T, rows)
        self._right += self._certainties.take(self._others, 0).ravel().dot(rows)
        solution = np.linalg.solve(self._left, self._right)
        self._weights[:SHIFTS, -IMITATIONS:] = solution.reshape(-1, IMITATIONS)
