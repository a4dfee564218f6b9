"""What the champion knows about people before it meets one.

The weights in `prior.json` are fitted by `tests/benchmarks/fit_prior.py` on games that
Erik Brockbank and Edward Vul published under CC0 with "Repeated rock, paper, scissors
play reveals limits in adaptive sequential behavior", Cognitive Psychology 151 (2024).
Those games have the three classic hands, so with others the champion starts with no prior.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import resources

import numpy as np

from rps_widgets.bots.champion.leanings import Floats, certainties
from rps_widgets.hands import LOSS, TIE, WIN, outcome

HANDS = 3
RESULTS = {WIN: "win", TIE: "tie", LOSS: "loss"}

# The last two throws or fewer, as (own, other), the latest last.
Recent = tuple[tuple[int, int], ...]

# For each cue and predictor, by name, one weight for each shift.
Weights = Mapping[str, Sequence[float]]


def cues(recent: Recent) -> dict[str, int]:
    """Name what may sway a person now, each with the hand from which its shifts count.

    >>> cues(((1, 0),))
    {'any throw': 0, 'after a loss': 0}
    """
    if not recent:
        return {"any throw": 0, "first throw": 0}
    own, other = recent[-1]
    result = f"after a {RESULTS[outcome(other, own)]}"
    found = {"any throw": 0, result: other}
    if len(recent) > 1:
        own_before, other_before = recent[-2]
        step = f"step {(other - other_before) % HANDS}"
        result_before = RESULTS[outcome(other_before, own_before)]
        found["own hand before last"] = own_before
        found["other hand before last"] = other_before
        found[f"{result} by {step}"] = other
        found[f"{result} by {step} from a {result_before}"] = other
    return found


class Prior:
    """A predictor of what people throw, and a judge's weights that suit people."""

    def __init__(self, hands: int, weights: Weights) -> None:
        self._hands = hands
        self._weights = weights
        self._leanings: dict[Recent, Floats] = {}  # 91 entries at most

    def judge(self, predictors: Sequence[str]) -> Floats:
        """Return weights by shift and predictor: the named ones, and last this prior's own."""
        weights = np.zeros((self._hands, len(predictors) + 1), np.float32)
        if self._weights:
            weights[:, :-1] = np.transpose([self._weights[name] for name in predictors])
            weights[0, -1] = 1
        return weights

    def leaning(self, recent: Recent) -> Floats:
        """Return, as one column, which way people lean after these throws."""
        if not self._weights:
            recent = ()
        if recent not in self._leanings:
            pulls = np.zeros((self._hands, 1), np.float32)
            for cue, hand in cues(recent).items():
                pulls[:, 0] += np.roll(self._weights.get(cue, 0), hand)
            self._leanings[recent] = certainties(self._hands) @ pulls
        return self._leanings[recent]


@cache
def empty(hands: int) -> Prior:
    return Prior(hands, {})


@cache
def shipped() -> Prior:
    """Return the prior that comes with the package."""
    text = resources.files(__package__).joinpath("prior.json").read_text(encoding="utf-8")
    return Prior(HANDS, json.loads(text)["weights"])
