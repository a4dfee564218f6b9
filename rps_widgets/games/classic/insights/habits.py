"""What the rounds say about the person who played them."""

import math
from collections import Counter
from collections.abc import Sequence

from rps_widgets.common.lead_chart import Leads
from rps_widgets.games.classic.history import Round
from rps_widgets.hands import Hand

ODDS_AGAINST_LUCK = 20  # at most one in so many games of pure luck ever reaches these odds


class Habits:
    """Running counts, so that a late round costs no more than an early one."""

    def __init__(self) -> None:
        self._start_again()

    def _start_again(self) -> None:
        self.hands: Counter[Hand] = Counter()
        self.outcomes: Counter[int] = Counter()
        self.reactions: Counter[tuple[int, int]] = Counter()
        """By an outcome and the step to the next hand."""
        self.leads = Leads()
        self._last: Round | None = None

    def catch_up(self, rounds: Sequence[Round]) -> None:
        """Count the rounds that are new, or all of them after a reset or an undone round."""
        counted = self.hands.total()
        if counted and (counted > len(rounds) or rounds[counted - 1] is not self._last):
            self._start_again()
        for played in rounds[self.hands.total() :]:
            self._count(played)

    def _count(self, played: Round) -> None:
        self.hands[played.human] += 1
        self.outcomes[played.outcome] += 1
        self.leads.add(played.gain)
        if self._last:
            step = played.human.hands.step(self._last.human.value, played.human.value)
            self.reactions[self._last.outcome, step] += 1
        self._last = played


def is_beyond_luck(wins: int, losses: int) -> bool:
    """Return whether a coin of unknown bias explains the results far better than a fair one.

    Unlike a sign test, this may be asked after every round: see Robbins (1970), Annals of
    Mathematical Statistics 41, 1397. Ties say nothing, so they do not count.

    >>> is_beyond_luck(7, 0), is_beyond_luck(8, 0)
    (False, True)
    """
    tosses = wins + losses
    # These are the logarithms of the two chances, because a long game's are too small for a float.
    if_biased = math.lgamma(wins + 1) + math.lgamma(losses + 1) - math.lgamma(tosses + 2)
    if_fair = tosses * math.log(1 / 2)
    return if_biased - if_fair >= math.log(ODDS_AGAINST_LUCK)
