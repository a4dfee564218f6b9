"""The histories that users' own bots are given, and how their answers are read."""

import operator
from collections.abc import Sequence
from typing import NoReturn, SupportsIndex

from rps_widgets.hands import Hand, Hands

INITIALS = {"r": "rock", "p": "paper", "s": "scissors"}


class NotAMoveError(ValueError):
    """A bot answered with something that is not a move."""

    def __init__(self, answer: object, hint: str) -> None:
        self.answer, self.hint = f"{answer!r:.60}", hint
        super().__init__(f"{self.answer} is not a move. {hint}")


class Moves(list[str]):
    """A list of move names that a bot cannot change. It subclasses `list` for speed."""

    def _refuse(self, *_args: object, **_kwargs: object) -> NoReturn:
        raise TypeError("the history is read-only: change a copy, such as list(theirs)")

    append = clear = extend = insert = pop = remove = reverse = sort = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[type, tuple[list[str]]]:
        # A copy is a plain list, which the bot may change.
        return list, (list(self),)


Moves.__name__ = "list"  # Python's errors name the type, and a beginner knows it as a list


def read_move(answer: object, hands: Hands) -> int:
    """Return the number of the hand that a bot means by a name, an initial or a number.

    >>> from rps_widgets.hands import FIVE
    >>> read_move(" Paper", FIVE), read_move("S", FIVE), read_move(4, FIVE)
    (1, 2, 4)
    """
    if type(answer) is int and 0 <= answer < len(hands):  # asking `SupportsIndex` is slow
        return answer
    if isinstance(answer, str | Hand):
        return _read_name(str(answer), hands)
    if answer is None:
        raise NotAMoveError(answer, "Every path through the function must `return` a move.")
    if isinstance(answer, SupportsIndex) and not isinstance(answer, bool | Sequence):
        try:
            number = operator.index(answer)
        except TypeError:  # an array of several numbers
            raise NotAMoveError(answer, "Return one move, not several.") from None
        if not 0 <= number < len(hands):
            raise NotAMoveError(number, f"Return a number from 0 to {len(hands) - 1}, or a name.")
        return number
    if isinstance(answer, float):
        raise NotAMoveError(answer, "Return a whole number, not a float: write `//` for `/`.")
    if callable(answer):
        raise NotAMoveError(answer, "That is a function. Call it, with `( )` after its name.")
    kind = type(answer).__name__
    raise NotAMoveError(answer, f"Return one name, such as {hands.names[0]!r}, not a {kind}.")


def _read_name(answer: str, hands: Hands) -> int:
    name, names = answer.strip().lower(), hands.names
    for meaning in (name, INITIALS.get(name, name)):
        if (number := hands.find(meaning)) is not None:
            return number
    from difflib import get_close_matches  # it is slow to import, and every worker loads this file

    if close := get_close_matches(name[:60], names, n=1):
        raise NotAMoveError(answer, f"Did you mean {close[0]!r}?")
    raise NotAMoveError(answer, f"Return one of {', '.join(names)}.")
