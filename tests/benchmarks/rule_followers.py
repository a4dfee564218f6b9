"""Opponents that follow a fixed rule, and throw at random one time in five."""

import random
from collections import defaultdict
from collections.abc import Callable

SLIPS = 0.2

Past = list[tuple[int, int]]  # the follower's hand, and its opponent's
Rule = Callable[[Past], int]


def loop(length: int, rng: random.Random, hands: int) -> Rule:
    cycle = rng.choices(range(hands), k=length)
    return lambda past: cycle[len(past) % length]


def lagged_sum(lags: list[tuple[int, int]], rng: random.Random, hands: int) -> Rule:
    """Add up the hands at these lags and sides."""
    shift = rng.randrange(hands)
    return lambda past: (sum(past[-lag][side] for lag, side in lags) + shift) % hands


def table(lags: list[tuple[int, int]], rng: random.Random, hands: int) -> Rule:
    """Look up a random answer to the hands at these lags and sides."""
    answers = defaultdict[tuple[int, ...], int](lambda: rng.randrange(hands))
    return lambda past: answers[tuple(past[-lag][side] for lag, side in lags)]


MINE, YOURS = 0, 1
RULES = {
    **{f"period {length}": (loop, length) for length in (7, 13, 29, 61)},
    **{f"your hand {lag} back": (lagged_sum, [(lag, YOURS)]) for lag in (5, 11)},
    **{f"my hand {lag} back": (lagged_sum, [(lag, MINE)]) for lag in (6, 17)},
    "sum of your last 3": (lagged_sum, [(1, YOURS), (2, YOURS), (3, YOURS)]),
    "sum of mine 2 and yours 3 back": (lagged_sum, [(2, MINE), (3, YOURS)]),
    "sum of yours 1 and 4 back": (lagged_sum, [(1, YOURS), (4, YOURS)]),
    "table of the last 2 throws": (table, [(1, MINE), (1, YOURS), (2, MINE), (2, YOURS)]),
    "table of your last 3": (table, [(1, YOURS), (2, YOURS), (3, YOURS)]),
    "table of my last 4": (table, [(lag, MINE) for lag in range(1, 5)]),
    "table of mine 1, yours 2 and 3": (table, [(1, MINE), (2, YOURS), (3, YOURS)]),
}


class RuleFollower:
    def __init__(self, name: str, seed: int, hands: int = 3) -> None:
        self._rng, self._hands = random.Random(seed), hands
        make, argument = RULES[name]
        self._rule = make(argument, self._rng, hands)
        self._past = [(self._any_hand(), self._any_hand()) for _ in range(20)]

    def choose(self) -> int:
        return self._any_hand() if self._rng.random() < SLIPS else self._rule(self._past)

    def observe(self, own: int, other: int) -> None:
        self._past.append((own, other))

    def _any_hand(self) -> int:
        return self._rng.randrange(self._hands)
