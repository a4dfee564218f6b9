"""Bots that count the opponent's hands and answer the counts."""

from abc import abstractmethod

from rps_widgets.bots.base import BuiltInBot
from rps_widgets.bots.explanation import BEFORE_FIRST_THROW, NO_IDEA, Explanation, times
from rps_widgets.hands import Hands


class CountingBot(BuiltInBot):
    """Keeps one tally of the opponent's hands for each situation that it tells apart."""

    def __init__(self, hands: int | Hands = 3, seed: int | None = None) -> None:
        super().__init__(hands, seed)
        self._tallies: dict[int | None, list[int]] = {}
        self._situation: int | None = None
        self._consulted: tuple[int | None, list[int]] | None = None

    def explain(self) -> Explanation:
        if self._consulted is None:
            return BEFORE_FIRST_THROW
        situation, tally = self._consulted
        seen, highest = sum(tally), max(tally)
        # Laplace's rule: adding one to each count keeps a short tally from looking certain.
        forecast = tuple((count + 1) / (seen + self.hands) for count in tally)
        if not seen:
            return Explanation(forecast, NO_IDEA)
        opening = "You" if situation is None else f"After {self.game.spoken(situation)} you"
        hand = self.game.spoken(tally.index(highest))
        return Explanation(forecast, f"{opening} threw {hand} {times(highest, seen)}.")

    @abstractmethod
    def _situation_after(self, other: int) -> int | None:
        """Name the tally to use once the opponent has thrown `other`."""

    def _tally(self) -> list[int]:
        return self._tallies.setdefault(self._situation, [0] * self.hands)

    def _decide(self) -> int:
        return self._best_reply(self._tally())

    def _learn(self, own: int, other: int) -> None:
        tally = self._tally()
        self._consulted = self._situation, tally.copy()
        tally[other] += 1
        self._situation = self._situation_after(other)


class Frequency(CountingBot):
    """Answers the opponent's overall mix of hands."""

    def _situation_after(self, other: int) -> None:
        return None


class Markov(CountingBot):
    """Answers what has followed the opponent's last hand: a first-order Markov chain."""

    def _situation_after(self, other: int) -> int:
        return other
