"""The situations that the champion tells apart when it counts hands.

Throughout the package, "own" is the champion and "other" is its opponent.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rps_widgets.bots.champion.leanings import Indices


class Anchor(NamedTuple):
    """The hand that a reaction is counted from, as multiples of the last two hands."""

    words: str
    own: int
    other: int


OTHERS_HAND = Anchor("your last hand", own=0, other=1)
OWN_HAND = Anchor("its last hand", own=1, other=0)
SUM = Anchor("the sum of the last two hands", own=1, other=1)
DIFFERENCE = Anchor("the difference of the last two hands", own=1, other=-1)


class Moments(NamedTuple):
    """All that a reaction may depend on. Each array has an entry for every possible moment."""

    own: Indices
    other: Indices
    result: Indices
    other_before: Indices
    odd: Indices  # 1 if an odd number of throws has been played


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
    anchor: Anchor
    by_result: bool = False
    by_step: bool = False
    by_rhythm: bool = False

    def situations(self, hands: int) -> int:
        results = 3 if self.by_result else 1
        steps = hands if self.by_step else 1
        beats = 2 if self.by_rhythm else 1
        return results * steps * beats

    def cells(self, moments: Moments, hands: int) -> Indices:
        """Number its counts, by moment and hand: a situation has one for each step."""
        situation = np.zeros_like(moments.own)
        if self.by_result:
            situation = moments.result + 1
        if self.by_step:
            situation = situation * hands + (moments.other - moments.other_before) % hands
        if self.by_rhythm:
            situation = situation * 2 + moments.odd
        anchor = self.anchor.own * moments.own + self.anchor.other * moments.other
        steps: Indices = (np.arange(hands) - anchor) % hands
        return situation * hands + steps


Context = Sequel | Reaction

REACTIONS = (
    Reaction("step", 1, OTHERS_HAND),
    Reaction("step by result", 1, OTHERS_HAND, by_result=True),
    Reaction("step by last step", 2, OTHERS_HAND, by_step=True),
    Reaction("step by result and last step", 2, OTHERS_HAND, by_result=True, by_step=True),
    Reaction("step by rhythm", 1, OTHERS_HAND, by_rhythm=True),
    Reaction("answer", 1, OWN_HAND),
    Reaction("sum", 1, SUM),
    Reaction("difference", 1, DIFFERENCE),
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
