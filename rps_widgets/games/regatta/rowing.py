"""What each order costs and gains in a turn of the race, and who leads."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from rps_widgets.engine.rules import hand_number, without
from rps_widgets.games.regatta.difficulty import LEVELS, Difficulty
from rps_widgets.games.regatta.river import CHANNELS, OBSTACLES, Gift, River
from rps_widgets.games.regatta.state import BOOST_REACHES, STEERS, YOU, Boat, Order, Steer, Stroke
from rps_widgets.hands import LOSS, TIE, WIN, outcome

REACH_LENGTH = 2  # so a reach takes 2 / speed seconds
CRUISE, SPRINT = 0.8, 1.0
REST, SPRINT_COST = 0.05, 0.2  # stamina

WIN_STAMINA = 0.05
TIE_SECONDS = 0.2
LOSS_SECONDS, LOSS_DAMAGE = 0.6, 0.15
WRECK_SECONDS, DURABILITY_AFTER_WRECK = 5, 0.5
BUMP_SECONDS = 1
RAPIDS_SECONDS = 1  # for a boat that does not sprint through them

REPAIR, SECOND_WIND, BOOST, TIME_OFF = 0.3, 0.5, 1.25, 1.5


class Toll(NamedTuple):
    """How one hand fares against a stack."""

    wins: int
    ties: int
    losses: int

    @property
    def seconds(self) -> float:
        return self.ties * TIE_SECONDS + self.losses * LOSS_SECONDS

    def damage(self, boat: Boat) -> float:
        return self.losses * LOSS_DAMAGE / boat.build.hull

    def wrecks(self, boat: Boat) -> bool:
        return not _clamp(boat.durability - self.damage(boat))


@cache
def toll(stack: str, hand: int) -> Toll:
    """Count a hand's wins, ties and losses against the obstacles of a stack.

    >>> toll("rrs", 1)
    Toll(wins=2, ties=0, losses=1)
    """
    results = [outcome(hand, OBSTACLES.index(obstacle)) for obstacle in stack]
    return Toll(results.count(WIN), results.count(TIE), results.count(LOSS))


def ways(channel: int) -> dict[Steer, int]:
    """Return the channel that each steer leads to, unless it leads into a bank."""
    return {way: channel + step for way, step in STEERS.items() if 0 <= channel + step < CHANNELS}


def can_sprint(boat: Boat) -> bool:
    return boat.stamina >= _clamp(SPRINT_COST / boat.build.stamina)


def is_held_back(boat: Boat, sprint: bool, river: River) -> bool:
    return boat.reach + 1 in river.rapids and not (sprint and can_sprint(boat))


def row(
    boats: tuple[Boat, ...], orders: Mapping[int, Order], river: River, difficulty: Difficulty
) -> tuple[list[Boat], River]:
    """Carry out the orders, by seat, of all the boats that have not finished the leg."""
    hands = {seat: hand_number(order.hand, 3) for seat, order in orders.items()}
    moved = {}
    for seat, order in orders.items():
        sprint_speed = SPRINT if seat == YOU else LEVELS[difficulty].top_speed
        boat = _paddle(boats[seat], order, sprint_speed)
        stack = river.stacks(boat.reach)[boat.channel]
        moved[seat] = _meet_obstacles(boat, order.steer, toll(stack, hands[seat]))
        if is_held_back(boats[seat], order.sprint, river):
            moved[seat] = _with_events(_changed(moved[seat], RAPIDS_SECONDS), held_back=True)
    moved = {seat: _bump(seat, moved, hands) for seat in moved}
    left = river  # as the boats take its power-ups
    for seat in sorted(moved, key=lambda seat: moved[seat].clock):  # the first there takes it
        boat = moved[seat]
        if power_up := left.power_up_at(*boat.cell):
            moved[seat] = _with_events(_with_gift(boat, power_up.gift), gift=power_up.gift)
            left = replace(left, power_ups=without(left.power_ups, power_up))
        elif taken := river.power_up_at(*boat.cell):
            moved[seat] = _with_events(boat, missed_gift=taken.gift)
    return [moved.get(seat, boat) for seat, boat in enumerate(boats)], left.drifted()


def _paddle(boat: Boat, order: Order, sprint_speed: float) -> Boat:
    # A crew without enough stamina cruises, so the Sprint toggle can stay on.
    sprints = order.sprint and can_sprint(boat)
    speed = (sprint_speed if sprints else CRUISE) * boat.build.speed * (BOOST if boat.boost else 1)
    stamina = -SPRINT_COST / boat.build.stamina if sprints else REST
    boat = _changed(boat, seconds=REACH_LENGTH / speed, stamina=stamina)
    channel = boat.channel + STEERS[order.steer]
    return replace(boat, reach=boat.reach + 1, channel=channel, boost=max(boat.boost - 1, 0))


def _meet_obstacles(boat: Boat, steer: Steer, toll: Toll) -> Boat:
    wrecked = toll.wrecks(boat)
    boat = _changed(boat, toll.seconds, toll.wins * WIN_STAMINA, -toll.damage(boat))
    if wrecked:
        boat = _changed(boat, seconds=WRECK_SECONDS, durability=DURABILITY_AFTER_WRECK)
    return replace(boat, last=Stroke(steer, *toll, wrecked))


def _bump(seat: int, boats: Mapping[int, Boat], hands: Mapping[int, int]) -> Boat:
    boat = boats[seat]
    alongside = (other for other in boats if boats[other].cell == boat.cell)
    results = [outcome(hands[seat], hands[other]) for other in alongside]
    won, lost = results.count(WIN), results.count(LOSS)
    return _with_events(_changed(boat, seconds=lost * BUMP_SECONDS), bumps_won=won, bumps_lost=lost)


def _with_gift(boat: Boat, gift: Gift) -> Boat:
    match gift:
        case "repair":
            return _changed(boat, durability=REPAIR)
        case "stamina":
            return _changed(boat, stamina=SECOND_WIND)
        case "boost":
            return replace(boat, boost=BOOST_REACHES)
        case "time":
            return _changed(boat, seconds=-TIME_OFF)
        case "teleport":  # it takes no time and skips that cell's obstacles
            return replace(boat, reach=boat.reach + 1)


def _changed(boat: Boat, seconds: float = 0, stamina: float = 0, durability: float = 0) -> Boat:
    return replace(
        boat,
        clock=max(round(boat.clock + seconds, 3), 0.0),
        stamina=_clamp(boat.stamina + stamina),
        durability=_clamp(boat.durability + durability),
    )


def _with_events(boat: Boat, **events: object) -> Boat:
    return replace(boat, last=boat.last and replace(boat.last, **events))


def _clamp(amount: float) -> float:
    """Clamp an amount to between 0 and 1, and round it so that float errors do not add up."""
    return min(max(round(amount, 3), 0.0), 1.0)


class Standing(NamedTuple):
    seat: int
    place: int  # 0 for the leader; a dead heat shares one
    behind: float  # seconds


def standings(boats: Sequence[Boat]) -> list[Standing]:
    """Order the boats. One that is a reach ahead is credited with the time that a reach takes."""
    times = [boat.total - boat.reach * REACH_LENGTH / CRUISE for boat in boats]
    gaps = [round(time - min(times), 2) for time in times]
    order = sorted(range(len(boats)), key=gaps.__getitem__)
    return [Standing(seat, sorted(gaps).index(gaps[seat]), gaps[seat]) for seat in order]


def standing_of(seat: int, boats: Sequence[Boat]) -> Standing:
    return next(standing for standing in standings(boats) if standing.seat == seat)
