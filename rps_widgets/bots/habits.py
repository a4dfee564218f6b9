"""Bots that follow one habit and forecast nothing."""

from typing import ClassVar

from rps_widgets.bots.base import BuiltInBot
from rps_widgets.bots.explanation import Explanation
from rps_widgets.hands import WIN, Hands

FIRST_HAND = 0  # rock, in the built-in sets


class Habit(BuiltInBot):
    """A bot that remembers the last throw and nothing else."""

    habit: ClassVar[str]
    _last: tuple[int, int] | None = None

    def explain(self) -> Explanation:
        return Explanation(None, self.habit.format(first=self.game.spoken(FIRST_HAND)))

    def _learn(self, own: int, other: int) -> None:
        self._last = own, other


class Uniform(Habit):
    """Throws at random. In the built-in sets, nobody can beat that on average."""

    habit = "It throws every hand with the same chance, whatever you do."

    def _decide(self) -> int:
        return self._any_hand()


class Constant(Habit):
    """Always throws the first hand."""

    habit = "It always throws {first}."

    def _decide(self) -> int:
        return FIRST_HAND


class Cycle(Habit):
    """Throws the hands in order, and then starts again."""

    habit = "It goes through the hands in order, starting from {first}."

    def _decide(self) -> int:
        if self._last is None:
            return FIRST_HAND
        own, _ = self._last
        return (own + 1) % self.hands


class Copycat(Habit):
    """Throws what the opponent just threw."""

    habit = "It throws the hand that you threw last."

    def _decide(self) -> int:
        if self._last is None:
            return self._any_hand()
        _, other = self._last
        return other


class WinStayLoseShift(Habit):
    """Repeats a winning hand; after a loss or a tie it takes the next hand in order."""

    habit = "It keeps a hand that won and moves on from one that did not."

    def _decide(self) -> int:
        if self._last is None:
            return self._any_hand()
        own, other = self._last
        return own if self.game.outcome(own, other) == WIN else (own + 1) % self.hands


class Biased(Habit):
    """Random, but with a favourite hand that the seed picks."""

    FAVOURITE_SHARE = 0.6

    def __init__(self, hands: int | Hands = 3, seed: int | None = None) -> None:
        super().__init__(hands, seed)
        self._favourite = self._any_hand()

    def explain(self) -> Explanation:
        favourite, share = self.game.spoken(self._favourite), self.FAVOURITE_SHARE
        return Explanation(None, f"It throws at random, but {favourite} {share:.0%} of the time.")

    def _decide(self) -> int:
        if self._rng.random() < self.FAVOURITE_SHARE:
            return self._favourite
        return (self._favourite + self._rng.randrange(1, self.hands)) % self.hands
