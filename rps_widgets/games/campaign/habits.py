"""The opponents' habits.

A habit looks at the throws of this bout, and names the hands that the opponent is
about to choose from. It names none while there is too little to go on.
"""

from collections.abc import Callable, Sequence

from rps_widgets.hands import WIN, outcome

HANDS = range(5)

Bout = Sequence[tuple[int, int]]  # your hand and theirs, for each throw
Habit = Callable[[Bout], list[int]]


def copies(bout: Bout) -> list[int]:
    """Throws the hand that you threw last."""
    return [yours for yours, _ in bout[-1:]]


def goes_round(bout: Bout) -> list[int]:
    """Throws the next hand in order."""
    return [(theirs + 1) % len(HANDS) for _, theirs in bout[-1:]]


def corrects(bout: Bout) -> list[int]:
    """Throws a hand that would have beaten your last."""
    return [hand for yours, _ in bout[-1:] for hand in HANDS if outcome(hand, yours) == WIN]


def stands_firm(bout: Bout) -> list[int]:
    """Throws the same hand again, whether it won or lost."""
    return [theirs for _, theirs in bout[-1:]]


def remembers(bout: Bout) -> list[int]:
    """Throws the hand that you threw the time before last."""
    return [yours for yours, _ in bout[-2:-1]]
