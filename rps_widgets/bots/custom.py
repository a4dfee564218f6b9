"""Opponents that users write themselves."""

import operator
from collections.abc import Callable, Sequence
from typing import SupportsIndex, overload

from rps_widgets.hands import NAMES, hand_set

# Given its own moves so far and the opponent's, a strategy returns its next move.
Strategy = Callable[[Sequence[str], Sequence[str]], object]


class Moves(Sequence[str]):
    """A read-only view of a list of move names, which costs the same however long that is."""

    def __init__(self, names: list[str]) -> None:
        self._names = names

    def __len__(self) -> int:
        return len(self._names)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        return self._names[index]

    def __eq__(self, other: object) -> bool:
        return self._names == other

    def __repr__(self) -> str:
        return repr(self._names)


def read_move(answer: object, hands: int) -> int:
    """Return the number of the hand that a bot means by a name, a hand or a number.

    >>> read_move(" Paper", 3), read_move(4, 5)
    (1, 4)
    """
    if answer is None:
        raise ValueError("the opponent returned None: is a `return` missing?")
    if isinstance(answer, SupportsIndex) and not isinstance(answer, bool):
        number = operator.index(answer)
        if not 0 <= number < hands:
            raise ValueError(f"{number} is not a move: choose a number from 0 to {hands - 1}")
        return number
    return hand_set(hands).get_rps(str(answer)).value


class FunctionBot:
    """Makes a bot of a function such as `def play(mine, theirs): return "rock"`."""

    def __init__(self, strategy: Strategy, hands: int) -> None:
        self._strategy = strategy
        self._hands = hands
        self._mine: list[str] = []
        self._theirs: list[str] = []

    def choose(self) -> int:
        return read_move(self._strategy(Moves(self._mine), Moves(self._theirs)), self._hands)

    def observe(self, own: int, other: int) -> None:
        self._mine.append(NAMES[own])
        self._theirs.append(NAMES[other])
