"""Turns the leanings of all predictors into one forecast.

Each judge weighs the predictors and reaches a verdict. The verdicts are then averaged,
with most say for the judges that have been right most.

Teaching the judges is the slow part, so it waits until their weights are in doubt. The
throws since the last time are then taught together, as one batch.
"""

import math
from dataclasses import dataclass
from operator import mul, truediv

import numpy as np

from rps_widgets.bots.champion import judges
from rps_widgets.bots.champion.imitations import IMITATIONS
from rps_widgets.bots.champion.leanings import Floats, shifted
from rps_widgets.bots.champion.regression import Regression
from rps_widgets.hands import WIN

# The judges' order: the selectors, the regression, the combiner and the prior.
JUDGES = len(judges.MEMORIES) + 3
COMBINER, PRIOR = -2, -1

MEMORY = 0.998  # how much of a judge's score is kept from throw to throw
SHARPNESS = 0.24  # how strongly the best score is preferred to the next
MIN_SHARE = 0.02  # a judge with a smaller share has no say
HEAD_START = 13.0  # the prior's score before the first throw

# The forecast is trusted as far as recent ones came true. Before any have, it is as if
# `FIRST_CLAIMS` had been made, and the share `FIRST_TRUST` of them had.
TRUST_MEMORY = 0.98
FIRST_CLAIMS = 12.0
FIRST_TRUST = 0.2
MIN_TRUST = 0.01
MIN_CHANCE = 0.01

# A batch is due once the replies have dropped this many points: one for a tie, and two for a loss.
# The bar rises as the game goes on, because each new throw then changes the weights less.
FIRST_SHORTFALL, LAST_SHORTFALL = 2, 5
THROWS_A_STEP = 64
THROWS_A_POINT = 4  # even a batch of wins is due after this many throws for each point of the bar

EPSILON = 1e-9  # keeps a verdict of all zeros from being divided by zero


@dataclass(slots=True)
class Mix:
    """One forecast, with all that went into it."""

    leanings: Floats  # by hand and predictor
    weights: Floats  # a row for each judge and shift, a column for each predictor
    verdicts: list[list[float]]  # by judge and hand
    sizes: list[float]  # of the verdicts
    shares: list[float]  # each judge's say; they sum to about 1
    leaning: list[float]
    trust: float

    def forecast(self) -> tuple[float, ...]:
        """Return the chance of each of the opponent's hands."""
        even, trust = 1 / len(self.leaning), max(self.trust, MIN_TRUST)
        chances = [max(even + trust * value, MIN_CHANCE) for value in self.leaning]
        return tuple(chance / sum(chances) for chance in chances)

    def contributions(self) -> Floats:
        """Split each judge's say among the predictors, and sum up by hand and predictor."""
        hands = len(self.leaning)
        moved = [np.roll(self.leanings, shift, axis=0) for shift in range(hands)]
        weights = self.weights.reshape(len(self.shares), hands, -1)
        parts = np.einsum("jsp,shp->jhp", weights, moved)  # judge, shift, hand, predictor
        sizes = np.linalg.norm(parts.sum(axis=2), axis=1) + EPSILON
        contributions: Floats = np.tensordot(self.shares / sizes, parts, axes=1)
        return contributions


class Mixer:
    """Holds the judges and their scores."""

    def __init__(self, prior_weights: Floats) -> None:
        """Start from the prior's weights, by shift and predictor."""
        # The prior gives no weight to the lags and the imitations.
        prior_weights = np.pad(prior_weights, ((0, 0), (0, 1 + IMITATIONS)))
        hands, predictors = prior_weights.shape
        self._selectors = judges.Selectors(hands, predictors)
        self._regression = Regression(hands, predictors)
        self._combiner = judges.Combiner(hands, predictors)
        self._prior_weights = prior_weights
        self._scores = [0.0] * JUDGES
        self._scores[PRIOR] = HEAD_START if prior_weights.any() else 0.0
        self._hits, self._claims = FIRST_TRUST * FIRST_CLAIMS, FIRST_CLAIMS
        # This matrix adds each (shift, hand) entry to the hand that it is shifted to.
        self._gather = np.eye(hands, dtype=np.float32)[shifted(hands).ravel()]
        # The batch: the throws that the judges have yet to learn from.
        self._mixes: list[Mix] = []
        self._others: list[int] = []
        self._shortfall = self._throws = 0
        self._due = FIRST_SHORTFALL
        self._weigh()

    def mix(self, leanings: Floats) -> Mix:
        """Forecast the opponent's next hand from leanings by hand and predictor."""
        if self._shortfall >= self._due or len(self._others) >= THROWS_A_POINT * self._due:
            self._teach()
            self._weigh()
        said = self._weights.dot(leanings.T).reshape(JUDGES, -1)
        verdicts = said.dot(self._gather).tolist()
        verdicts[COMBINER] = self._combiner.verdict(verdicts[COMBINER])
        # Only a verdict's direction counts, since the judges speak on different scales.
        sizes = [math.hypot(*verdict) + EPSILON for verdict in verdicts]
        factors = list(map(truediv, self._shares, sizes))
        leaning = [sum(map(mul, factors, of_hand)) for of_hand in zip(*verdicts, strict=True)]
        trust = self._hits / (self._claims + EPSILON)
        return Mix(leanings, self._weights, verdicts, sizes, self._shares, leaning, trust)

    def learn(self, mix: Mix, other: int, result: int) -> None:
        """Take in the opponent's hand, and the result that the reply to the forecast earned."""
        self._score(mix, other)
        self._mixes.append(mix)
        self._others.append(other)
        self._shortfall += WIN - result

    def _score(self, mix: Mix, other: int) -> None:
        scores, sizes = self._scores, mix.sizes
        for judge, verdict in enumerate(mix.verdicts):
            scores[judge] = scores[judge] * MEMORY + verdict[other] / sizes[judge]
        self._hits = self._hits * TRUST_MEMORY + mix.leaning[other]
        self._claims = self._claims * TRUST_MEMORY + math.hypot(*mix.leaning) ** 2

    def _teach(self) -> None:
        leanings, others = np.concatenate([mix.leanings for mix in self._mixes]), self._others
        self._selectors.learn(leanings, others)
        self._regression.learn(leanings, others)
        self._combiner.learn(leanings, others, [mix.verdicts[COMBINER] for mix in self._mixes])
        self._throws += len(others)
        self._due = min(FIRST_SHORTFALL + self._throws // THROWS_A_STEP, LAST_SHORTFALL)
        self._mixes, self._others, self._shortfall = [], [], 0

    def _weigh(self) -> None:
        """Bring the judges' weights, and their shares of the say, up to date."""
        self._weights = np.concatenate(
            (
                self._selectors.weights(),
                self._regression.weights(),
                self._combiner.weights(),
                self._prior_weights,
            )
        )
        top = max(self._scores)
        odds = [math.exp((score - top) * SHARPNESS) for score in self._scores]
        total = sum(odds)
        self._shares = [value / total if value > MIN_SHARE * total else 0.0 for value in odds]
