"""The cards. A card is its name: "rock 5", "wild" or "challenge"."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from rps_widgets.engine.rules import without
from rps_widgets.hands import NAMES

SUITS = NAMES[:3]
RANKS = range(1, 10)
WILD, CHALLENGE = "wild", "challenge"
SPECIAL_POINTS = 15


class Face(NamedTuple):
    suit: str
    rank: int


FACES = {f"{suit} {rank}": Face(suit, rank) for suit in SUITS for rank in RANKS}
"""The natural cards: all but the wilds and the challenges."""

DECK = (*FACES, *FACES, *FACES, *[WILD] * 6, *[CHALLENGE] * 3)

RuleSet = Literal["original", "full"]


class Variant(NamedTuple):
    """The settings in which the two rule sets differ."""

    deck: tuple[str, ...]
    hand_size: int
    one_play_a_turn: bool = False  # a turn lays the phase or adds one card
    own_piles_only: bool = False
    first_turn_is_safe: bool = False  # nobody misses their first turn of a round
    stock_runs_out: bool = False  # it is not refilled, so a round ends even if no card fits


VARIANTS: dict[RuleSet, Variant] = {
    "original": Variant(DECK, hand_size=8),
    "full": Variant(
        without(DECK, WILD, WILD, WILD),
        hand_size=10,
        one_play_a_turn=True,
        own_piles_only=True,
        first_turn_is_safe=True,
        stock_runs_out=True,
    ),
}

Card = Annotated[str, Meta(pattern=rf"^(({'|'.join(SUITS)}) [1-9]|{WILD}|{CHALLENGE})\Z")]
Cards = tuple[Card, ...]


def points(card: str) -> int:
    """Return what a card costs when it is left over.

    >>> points("paper 7"), points("wild")
    (7, 15)
    """
    return FACES[card].rank if card in FACES else SPECIAL_POINTS


def in_order(cards: Cards, by_suit: bool) -> list[str]:
    """Sort by rank or by suit, with the special cards last."""

    def sort_key(card: str) -> tuple[int, ...]:
        if card not in FACES:
            return len(DECK), card == CHALLENGE
        suit, rank = SUITS.index(FACES[card].suit), FACES[card].rank
        return (suit, rank) if by_suit else (rank, suit)

    return sorted(cards, key=sort_key)
