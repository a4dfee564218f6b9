"""Risks a little of a lead to test whether the opponent is slow to adapt.

Forecasts only show how the opponent answers the way the champion plays now. One that
adapts slowly may be hard to forecast against varied hands, and yet lose nearly every
throw to long runs of one hand. So now and then the champion answers nothing but the
opponent's recent mix, which makes such runs, and keeps that up for as long as it pays.
Runs can mislead only an opponent that answers the champion's own mix, so no other is tried.
"""

from collections import deque
from operator import mul

from rps_widgets.hands import Hands

WINDOW = 30  # throws in a recent mix
FIRST_TRY = 64  # not before this throw
PAUSE = 200  # throws until the second try; it triples after every failure
BEYOND_LUCK = 0.8  # the minimum lead for a try, as a multiple of the square root of the throws
ANSWERS = 1.7  # the minimum evidence that the opponent answers the mix, in standard deviations
CONTENT = 0.2  # net wins per throw; a champion that does this well starts no try
STAKE = 15.0  # how much worse than usual a try may do before it ends


class Probe:
    """Decides when to start answering the opponent's recent mix, and when to stop."""

    def __init__(self, hands: Hands) -> None:
        self._outcomes = hands.outcomes
        self.recent_mix, self._own_mix = [0] * len(hands), [0] * len(hands)
        self._recent: deque[tuple[int, int]] = deque()
        # The opponent's results against the champion's recent mix, and their squares.
        self._answers = self._scatter = 0
        self._wait = FIRST_TRY
        self._pause = PAUSE
        self._lead, self._throws = 0.0, 0
        self._usual_pace = 0.0
        self._budget = 0.0

    @property
    def active(self) -> bool:
        return self._budget > 0

    def learn(self, result: float, own: int, other: int) -> None:
        self._remember(own, other)
        self._lead += result
        self._throws += 1
        if self._budget > 0:
            # The cap lets a try that has gone well end soon after it stops paying.
            self._budget = min(self._budget + result - self._usual_pace, 2 * STAKE)
            return
        self._wait -= 1
        if self._wait <= 0 and self._is_worth_a_try:
            self._usual_pace = self._lead / self._throws
            self._budget = STAKE
            self._wait = self._pause
            self._pause *= 3

    @property
    def _is_worth_a_try(self) -> bool:
        is_ahead = BEYOND_LUCK * self._throws**0.5 < self._lead < CONTENT * self._throws
        return bool(is_ahead and self._answers > ANSWERS * self._scatter**0.5)

    def _remember(self, own: int, other: int) -> None:
        answer = sum(map(mul, self._own_mix, self._outcomes[other]))
        self._answers += answer
        self._scatter += answer * answer
        self._recent.append((own, other))
        self._own_mix[own] += 1
        self.recent_mix[other] += 1
        if len(self._recent) > WINDOW:
            old_own, old_other = self._recent.popleft()
            self._own_mix[old_own] -= 1
            self.recent_mix[old_other] -= 1
