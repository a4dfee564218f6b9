"""Keeps an opponent that sees through the champion from winning much.

Whoever knows how a forecast is made can beat the reply to it every time. Nobody can
beat the equilibrium, so the champion falls back on it while it is well behind.
In the opening, which could be learnt by heart, it blurs its replies much sooner.
"""

LIMIT = 25  # how far behind it may fall
CUSHION = 25  # how much of an earlier lead it may lose on top of that

# While it throws at random it still scores the replies that it holds back. If these
# do better than luck would, the opponent has become beatable, and it plays them again.
FORM_MEMORY = 0.98
GOOD_FORM = 9.0  # a little over two standard deviations of luck

# In the opening every champion knows the same, so only noise keeps a line that beat one from
# beating all. It costs least against a player who is ahead, since the forecasts are failing.
OPENING = 32  # throws
FIRST_NOISE = 0.42
FIRST_THROWS = 7  # over which the first noise fades away
NOISE_BEHIND = 0.25  # for each point by which it is more than one behind


class Guard:
    """Watches the score, and says how far to leave a throw to chance."""

    def __init__(self) -> None:
        self._standing, self._throws = 0.0, 0
        self._form = self._lost_on_form = 0.0

    @property
    def active(self) -> bool:
        if self._standing > -LIMIT:
            return False
        # With stakes an opponent can fake good form, so the bar rises with what that has cost.
        return self._form < GOOD_FORM + max(0, self._lost_on_form - LIMIT)

    def noise(self) -> float:
        """Return how much to blur the forecast for the coming throw."""
        if self._throws >= OPENING:
            return 0.0
        first = FIRST_NOISE * max(0, 1 - self._throws / FIRST_THROWS)
        return first + NOISE_BEHIND * max(0, -self._standing - 1)

    def learn(self, result: float, result_of_reply: float) -> None:
        """Take in a throw's result, and the result that the reply to the forecast had earned."""
        if self._standing <= -LIMIT and not self.active:
            self._lost_on_form = max(0, self._lost_on_form - result)
        self._standing = min(self._standing + result, CUSHION)
        self._throws += 1
        self._form = self._form * FORM_MEMORY + result_of_reply
