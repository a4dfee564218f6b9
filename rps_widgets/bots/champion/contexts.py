"""The situations that the champion tells apart when it counts hands.

Throughout the package, "own" is the champion and "other" is its opponent.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple


class Throw(NamedTuple):
    """What both sides threw."""

    own: int
    other: int


class Moment(NamedTuple):
    """All that a reaction may depend on."""

    last: Throw
    result: int
    others_hand_before: int
    odd: bool
    """Whether an odd number of throws has been played."""


@dataclass(frozen=True)
class Sequel:
    """Counts what came after the champion's last `own` hands and the opponent's last `other`."""

    own: int
    other: int

    @property
    def name(self) -> str:
        return f"after {self.own} own and {self.other} other"

    @property
    def depth(self) -> int:
        """How many throws it looks back."""
        return max(self.own, self.other)

    def situations(self, hands: int) -> int:
        return int(hands ** (self.own + self.other))


@dataclass(frozen=True)
class Reaction:
    """Counts steps from an anchor hand, so "stays" is one habit whichever hand it stays on.

    It needs a third of the throws that the matching `Sequel` needs, or a fifth with five hands.
    """

    name: str
    depth: int
    anchor: Callable[[Throw], int]
    by_result: bool = False
    by_step: bool = False
    by_rhythm: bool = False

    def situations(self, hands: int) -> int:
        results = 3 if self.by_result else 1
        steps = hands if self.by_step else 1
        beats = 2 if self.by_rhythm else 1
        return results * steps * beats

    def situation(self, moment: Moment, hands: int) -> int:
        """Number the situation, from 0 to below `situations`."""
        number = 0
        if self.by_result:
            number = moment.result + 1
        if self.by_step:
            number = number * hands + (moment.last.other - moment.others_hand_before) % hands
        if self.by_rhythm:
            number = number * 2 + moment.odd
        return number


Context = Sequel | Reaction


def others_hand(last: Throw) -> int:
    return last.other


def own_hand(last: Throw) -> int:
    return last.own


def sum_of_hands(last: Throw) -> int:
    return last.own + last.other


def difference_of_hands(last: Throw) -> int:
    return last.own - last.other


REACTIONS = (
    Reaction("step", 1, others_hand),
    Reaction("step by result", 1, others_hand, by_result=True),
    Reaction("step by last step", 2, others_hand, by_step=True),
    Reaction("step by result and last step", 2, others_hand, by_result=True, by_step=True),
    Reaction("step by rhythm", 1, others_hand, by_rhythm=True),
    Reaction("answer", 1, own_hand),
    Reaction("sum", 1, sum_of_hands),
    Reaction("difference", 1, difference_of_hands),
)

SEQUELS = (
    Sequel(0, 0),
    *(Sequel(length, 0) for length in (1, 2, 3, 4, 6)),
    *(Sequel(0, length) for length in (1, 2, 3, 4, 6)),
    *(Sequel(length, length) for length in (1, 2, 3)),
    Sequel(1, 2),
    Sequel(2, 1),
)

# A context with more situations than this is left out, since they would seldom repeat in a game.
MAX_SITUATIONS = 1000


def contexts(hands: int) -> tuple[Context, ...]:
    """Return the contexts that are worth counting in a game of this many hands."""
    return tuple(
        context for context in SEQUELS + REACTIONS if context.situations(hands) <= MAX_SITUATIONS
    )
