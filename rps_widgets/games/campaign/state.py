"""A run of the campaign, as data."""

from typing import Annotated, Literal

from msgspec import Meta

from rps_widgets.engine.rules import UNTHROWN, Count, Data, HandNumber, Sealed
from rps_widgets.games.campaign.bosses import (
    FULL_HEALTH,
    Balance,
    Boss,
    Difficulty,
    Item,
    RuleSet,
    balance_of,
)

YOU, THEM = 0, 1
MAX_THROWS = 200  # several runs' worth

Damage = Annotated[int, Meta(ge=0, le=3 * FULL_HEALTH)]
Floor = Annotated[int, Meta(ge=0, le=4)]


class Options(Data, frozen=True):
    rules: RuleSet = "full"
    difficulty: Difficulty = "normal"


class Clash(Data, frozen=True, tag="clash"):
    """A throw and its result."""

    yours: HandNumber
    theirs: HandNumber
    damage: Damage = 0  # what the loser really lost
    bonus: bool = False
    critical: bool = False
    saved_by: Literal["hr", "second-chance"] | None = None
    knockout: bool = False  # it beat the opponent


class ItemUsed(Data, frozen=True, tag="item"):
    item: Item
    healed: Damage = 0


class Run(Data, frozen=True):
    """The part of the state that both sides can see."""

    rules: RuleSet
    difficulty: Difficulty
    opponent_health: Count
    floor: Floor = 0  # which opponent
    health: Annotated[int, Meta(ge=0, le=FULL_HEALTH)] = FULL_HEALTH
    items: tuple[Item, ...] = ()
    shielded: bool = False
    throws: Annotated[tuple[tuple[HandNumber, HandNumber], ...], Meta(max_length=MAX_THROWS)] = ()
    bout_length: Count = 0  # how many throws were against this opponent
    last: Clash | ItemUsed | None = None

    @property
    def balance(self) -> Balance:
        return balance_of(self.rules, self.difficulty)

    @property
    def opponent(self) -> Boss:
        return self.balance.bosses[self.floor]

    @property
    def top_floor(self) -> bool:
        return self.floor == len(self.balance.bosses) - 1

    @property
    def meets_champion(self) -> bool:
        return self.balance.champion and self.top_floor

    @property
    def clash(self) -> Clash | None:
        """The last throw, unless an item has been used since."""
        return self.last if isinstance(self.last, Clash) else None

    @property
    def bout(self) -> tuple[tuple[int, int], ...]:
        return self.throws[len(self.throws) - self.bout_length :]


class State(Data, frozen=True):
    run: Run
    sealed: Sealed = UNTHROWN  # by seat


class View(Data, frozen=True):
    seat: int | None
    run: Run
