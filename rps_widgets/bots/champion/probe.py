"""Spends a little of a lead to find out whether the opponent can be led.

Forecasts only show how the opponent answers the way the champion plays now. One that
adapts slowly may be hard to forecast against varied hands, and yet lose nearly every
throw to long runs of one hand. So now and then the champion answers nothing but the
opponent's recent mix, which makes such runs, and keeps that up for as long as it pays.
"""

from collections import deque

WINDOW = 20  # throws in the recent mix
FIRST_TRY = 60  # not before this throw
PAUSE = 100  # throws until the second try; it doubles after every failure
LEAD = 15  # it only spends what it has won
CONTENT = 0.3  # net wins a throw at which it leaves well alone
STAKE = 8.0  # how much worse than usual a try may do before it ends
PACE_MEMORY = 0.98


class Probe:
    """Decides when to try slow play, and when to give it up."""

    def __init__(self, hands: int) -> None:
        self.recent_mix = [0] * hands
        self._recent: deque[int] = deque()
        self._wait = FIRST_TRY
        self._pause = PAUSE
        self._lead = 0
        self._purse = 0.0
        # Fading sums over the throws of usual play, whose ratio is its net wins a throw.
        self._gains = self._throws = 0.0

    @property
    def active(self) -> bool:
        return self._purse > 0

    def learn(self, result: int, other: int) -> None:
        self._remember(other)
        self._lead += result
        if self._purse > 0:
            # The cap lets a try that has gone well end soon after it stops paying.
            self._purse = min(self._purse + result - max(self._pace(), 0), 2 * STAKE)
            return
        self._gains = self._gains * PACE_MEMORY + result
        self._throws = self._throws * PACE_MEMORY + 1
        self._wait -= 1
        if self._wait <= 0 and self._lead >= LEAD and self._pace() < CONTENT:
            self._purse = STAKE
            self._wait = self._pause
            self._pause *= 2

    def _pace(self) -> float:
        return self._gains / self._throws

    def _remember(self, other: int) -> None:
        self._recent.append(other)
        self.recent_mix[other] += 1
        if len(self._recent) > WINDOW:
            self.recent_mix[self._recent.popleft()] -= 1
