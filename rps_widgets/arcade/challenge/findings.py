"""What thirty throws say about a player, and how much of that may be luck."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rps_widgets.bots.explanation import times
from rps_widgets.games.classic.history import RESULTS, Round
from rps_widgets.hands import THREE

THROWS = 30
# Dozens of habits are counted, so one must be this rare by luck before it is called clear.
MAX_LUCK = 0.002

OWN_STEPS = (
    "kept your hand",
    "switched to what beats your last hand",
    "switched to what your last hand beats",
)
REPLIES = (
    "copied its last hand",
    "threw what beats its last hand",
    "threw what its last hand beats",
)


class CountedHabit(NamedTuple):
    words: str
    hits: int
    total: int

    @property
    def luck(self) -> float:
        """How often random throws would fit it as well."""
        hits = range(self.hits, self.total + 1)
        ways: int = sum(math.comb(self.total, n) * 2 ** (self.total - n) for n in hits)
        return ways / math.pow(3, self.total)


def finding(rounds: Sequence[Round]) -> str:
    """Name the clearest of the habits that the champion keeps a tally of."""
    habit = min(_habits(rounds), key=lambda habit: habit.luck)
    counted = f"{habit.words} {times(habit.hits, habit.total)}"
    if habit.luck <= MAX_LUCK:
        return f"It found a habit: {counted}."
    return f"It found no clear habit; the nearest was that {counted}."


def _habits(rounds: Sequence[Round]) -> Iterator[CountedHabit]:
    tallies: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for before, now in zip([None, *rounds], rounds, strict=False):
        threw = f"threw {now.human}"
        tallies["", "hand"][threw] += 1
        if before:
            step = OWN_STEPS[THREE.step(before.human.value, now.human.value)]
            reply = REPLIES[THREE.step(before.computer.value, now.human.value)]
            tallies["", "step"][step] += 1
            tallies["", "reply"][reply] += 1
            tallies[f"after a {RESULTS[before.outcome]} ", "step"][step] += 1
            tallies[f"after your {before.human} ", "hand"][threw] += 1
            tallies[f"after its {before.computer} ", "hand"][threw] += 1
    for (situation, _), tally in tallies.items():
        ((what, hits),) = tally.most_common(1)
        yield CountedHabit(f"{situation}you {what}", hits, tally.total())


def chance_of_at_least(score: int) -> float:
    """Return how often random throws score so well. That is the same against every opponent.

    >>> chance_of_at_least(-30), round(chance_of_at_least(1), 3)
    (1.0, 0.456)
    """
    ways = sum(
        math.comb(THROWS, wins) * math.comb(THROWS - wins, losses)
        for wins in range(THROWS + 1)
        for losses in range(THROWS - wins + 1)
        if wins - losses >= score
    )
    return ways / int(3**THROWS)


def luck(score: int) -> str:
    """Say how often chance does as well.

    >>> luck(5)
    'Pure chance scores as well or better in 16% of games.'
    """
    chance = chance_of_at_least(score)
    often = "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"
    return f"Pure chance scores as well or better in {often} of games."
