"""Makes a bot of a user's function."""

from collections.abc import Callable, Sequence

from rps_widgets.bots.moves import Moves, read_move
from rps_widgets.hands import Hands

# Given its own moves so far and the opponent's, a strategy returns its next move.
Strategy = Callable[[Sequence[str], Sequence[str]], object]


class FunctionBot:
    """Makes a bot of a function such as `def play(mine, theirs): return "rock"`."""

    def __init__(self, strategy: Strategy, hands: Hands) -> None:
        self._strategy = strategy
        self._hands = hands
        self._mine, self._theirs = Moves(), Moves()

    def choose(self) -> int:
        return read_move(self._strategy(self._mine, self._theirs), self._hands)

    def observe(self, own: int, other: int) -> None:
        list.append(self._mine, self._hands.names[own])
        list.append(self._theirs, self._hands.names[other])
