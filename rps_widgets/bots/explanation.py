"""What a bot says about its last throw."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Explanation:
    """Why a bot threw what it threw, in the throw that it observed last."""

    forecast: tuple[float, ...] | None
    """The chance it gave each of the opponent's hands, by hand number, before it saw the move.

    None for a bot that forecasts nothing, and for every bot before the first throw.
    """

    reason: str
    """One plain sentence, addressed to the opponent."""


BEFORE_FIRST_THROW = Explanation(None, "It has not seen you throw yet.")
NO_IDEA = "It had nothing to go on yet, so it threw at random."


def times(count: int, total: int) -> str:
    """Put a count into words.

    >>> times(7, 9), times(1, 2)
    ('7 times of 9', '1 time of 2')
    """
    return f"{count} time{'' if count == 1 else 's'} of {total}"
