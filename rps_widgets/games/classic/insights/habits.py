"""What the rounds say about the person who played them."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from rps_widgets.games.classic.history import Round
from rps_widgets.hands import Hand, Hands


def mix(rounds: Sequence[Round]) -> Counter[Hand]:
    """Count how often each hand was thrown."""
    return Counter(played.human for played in rounds)


def reactions(rounds: Sequence[Round], hands: Hands) -> Counter[tuple[int, int]]:
    """Count each outcome together with the step to the next hand."""
    return Counter(
        (before.outcome, hands.step(before.human.value, after.human.value))
        for before, after in pairwise(rounds)
    )


def chance_by_luck(wins: int, losses: int) -> float:
    """Return how often fair coin tosses would leave either side at least this far ahead.

    This is the two-sided sign test. Ties say nothing, so they do not count.

    >>> round(chance_by_luck(9, 1), 4), chance_by_luck(5, 5)
    (0.0215, 1.0)
    """
    tosses = wins + losses

    def chance_of(heads: int) -> float:
        # Logarithms, because the binomial coefficients of a long game overflow a float.
        ways = math.lgamma(tosses + 1) - math.lgamma(heads + 1) - math.lgamma(tosses - heads + 1)
        return math.exp(ways - tosses * math.log(2))

    return min(1.0, 2 * sum(map(chance_of, range(min(wins, losses) + 1))))
