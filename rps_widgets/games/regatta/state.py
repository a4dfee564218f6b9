"""A race as plain data."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from rps_widgets.engine.rules import Data
from rps_widgets.games.regatta.difficulty import LEGS, Difficulty
from rps_widgets.games.regatta.river import MAX_STACK, REACHES, Channel, Gift, Reach, River

BOATS = 4
YOU = 0
BOOST_REACHES = 3

Kind = Literal["swallow", "koi", "turtle"]
Steer = Literal["left", "straight", "right"]
STEERS: dict[Steer, int] = {"left": -1, "straight": 0, "right": 1}

Proportion = Annotated[float, Meta(ge=0, le=1)]
Seconds = Annotated[float, Meta(ge=0, le=1000)]
SmallCount = Annotated[int, Meta(ge=0, le=MAX_STACK)]


class Build(NamedTuple):
    speed: float  # multiplies the pace
    hull: float  # divides the damage
    stamina: float  # divides the cost of a sprint


BUILDS: dict[Kind, Build] = {
    "swallow": Build(speed=1.02, hull=0.7, stamina=0.8),
    "koi": Build(speed=1.0, hull=1.0, stamina=1.0),
    "turtle": Build(speed=0.975, hull=1.5, stamina=1.3),
}


class Options(Data, frozen=True):
    difficulty: Difficulty = "normal"
    boat: Kind = "koi"


class Order(Data, frozen=True):
    """What a crew does in one turn."""

    steer: Steer
    hand: str
    sprint: bool = False


class Stroke(Data, frozen=True, array_like=True):
    """The result of a boat's last order."""

    steer: Steer
    wins: SmallCount
    ties: SmallCount
    losses: SmallCount
    wrecked: bool
    bumps_won: SmallCount = 0
    bumps_lost: SmallCount = 0
    gift: Gift | None = None
    missed_gift: Gift | None = None  # a rival in the same cell was there first
    held_back: bool = False  # it cruised through rapids


class Boat(Data, frozen=True, omit_defaults=True):
    kind: Kind
    channel: Channel
    reach: Reach = 0
    durability: Proportion = 1.0
    stamina: Proportion = 1.0
    boost: Annotated[int, Meta(ge=0, le=BOOST_REACHES)] = 0  # reaches left
    clock: Seconds = 0.0  # in this leg
    leg_times: Annotated[tuple[Seconds, ...], Meta(max_length=LEGS)] = ()
    last: Stroke | None = None
    finished_with: Stroke | None = None  # its last stroke of the leg before

    @property
    def build(self) -> Build:
        return BUILDS[self.kind]

    @property
    def cell(self) -> tuple[int, int]:
        return self.reach, self.channel

    @property
    def finished(self) -> bool:
        return self.reach == REACHES

    @property
    def total(self) -> float:
        return round(sum(self.leg_times) + self.clock, 2)


class State(Data, frozen=True):
    difficulty: Difficulty
    leg: Annotated[int, Meta(ge=0, le=LEGS)]  # how many are finished
    boats: Annotated[tuple[Boat, ...], Meta(min_length=BOATS, max_length=BOATS)]
    river: River
    orders: tuple[Order | None, Order | None, Order | None, Order | None] = (None,) * 4  # sealed


class View(Data, frozen=True):
    seat: int  # a spectator gets the view of seat 0
    difficulty: Difficulty
    leg: int
    boats: tuple[Boat, ...]
    river: River  # as far as this boat sees
    # By seat, where each rival's bow points for this turn. Its hand stays sealed.
    headings: tuple[Steer | None, ...] = ()

    @property
    def boat(self) -> Boat:
        return self.boats[self.seat]

    def rivals_bound_for(self, channel: int) -> list[int]:
        """Return the seats that will end this turn in that channel of this boat's next reach."""
        return [
            seat
            for seat, steer in enumerate(self.headings)
            if steer and self.boats[seat].cell == (self.boat.reach, channel - STEERS[steer])
        ]
