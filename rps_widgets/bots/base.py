"""What a bot is, and what the built-in bots share."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from operator import mul
from typing import Protocol, runtime_checkable

from rps_widgets.bots.explanation import Explanation
from rps_widgets.hands import Hands, hand_set


@runtime_checkable
class Bot(Protocol):
    """Anything that throws hands: 0 rock, 1 paper, 2 scissors, 3 Spock, 4 lizard."""

    def choose(self) -> int:
        """Return the hand for the coming throw."""

    def observe(self, own: int, other: int) -> None:
        """Learn what both sides threw."""


class ResettableBot(ABC):
    """A bot that a game resets, because it cannot create a new one."""

    @abstractmethod
    def reset(self) -> None:
        """Forget the game so far."""


class BuiltInBot(ABC):
    """The base of the built-in bots. Each decides once a throw and can explain its choice."""

    def __init__(self, hands: int | Hands = 3, seed: int | None = None) -> None:
        self.game = hand_set(hands)
        self.hands = len(self.game)
        self._legal = range(self.hands)
        self._seed, self._rng = seed, random.Random(seed)
        self._choice: int | None = None

    @property
    def has_used_chance(self) -> bool:
        """Whether another seed could have made it play otherwise so far."""
        return self._rng.getstate() != random.Random(self._seed).getstate()

    def choose(self) -> int:
        """Return the hand for the coming throw: the same one until `observe` is called."""
        if self._choice is None:
            self._choice = self._decide()
        return self._choice

    def observe(self, own: int, other: int) -> None:
        """Learn what both sides threw. In a replay, `own` need not be the chosen hand."""
        if own not in self._legal or other not in self._legal:
            raise ValueError(
                f"hands are numbered 0 to {self.hands - 1}: got {own!r:.30} and {other!r:.30}"
            )
        # The bot decides even if nobody asked, to keep its random generator in step. A bot that is
        # shown a recorded game then ends in the same state as the bot that played it.
        self.choose()
        self._learn(int(own), int(other))
        self._choice = None

    @abstractmethod
    def explain(self) -> Explanation:
        """Say what lay behind the throw observed last. Asking changes nothing."""

    @abstractmethod
    def _decide(self) -> int:
        """Pick the hand for the coming throw."""

    @abstractmethod
    def _learn(self, own: int, other: int) -> None:
        """Take in a throw."""

    def _any_hand(self) -> int:
        return self._rng.randrange(self.hands)

    def _best_reply(self, weights: Sequence[float]) -> int:
        """Return the hand that gains most if the opponent throws in proportion to `weights`."""
        gains = [sum(map(mul, weights, row)) for row in self.game.gains]
        best = max(gains)
        return self._rng.choice([own for own, gain in enumerate(gains) if gain == best])
