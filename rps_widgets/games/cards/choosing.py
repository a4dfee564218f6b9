"""The cards that a player chooses for a phase, instead of the suggested ones."""

from dataclasses import dataclass

from rps_widgets.games.cards.melds import PHASES, SIZES
from rps_widgets.games.cards.plans import Plan, best_plan, plans


@dataclass
class ChosenCards:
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
