"""Hands that notice when a bot compares them with a spelling that no history has, such as "Rock".

They are far slower than plain ones, so a bot gets them only in a few rounds.
"""

import ast
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, repeat
from typing import Any

FIRST_ROUNDS, LATER_ROUNDS = 4, (8, 16, 32, 64, 128, 256, 512, 900)
_WATCHED = [
    number <= FIRST_ROUNDS or number in LATER_ROUNDS for number in range(1, max(LATER_ROUNDS) + 1)
]

Line = tuple[str, int]  # a file and a line in it


def watched_rounds(may_watch: bool) -> Iterator[bool]:
    return chain(_WATCHED if may_watch else (), repeat(False))


@cache
def tells_watched_from_plain(source: str) -> bool:
    """Return whether code could see that a hand is watched, by `type(hand)` or `hand is 0`."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return False
    for node in ast.walk(tree):
        match node:
            case ast.Compare(comparators=[ast.Constant(None | True | False)]):
                pass
            case ast.Compare(ops=[ast.Is() | ast.IsNot()]):
                return True
            case ast.Name("type") | ast.Attribute(attr="intern" | "__class__"):
                return True
    return False


class Spelling:
    """`words` is what the history holds for each of the hands with these `names`."""

    def __init__(self, words: Sequence[str | int], names: Sequence[str]) -> None:
        self.words, self._names = words, [name.lower() for name in names]
        self._compared: dict[Line, dict[str | int, None]] = defaultdict(dict)

    def watched(self, word: str | int) -> Any:
        hand: Any = WatchedWord(word) if isinstance(word, str) else WatchedNumber(word)
        hand.spelling = self
        return hand

    def notice(self, other: object) -> None:
        """Record what the caller of the calling method compares a hand with."""
        if type(other) is str or type(other) is int:
            frame = sys._getframe(2)
            self._compared[frame.f_code.co_filename, frame.f_lineno][other] = None

    def mistakes(self) -> Iterator[tuple[Line, str | int, str | int]]:
        """Yield each line's first wrong spelling, unless the line has the right one as well."""
        for line, others in self._compared.items():
            meant = ((other, self._meant_by(other)) for other in others if other not in self.words)
            wrong = [(line, other, word) for other, word in meant if word is not None]
            yield from [mistake for mistake in wrong if mistake[2] not in others][:1]

    def _meant_by(self, other: str | int) -> str | int | None:
        if isinstance(other, int):
            return self.words[other] if 0 <= other < len(self.words) else None
        start = other.strip().lower()
        hands = (hand for hand, name in enumerate(self._names) if start and name.startswith(start))
        return next((self.words[hand] for hand in hands), None)


class Watched:
    """A mixin for `str` or `int`, which notices comparisons and changes no result."""

    spelling: Spelling

    def __eq__(self, other: object) -> bool:
        self.spelling.notice(other)
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        self.spelling.notice(other)
        return super().__ne__(other)

    def __hash__(self) -> int:
        return super().__hash__()

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return type(self).__bases__[1], (str(self),)  # a copy is a plain value


class WatchedWord(Watched, str):
    pass


class WatchedNumber(Watched, int):
    pass


class WatchedLetters(Watched, str):
    """A whole history as one string."""

    def __getitem__(self, index: Any) -> Any:
        return self.spelling.watched(super().__getitem__(index))

    def __contains__(self, other: Any) -> bool:
        self.spelling.notice(other)
        return super().__contains__(other)

    def count(self, other: str, *limits: Any) -> int:
        self.spelling.notice(other)
        return super().count(other, *limits)


# An error's message names the type, and must read as it does in the other rounds.
WatchedWord.__name__ = WatchedLetters.__name__ = "str"
WatchedNumber.__name__ = "int"
