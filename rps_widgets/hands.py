"""The hands, and who beats whom.

Every hand has a number: 0 rock, 1 paper, 2 scissors, 3 Spock, 4 lizard. Bots throw
numbers; people and screens use the enums below.
"""

from enum import Enum
from typing import Self

NAMES = ("rock", "paper", "scissors", "spock", "lizard")

WIN, TIE, LOSS = 1, 0, -1


def outcome(own: int, other: int) -> int:
    """Return WIN, TIE or LOSS for the hand numbered `own`.

    The first three hands keep their relations among the five, so one rule serves both games.

    >>> outcome(1, 0), outcome(0, 0), outcome(0, 3)
    (1, 0, -1)
    """
    if own == other:
        return TIE
    return WIN if (own - other) % len(NAMES) % 2 else LOSS


# OUTCOMES[own][other] is for the loops that run millions of times.
OUTCOMES = [[outcome(own, other) for other in range(len(NAMES))] for own in range(len(NAMES))]


def spoken(hand: int) -> str:
    """Return a hand's name as it stands in a sentence.

    >>> spoken(0), spoken(3)
    ('rock', 'Spock')
    """
    name = NAMES[hand]
    return "Spock" if name == "spock" else name


class Hand(Enum):
    """What the three-hand and the five-hand set have in common."""

    _value_: int

    def __str__(self) -> str:
        """Return the display name.

        >>> str(Rps.ROCK)
        'rock'
        """
        return NAMES[self.value]

    @classmethod
    def get_rps(cls, name: "str | Hand") -> Self:
        """Return the hand called `name`, ignoring case and outer spaces.

        >>> Rps.get_rps("  Paper ")
        <Rps.PAPER: 1>
        >>> Rps.get_rps("well")
        Traceback (most recent call last):
        ValueError: 'well' is not a move: choose rock, paper or scissors
        """
        hand = cls.__members__.get(str(name).strip().upper())
        if hand is None:
            *names, last = cls
            choices = ", ".join(map(str, names))
            raise ValueError(f"{name!r:.60} is not a move: choose {choices} or {last}")
        return hand

    def tie(self, other: "str | Hand") -> bool:
        """Return whether `other`, a hand or its name, is the same hand.

        >>> Rps.ROCK.tie(Rps.ROCK), Rps.ROCK.tie("paper")
        (True, False)
        """
        return self is self.get_rps(other)

    def win(self, other: "str | Hand") -> bool:
        """Return whether this hand beats `other`, a hand or its name.

        >>> Rps.ROCK.win(Rps.SCISSORS), Rps.ROCK.win("paper"), Rps.ROCK.win(Rps.ROCK)
        (True, False, False)
        """
        return outcome(self.value, self.get_rps(other).value) == WIN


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


def hand_set(hands: int) -> type[Hand]:
    """Return the enum for a game of 3 or 5 hands.

    >>> hand_set(4)
    Traceback (most recent call last):
    ValueError: hands must be 3 or 5, not 4
    """
    if type(hands) is not int or hands not in (3, 5):
        raise ValueError(f"hands must be 3 or 5, not {hands!r}")
    return Rps if hands == 3 else Rpsls


def beaten_by(hand: int, hands: int) -> list[int]:
    """Return the hands that `hand` beats in a game of 3 or 5.

    >>> beaten_by(0, 3), beaten_by(0, 5)
    ([2], [2, 4])
    """
    return [other for other in range(hands) if outcome(hand, other) == WIN]


def verdict(one: int, other: int) -> str:
    """Say how two hands compare.

    >>> verdict(0, 3), verdict(1, 1)
    ('Spock beats rock', 'both threw paper')
    """
    if one == other:
        return f"both threw {spoken(one)}"
    winner, loser = (one, other) if outcome(one, other) == WIN else (other, one)
    return f"{spoken(winner)} beats {spoken(loser)}"
