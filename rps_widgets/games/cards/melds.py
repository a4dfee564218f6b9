"""The phases, the groups that they ask for, and the piles that those become."""

from functools import cache
from typing import Literal, NamedTuple

from msgspec.structs import replace

from rps_widgets.engine.rules import Count, Data
from rps_widgets.games.cards.deck import FACES, RANKS, SUITS, WILD, Cards

Kind = Literal["cycle", "run", "suit", "set", "chain"]
SIZES: dict[Kind, int] = {"cycle": 3, "run": 3, "suit": 6, "set": 3, "chain": 5}

PHASES: tuple[tuple[Kind, ...], ...] = (
    ("cycle", "run"),
    ("suit",),
    ("set", "set"),
    ("cycle", "cycle"),
    ("chain",),
)
QUICK_PHASES = 3


class Slot(NamedTuple):
    """A place in a group. `None` takes any suit, or any rank."""

    suit: str | None
    rank: int | None

    def __str__(self) -> str:
        return " ".join(["any"] * (None in self) + [str(part) for part in self if part])

    def takes(self, card: str) -> bool:
        return card in fitting(self)


@cache
def fitting(slot: Slot) -> set[str]:
    """Return the natural cards that a slot takes."""
    of_suit = (card for card in FACES if slot.suit in (None, FACES[card].suit))
    return {card for card in of_suit if slot.rank in (None, FACES[card].rank)}


Shape = tuple[Slot, ...]


@cache
def shapes(kind: Kind) -> list[Shape]:
    """Return every way in which a group of this kind can be made.

    >>> [str(slot) for slot in shapes("chain")[0]]
    ['rock 1', 'paper 2', 'scissors 3', 'rock 4', 'paper 5']
    """
    steps = range(SIZES[kind])
    lows = RANKS[: 1 - SIZES[kind]]  # runs do not wrap
    match kind:
        case "cycle":
            return [tuple(Slot(suit, rank) for suit in SUITS) for rank in RANKS]
        case "set":
            return [(Slot(None, rank),) * SIZES[kind] for rank in RANKS]
        case "suit":
            return [(Slot(suit, None),) * SIZES[kind] for suit in SUITS]
        case "run":
            return [tuple(Slot(None, low + n) for n in steps) for low in lows]
        case "chain":  # in the order of the suits, each beats the one before
            starts = [(low, first) for low in lows for first in range(3)]
            return [tuple(Slot(SUITS[(s + n) % 3], low + n) for n in steps) for low, s in starts]


class Pile(Data, frozen=True):
    """A group on the table. A run's or a chain's cards go from low to high."""

    owner: Count
    kind: Kind
    cards: Cards

    @property
    def ascends(self) -> bool:
        return self.kind in ("run", "chain")

    @property
    def ranks(self) -> range:
        """The ranks that the cards of an ascending pile stand for."""
        index, card = self._first_natural
        low = FACES[card].rank - index
        return range(low, low + len(self.cards))

    @property
    def openings(self) -> list[Slot]:
        """What can be added. The high end of a run comes first."""
        if self.ascends:
            return [Slot(None, r) for r in (self.ranks[-1] + 1, self.ranks[0] - 1) if r in RANKS]
        suit, rank = FACES[self._first_natural[1]]
        return [Slot(suit, None) if self.kind == "suit" else Slot(None, rank)]

    def takes(self, card: str) -> bool:
        return any(card == WILD or slot.takes(card) for slot in self.openings)

    def extended(self, card: str, low: bool = False) -> "Pile":
        """Add a card that fits. Where a wild fits both ends of a run, `low` decides."""
        ends = [slot for slot in self.openings if card == WILD or slot.takes(card)]
        in_front = self.ascends and ends[-low].rank == self.ranks[0] - 1
        return replace(self, cards=(card, *self.cards) if in_front else (*self.cards, card))

    @property
    def _first_natural(self) -> tuple[int, str]:
        return next((index, card) for index, card in enumerate(self.cards) if card in FACES)
