"""Keeps an opponent that sees through the champion from winning much.

Whoever knows how a forecast is made can beat the reply to it every time. Nobody can
beat the equilibrium, so the champion falls back on it while it is well behind.
"""

LIMIT = 25  # how far behind it may fall
CUSHION = 25  # how much of an earlier lead it may lose on top of that

# While it throws at random it still scores the replies that it holds back. If these
# do better than luck would, the opponent has become beatable, and it plays them again.
FORM_MEMORY = 0.98
GOOD_FORM = 9.0  # a little over two standard deviations of luck


class Guard:
    """Watches the score, and says when to throw at random."""

    def __init__(self) -> None:
        self._standing = 0.0
        self._form = self._lost_on_form = 0.0

    @property
    def active(self) -> bool:
        # With stakes an opponent can fake good form, so the bar rises with what that has cost.
        bar = GOOD_FORM + max(0, self._lost_on_form - LIMIT)
        return self._standing <= -LIMIT and self._form < bar

    def learn(self, result: float, result_of_reply: float) -> None:
        """Take in a throw's result, and the result that the reply to the forecast had earned."""
        if self._standing <= -LIMIT and not self.active:
            self._lost_on_form = max(0, self._lost_on_form - result)
        self._standing = min(self._standing + result, CUSHION)
        self._form = self._form * FORM_MEMORY + result_of_reply
