"""The river of one leg. Boats start at reach 0, and channel 0 is by the left bank."""

from random import Random
from typing import Annotated, Literal, Self, get_args

from msgspec import Meta
from msgspec.structs import replace

from rps_widgets.engine.rules import Data

CHANNELS, REACHES = 10, 24
SIGHT = 5  # reaches ahead
MAX_STACK = 5
RAPIDS = 8  # reaches in each leg

# A stack has a letter for each obstacle, in the order of the hands: boulder, net, crab.
OBSTACLES = "rps"

Gift = Literal["repair", "stamina", "boost", "time", "teleport"]
Channel = Annotated[int, Meta(ge=0, lt=CHANNELS)]
Reach = Annotated[int, Meta(ge=0, le=REACHES)]

_STACK = f"[{OBSTACLES}]{{0,{MAX_STACK}}}"
Stacks = Annotated[str, Meta(pattern=rf"^{_STACK}(,{_STACK}){{{CHANNELS - 1}}}\Z")]


class PowerUp(Data, frozen=True, array_like=True):
    gift: Gift
    reach: Reach
    channel: Channel
    drift: Literal[-1, 1]  # channels a turn

    def drifted(self) -> Self:
        """Return it as it will be a turn later. At a bank it turns round."""
        drift = self.drift if 0 <= self.channel + self.drift < CHANNELS else -self.drift
        return replace(self, channel=self.channel + drift, drift=drift)


class River(Data, frozen=True):
    """A stretch of river. Each reach is one string, to keep the save of every turn small."""

    first: Reach
    reaches: tuple[Stacks, ...]  # each has its ten stacks, with commas between
    power_ups: tuple[PowerUp, ...]
    rapids: Annotated[tuple[Reach, ...], Meta(max_length=RAPIDS)] = ()  # whole reaches

    @property
    def last(self) -> int:
        return self.first + len(self.reaches) - 1

    def stacks(self, reach: int) -> list[str]:
        return self.reaches[reach - self.first].split(",")

    def power_up_at(self, reach: int, channel: int) -> PowerUp | None:
        for power_up in self.power_ups:
            if (power_up.reach, power_up.channel) == (reach, channel):
                return power_up
        return None

    def seen_from(self, reach: int) -> "River":
        """Return what lies in sight of a boat."""
        horizon = reach + SIGHT
        ahead = tuple(power_up for power_up in self.power_ups if reach < power_up.reach <= horizon)
        rapids = tuple(rapid for rapid in self.rapids if reach <= rapid <= horizon)
        return River(reach, self.reaches[reach : horizon + 1], ahead, rapids)

    def drifted(self) -> Self:
        return replace(self, power_ups=tuple(power_up.drifted() for power_up in self.power_ups))


def new_river(obstacles: int, power_ups: int, rng: Random) -> River:
    cells = [(reach, channel) for reach in range(1, REACHES + 1) for channel in range(CHANNELS)]
    stacks = [[""] * CHANNELS for _ in range(REACHES + 1)]
    for reach, channel in rng.sample(cells * MAX_STACK, obstacles):
        stacks[reach][channel] += rng.choice(OBSTACLES)
    gifts = get_args(Gift)
    # No power-up is put on the finishing line, where it would come too late.
    places = enumerate(rng.sample(cells[:-CHANNELS], power_ups))
    drifting = (PowerUp(gifts[n % len(gifts)], *place, rng.choice((-1, 1))) for n, place in places)
    reaches, afloat = tuple(",".join(reach) for reach in stacks), tuple(drifting)
    # The first reaches are calm, so that a crew has time to see the rapids come.
    return River(0, reaches, afloat, tuple(sorted(rng.sample(range(3, REACHES + 1), RAPIDS))))
