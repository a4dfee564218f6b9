"""Finds how near a hand is to its phase, for the computer, the hint and the cards to lay."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from rps_widgets.games.cards.deck import FACES, WILD, Cards, points
from rps_widgets.games.cards.melds import PHASES, SIZES, Shape, fitting, shapes

Group = list[str | None]  # a card for each slot, or a gap


class Plan(NamedTuple):
    """One way to make a phase, filled as far as a hand allows."""

    shapes: tuple[Shape, ...]
    groups: list[Group]
    cards: list[str]  # all that it uses
    gaps: int

    @property
    def laid(self) -> tuple[Cards, ...]:
        return tuple(tuple(filter(None, group)) for group in self.groups)


@lru_cache(maxsize=16)  # a turn asks about the same hand several times
def plans(hand: Cards, phase: int) -> list[Plan]:
    """Return every plan, the best first: fewest gaps, then fewest wilds, then most points shed."""
    kinds = PHASES[phase]
    if len(set(kinds)) == 1:
        ways = list(combinations_with_replacement(shapes(kinds[0]), len(kinds)))
    else:
        ways = list(product(*map(shapes, kinds)))
    naturals = sorted((card for card in hand if card in FACES), key=points, reverse=True)
    found = (_plan(way, naturals.copy(), hand.count(WILD)) for way in ways)
    return sorted(found, key=lambda p: (p.gaps, p.cards.count(WILD), -sum(map(points, p.cards))))


def best_plan(hand: Cards, phase: int) -> Plan:
    return plans(hand, phase)[0]


def _plan(way: tuple[Shape, ...], naturals: list[str], wilds: int) -> Plan:
    groups = [_fill(shape, naturals) for shape in way]
    if wilds and not any(groups[-1]):
        _move_one_card(groups[0], groups[-1], way[-1])
    for group in groups if wilds else ():
        gaps = [index for index, card in enumerate(group) if card is None]
        # Wilds fill the gaps, except that an empty group keeps one for a natural card.
        for index in gaps[not any(group) :][:wilds]:
            group[index], wilds = WILD, wilds - 1
    cards = [card for group in groups for card in group if card]
    return Plan(way, groups, cards, gaps=sum(map(len, way)) - len(cards))


def _fill(shape: Shape, naturals: list[str]) -> Group:
    """Take a card out of `naturals` for each slot that can have one."""
    group: Group = []
    for slot in shape:
        group.append(card := next(filter(fitting(slot).__contains__, naturals), None))
        if card:
            naturals.remove(card)
    return group


def _move_one_card(source: Group, empty: Group, shape: Shape) -> None:
    """Move one card to a group that has none, so that wilds can complete both."""
    held = [card for card in source if card]
    for card, (index, slot) in product(held, enumerate(shape)):
        if len(held) > 1 and slot.takes(card):
            source[source.index(card)], empty[index] = None, card
            return


@dataclass
class ChosenCards:
    """The cards that a player chooses for a phase, instead of the suggested ones."""

    hand: list[str]
    phase: int
    indexes: set[int]  # of the chosen cards in `hand`
    way: int = 0  # an index into `ways`

    @classmethod
    def suggested(cls, hand: list[str], phase: int) -> "ChosenCards":
        indexes: set[int] = set()
        for card in best_plan(tuple(hand), phase).cards:
            indexes.add(next(n for n, held in enumerate(hand) if held == card and n not in indexes))
        return cls(hand, phase, indexes)

    @property
    def cards(self) -> tuple[str, ...]:
        return tuple(self.hand[index] for index in sorted(self.indexes))

    @property
    def needed(self) -> int:
        return sum(SIZES[kind] for kind in PHASES[self.phase])

    @property
    def ways(self) -> list[Plan]:
        """The ways in which the cards make the phase. A wild can often take either end of a run."""
        whole = (plan for plan in plans(self.cards, self.phase) if not plan.gaps)
        return list({str(plan.groups): plan for plan in whole}.values())

    @property
    def plan(self) -> Plan:
        ways = self.ways or [best_plan(self.cards, self.phase)]
        return ways[self.way % len(ways)]

    @property
    def spare(self) -> int:
        return len(self.indexes) - len(self.plan.cards)

    def toggle(self, index: int) -> None:
        self.indexes ^= {index}
        self.way = 0
