"""The hands, who beats whom, and for how much.

Every hand has a number, which is its index in its set: 0 rock, 1 paper, 2 scissors, 3 Spock and
4 lizard in the built-in ones. Bots throw numbers; people and screens use the enums below.
"""

import os
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from functools import cached_property
from typing import Any, ClassVar, Self, TypeVar, cast

from rps_widgets.common.text import is_ordinary, listed

WIN, TIE, LOSS = 1, 0, -1
MIN_HANDS, MAX_HANDS, MAX_NAME_LENGTH, MAX_PAY = 3, 15, 24, 100

Payoffs = tuple[tuple[int, ...], ...]  # indexed by your hand, and then by the opponent's
Value = TypeVar("Value")


class Hands:
    """A game of 3 to 15 hands. Each key beats its values, and a pair that is not named ties.

    A win pays 1, unless `pays` names more for the winning hand. `pictures` gives a hand an emoji,
    an image file or a built-in drawing, such as "rock".

    >>> heavy = Hands({"rock": "scissors", "paper": "rock", "scissors": "paper"}, pays={"rock": 2})
    >>> heavy.equilibrium
    {'rock': 0.25, 'paper': 0.5, 'scissors': 0.25}
    """

    def __init__(
        self,
        beats: Mapping[str, str | Iterable[str]],
        *,
        pays: Mapping[str, int] | None = None,
        pictures: Mapping[str, str | os.PathLike[str]] | None = None,
    ) -> None:
        self.names = _checked_names(beats)
        self._numbers = {_key(name): number for number, name in enumerate(self.names)}
        beaten = [self._numbers_of(losers, name) for name, losers in beats.items()]
        self.outcomes = _outcomes(self.names, beaten)
        """`outcomes[own][other]` is WIN, TIE or LOSS."""
        self.pays = tuple(map(_checked_pay, self.names, self._by_number("pays", pays, 1)))
        self.gains = tuple(
            tuple(result * self.pays[own if result == WIN else n] for n, result in enumerate(row))
            for own, row in enumerate(self.outcomes)
        )
        """`gains[own][other]` is the points won less the points conceded."""
        self.pictures: tuple[str, ...] = self._by_number("pictures", pictures, "")
        """For each hand an emoji, a drawing's name, an image as a data URL, or nothing."""
        if pictures:
            from rps_widgets.common.pictures import read_picture  # a bot's process needs none

            self.pictures = tuple(map(read_picture, self.names, self.pictures))

    def __len__(self) -> int:
        return len(self.names)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hands) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        return f"Hands({self.beats}{f', pays={self.stakes}' * bool(self.stakes)})"

    def __getstate__(self) -> dict[str, object]:
        # An enum that was made at run time cannot be pickled.
        return {name: value for name, value in vars(self).items() if name != "members"}

    @property
    def beats(self) -> dict[str, list[str]]:
        return {
            name: [self.names[n] for n in self.beaten_by(hand)]
            for hand, name in enumerate(self.names)
        }

    @property
    def stakes(self) -> dict[str, int]:
        """The hands that pay more than 1."""
        return {name: pay for name, pay in zip(self.names, self.pays, strict=True) if pay > 1}

    @property
    def equilibrium(self) -> dict[str, float]:
        """The mix that nobody can beat on average. Among such mixes, it uses the most hands."""
        from rps_widgets.common.equilibrium import equilibrium  # `fractions` is slow to import

        return dict(zip(self.names, equilibrium(self.gains), strict=True))

    @property
    def margin_in_words(self) -> str:
        return "points won minus points conceded" if self.stakes else "wins minus losses"

    @property
    def steps(self) -> tuple[str, ...]:
        """The next hand is the same, beats the last one, loses to it, or ties with it."""
        has_other_ties = any(row.count(TIE) > 1 for row in self.outcomes)
        return ("same", "up", "down", "aside") if has_other_ties else ("same", "up", "down")

    @property
    def has_wins(self) -> bool:
        return any(map(any, self.outcomes))

    @property
    def is_built_in(self) -> bool:
        return self in (THREE, FIVE)

    @cached_property
    def members(self) -> "type[Hand]":
        """The enum of these hands."""
        if (built_in := hand_set(self)) is not self:
            return built_in.members
        make_enum: Any = Hand
        members = make_enum("Hand", {f"HAND_{hand}": hand for hand in range(len(self))})
        members.hands = self
        return cast(type[Hand], members)

    def find(self, name: str) -> int | None:
        """Return the number of the hand called `name`, ignoring case and outer spaces."""
        return self._numbers.get(_key(name))

    def outcome(self, own: int, other: int) -> int:
        return self.outcomes[own][other]

    def beaten_by(self, hand: int) -> list[int]:
        return [other for other, result in enumerate(self.outcomes[hand]) if result == WIN]

    def step(self, before: int, after: int) -> int:
        """Return the index in `steps` of a change of hand."""
        if before == after:
            return 0
        return {WIN: 1, LOSS: 2, TIE: 3}[self.outcomes[after][before]]

    def spoken(self, hand: int) -> str:
        """Return a hand's name as it stands in a sentence."""
        return "Spock" if self.names[hand] == "spock" else self.names[hand]

    def verdict(self, own: int, other: int) -> str:
        """Say how two hands compare.

        >>> FIVE.verdict(0, 3), FIVE.verdict(1, 1)
        ('Spock beats rock', 'both threw paper')
        """
        if own == other:
            return f"both threw {self.spoken(own)}"
        if self.outcomes[own][other] == TIE:
            return f"{self.spoken(own)} ties with {self.spoken(other)}"
        winner, loser = (own, other) if self.outcomes[own][other] == WIN else (other, own)
        points = f", for {self.pays[winner]} points" * (self.pays[winner] > 1)
        return f"{self.spoken(winner)} beats {self.spoken(loser)}{points}"

    def picture(self, hand: int) -> bytes:
        """Return a hand's picture as SVG."""
        from rps_widgets.common.pictures import as_svg

        return as_svg(self.pictures[hand], self.names[hand], hand)

    def _identity(self) -> tuple[object, ...]:
        return self.names, self.outcomes, self.pays, self.pictures

    def _numbers_of(self, losers: object, winner: str) -> set[int]:
        if isinstance(losers, Mapping):
            raise TypeError(
                f"{winner!r} needs a list of only the hands that it beats, not the table "
                f"{losers!r:.60}. Give the points for a win as pays="
            )
        names = losers if isinstance(losers, Iterable) and not isinstance(losers, str) else [losers]
        return {self._number(name, f"{winner!r} beats") for name in names}

    def _number(self, name: object, context: str) -> int:
        if not isinstance(name, str) or (number := self.find(name)) is None:
            hands = ", ".join(self.names)
            raise ValueError(f"{context} {name!r:.60}, which is not one of the hands: {hands}")
        return number

    def _by_number(self, what: str, by_name: object, default: Value) -> tuple[Value, ...]:
        if not isinstance(by_name, Mapping | None):
            raise TypeError(
                f"{what} must be a dict with the hands' names as keys, not {by_name!r:.60}"
            )
        pairs = (by_name or {}).items()
        given = {self._number(name, f"{what} names"): value for name, value in pairs}
        if len(given) < len(pairs):
            raise ValueError(f"{what} names the same hand twice")
        return tuple(given.get(hand, default) for hand in range(len(self)))


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip().casefold())


def _checked_names(beats: object) -> tuple[str, ...]:
    if not isinstance(beats, Mapping):
        raise TypeError(f"Hands takes a dict of each hand and what it beats, not {beats!r:.60}")
    if not MIN_HANDS <= len(beats) <= MAX_HANDS:
        raise ValueError(f"a game needs {MIN_HANDS} to {MAX_HANDS} hands, not {len(beats)}")
    names: dict[str, str] = {}
    for given in beats:
        name = unicodedata.normalize("NFC", given.strip()) if isinstance(given, str) else ""
        if not (0 < len(name) <= MAX_NAME_LENGTH and all(map(is_ordinary, name))):
            rule = f"1 to {MAX_NAME_LENGTH} characters on one line"
            raise ValueError(f"a hand's name must be {rule}, not {given!r:.60}")
        if _key(name) in names:
            raise ValueError(f"{names[_key(name)]!r} and {given!r} are the same name")
        names[_key(name)] = name
    return tuple(names.values())


def _checked_pay(name: str, pay: object) -> int:
    if type(pay) is not int or not 1 <= pay <= MAX_PAY:
        raise ValueError(f"{name!r} must pay a whole number from 1 to {MAX_PAY}, not {pay!r:.60}")
    return pay


def _outcomes(names: Sequence[str], beaten: Sequence[set[int]]) -> Payoffs:
    for own, losers in enumerate(beaten):
        if own in losers:
            raise ValueError(f"{names[own]!r} cannot beat itself")
        if mutual := [other for other in losers if own in beaten[other]]:
            raise ValueError(f"{names[own]!r} and {names[mutual[0]]!r} cannot beat each other")
    hands = range(len(names))
    return tuple(tuple((b in beaten[a]) - (a in beaten[b]) for b in hands) for a in hands)


class Hand(Enum):
    """One hand of a set."""

    _value_: int
    hands: ClassVar[Hands]

    @property
    def value(self) -> int:
        return self._value_

    @property
    def picture(self) -> bytes:
        """The hand's picture as SVG, for `Image(value=hand.picture, format="svg+xml")`."""
        return self.hands.picture(self.value)

    def __reduce_ex__(self, _protocol: object) -> tuple[Any, ...]:
        return _member, (self.hands, self.value)

    def __str__(self) -> str:
        """Return the display name.

        >>> str(Rps.ROCK)
        'rock'
        """
        return self.hands.names[self._value_]

    @classmethod
    def get_rps(cls, name: "str | Hand") -> Self:
        """Return the hand called `name`, ignoring case and outer spaces.

        >>> Rps.get_rps("  Paper ")
        <Rps.PAPER: 1>
        >>> Rps.get_rps("well")
        Traceback (most recent call last):
        ValueError: 'well' is not a move: choose rock, paper or scissors
        """
        if isinstance(name, cls):
            return name
        hand = cls.hands.find(str(name)) if isinstance(name, str | Hand) else None
        if hand is None:
            raise ValueError(f"{name!r:.60} is not a move: choose {listed(cls, 'or')}")
        return cls(hand)

    def tie(self, other: "str | Hand") -> bool:
        """Return whether `other`, a hand or its name, ties with this hand.

        >>> Rps.ROCK.tie(Rps.ROCK), Rps.ROCK.tie("paper")
        (True, False)
        """
        return self.hands.outcome(self.value, self.get_rps(other).value) == TIE

    def win(self, other: "str | Hand") -> bool:
        """Return whether this hand beats `other`, a hand or its name.

        >>> Rps.ROCK.win(Rps.SCISSORS), Rps.ROCK.win("paper"), Rps.ROCK.win(Rps.ROCK)
        (True, False, False)
        """
        return self.hands.outcome(self.value, self.get_rps(other).value) == WIN


def _member(hands: Hands, number: int) -> Hand:
    return hands.members(number)


class Rps(Hand):
    """The three classic hands.

    >>> [str(hand) for hand in Rps]
    ['rock', 'paper', 'scissors']
    >>> Rps.PAPER.win(Rps.ROCK)
    True
    """

    ROCK = 0
    PAPER = 1
    SCISSORS = 2

    @property
    def wins_over(self) -> str:
        """The name of the one hand that this hand beats.

        >>> Rps.ROCK.wins_over
        'scissors'
        """
        return next(str(other) for other in Rps if self.win(other))


class Rpsls(Hand):
    """The five hands of Sam Kass and Karen Bryla's variant: each beats two others.

    >>> [str(hand) for hand in Rpsls if Rpsls.SPOCK.win(hand)]
    ['rock', 'scissors']
    """

    ROCK = 0
    PAPER = 1
    SCISSORS = 2
    SPOCK = 3
    LIZARD = 4


THREE = Rps.hands = Hands({"rock": "scissors", "paper": "rock", "scissors": "paper"})
FIVE = Rpsls.hands = Hands(
    {
        "rock": ["scissors", "lizard"],
        "paper": ["rock", "spock"],
        "scissors": ["paper", "lizard"],
        "spock": ["rock", "scissors"],
        "lizard": ["paper", "spock"],
    }
)
THREE.members, FIVE.members = Rps, Rpsls

# These serve the games whose hands are fixed. The first three keep their relations among the five.
NAMES, outcome, spoken, verdict = FIVE.names, FIVE.outcome, FIVE.spoken, FIVE.verdict


def hand_set(hands: int | Hands) -> Hands:
    """Return what a `hands=` argument stands for.

    >>> hand_set(4)
    Traceback (most recent call last):
    ValueError: hands must be 3 or 5, or your own Hands(...), not 4
    """
    if isinstance(hands, Hands):
        return {THREE: THREE, FIVE: FIVE}.get(hands, hands)
    if type(hands) is not int or hands not in (3, 5):
        raise ValueError(f"hands must be 3 or 5, or your own Hands(...), not {hands!r:.60}")
    return THREE if hands == 3 else FIVE
