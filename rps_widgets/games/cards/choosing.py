"""The cards that a player chooses for a phase, instead of the suggested ones."""

from dataclasses import dataclass

from rps_widgets.games.cards.melds import PHASES, SIZES
from rps_widgets.games.cards.plans import Plan, best_plan, plans


@dataclass
class Choice:
    hand: list[str]
    phase: int
    places: set[int]  # the indexes of the chosen cards in `hand`
    way: int = 0  # an index into `ways`

    @classmethod
    def suggested(cls, hand: list[str], phase: int) -> "Choice":
        places: set[int] = set()
        for card in best_plan(tuple(hand), phase).cards:
            places.add(next(n for n, held in enumerate(hand) if held == card and n not in places))
        return cls(hand, phase, places)

    @property
    def cards(self) -> tuple[str, ...]:
        return tuple(self.hand[place] for place in sorted(self.places))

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
        return len(self.places) - len(self.plan.cards)

    def toggle(self, place: int) -> None:
        self.places ^= {place}
        self.way = 0
