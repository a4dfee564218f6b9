"""How a crew chooses. It values everything in sight in seconds, and takes the best route."""

from functools import cache
from itertools import accumulate
from random import Random

from rps_widgets.games.regatta import rowing
from rps_widgets.games.regatta.difficulty import LEVELS
from rps_widgets.games.regatta.river import REACHES, Gift
from rps_widgets.games.regatta.state import YOU, Boat, Order, View
from rps_widgets.hands import NAMES

HANDS = range(3)

STAMINA_WORTH = 2.0  # seconds for a full meter
CROWDING_COST = 0.25  # seconds for each boat that could steer into the same cell
DISCOUNT = 0.85  # distant reaches weigh less, because a rival may get there first


def hull_worth(boat: Boat) -> float:
    """Return what full durability is worth in seconds. A damaged boat values it more."""
    return rowing.WRECK_SECONDS / rowing.DURABILITY_AFTER_WRECK * (1.3 - boat.durability)


def gift_value(gift: Gift, boat: Boat) -> float:
    return {
        "repair": min(rowing.REPAIR, 1 - boat.durability) * hull_worth(boat),
        "stamina": min(rowing.SECOND_WIND, 1 - boat.stamina) * STAMINA_WORTH,
        "boost": 1.4,
        "time": rowing.TIME_OFF,
        "teleport": rowing.REACH_LENGTH / rowing.CRUISE,
    }[gift]


def stack_value(stack: str, hand: int, boat: Boat) -> float:
    toll = rowing.toll(stack, hand)
    gain = toll.wins * rowing.WIN_STAMINA * STAMINA_WORTH
    return gain - toll.seconds - toll.damage(boat) * hull_worth(boat)


def cell_bonuses(view: View) -> dict[tuple[int, int], float]:
    """Value the cells that will hold a power-up when this boat gets there, or may hold a rival."""
    boat, values = view.boat, dict[tuple[int, int], float]()
    for power_up in view.river.power_ups:
        for _ in range(power_up.reach - boat.reach - 1):
            power_up = power_up.drifted()
        values[power_up.reach, power_up.channel] = gift_value(power_up.gift, boat)
    for seat, other in enumerate(view.boats):
        if seat != view.seat and other.reach == boat.reach:
            heading = view.headings[seat] if view.headings else None
            for steer, channel in rowing.ways(other.channel).items():
                cell = boat.reach + 1, channel
                values[cell] = values.get(cell, 0) - CROWDING_COST * (heading in (None, steer))
    return values


def careful(view: View, rng: Random) -> Order:
    boat, river, bonuses = view.boat, view.river, cell_bonuses(view)

    @cache
    def best_hand(stack: str) -> tuple[float, int]:
        return max((stack_value(stack, hand, boat), rng.random(), hand) for hand in HANDS)[::2]

    @cache
    def prospects(reach: int, channel: int) -> float:
        if reach > river.last:
            return 0
        here = best_hand(river.stacks(reach)[channel])[0] + bonuses.get((reach, channel), 0)
        best_ahead = max(prospects(reach + 1, way) for way in rowing.ways(channel).values())
        return here + DISCOUNT * best_ahead

    ways, reach = rowing.ways(boat.channel), boat.reach + 1
    steer = max(ways, key=lambda way: (prospects(reach, ways[way]), way == "straight"))
    hand = best_hand(river.stacks(reach)[ways[steer]])[1]
    return Order(steer, NAMES[hand], sprint=_sprint_pays(view))


def rash(view: View, rng: Random) -> Order:
    steer = rng.choice(list(rowing.ways(view.boat.channel)))
    return Order(steer, NAMES[rng.choice(HANDS)], sprint=rng.random() < 0.5)


def choose(view: View, rng: Random) -> Order:
    """Return a rival's order, which is sometimes random, or a hint, which never is."""
    slips = view.seat != YOU and rng.random() < LEVELS[view.difficulty].slips
    return (rash if slips else careful)(view, rng)


def _sprint_pays(view: View) -> bool:
    """Sprint through rapids, and elsewhere only with stamina that later rapids will not need."""
    boat, level = view.boat, LEVELS[view.difficulty]
    if view.seat != YOU and not level.saves_stamina:
        return level.top_speed > rowing.CRUISE
    if boat.reach + 1 in view.river.rapids:
        return True
    cost = rowing.SPRINT_COST / boat.build.stamina
    ahead = range(boat.reach + 2, view.river.last + 1)
    needs = accumulate(cost if reach in view.river.rapids else -rowing.REST for reach in ahead)
    reserve = cost * (view.river.last < REACHES)  # for rapids that are still out of sight
    return boat.stamina - cost >= min(max(0, 0, *needs) + reserve, 1 - cost)
