"""Risks a little of a lead to test whether the opponent is slow to adapt.

Forecasts only show how the opponent answers the way the champion plays now. One that
adapts slowly may be hard to forecast against varied hands, and yet lose nearly every
throw to long runs of one hand. So now and then the champion answers nothing but the
opponent's recent mix, which makes such runs, and keeps that up for as long as it pays.
"""

from collections import deque

WINDOW = 36  # throws in the recent mix
FIRST_TRY = 160  # not before this throw
PAUSE = 250  # throws until the second try; it triples after every failure
BEYOND_LUCK = 2.1  # the least lead for a try, as a multiple of the square root of the throws
CONTENT = 0.25  # net wins per throw; a champion that does this well starts no try
STAKE = 12.0  # how much worse than usual a try may do before it ends


class Probe:
    """Decides when to start answering the opponent's recent mix, and when to stop."""

    def __init__(self, hands: int) -> None:
        self.recent_mix = [0] * hands
        self._recent: deque[int] = deque()
        self._wait = FIRST_TRY
        self._pause = PAUSE
        self._lead = self._throws = 0
        self._usual_pace = 0.0
        self._budget = 0.0

    @property
    def active(self) -> bool:
        return self._budget > 0

    def learn(self, result: int, other: int) -> None:
        self._remember(other)
        self._lead += result
        self._throws += 1
        if self._budget > 0:
            # The cap lets a try that has gone well end soon after it stops paying.
            self._budget = min(self._budget + result - self._usual_pace, 2 * STAKE)
            return
        self._wait -= 1
        if (
            self._wait <= 0
            and BEYOND_LUCK * self._throws**0.5 < self._lead < CONTENT * self._throws
        ):
            self._usual_pace = self._lead / self._throws
            self._budget = STAKE
            self._wait = self._pause
            self._pause *= 3

    def _remember(self, other: int) -> None:
        self._recent.append(other)
        self.recent_mix[other] += 1
        if len(self._recent) > WINDOW:
            self.recent_mix[self._recent.popleft()] -= 1
