"""Who leads, during a race and after it."""

from collections.abc import Sequence
from typing import NamedTuple

from rps_widgets.games.regatta import rowing
from rps_widgets.games.regatta.state import Boat


class Standing(NamedTuple):
    seat: int
    place: int  # 0 for the leader; a dead heat shares one
    behind: float  # seconds


def standings(boats: Sequence[Boat]) -> list[Standing]:
    """Order the boats. One that is a reach ahead is credited with the time that a reach takes."""
    times = [boat.total - boat.reach * rowing.REACH_LENGTH / rowing.CRUISE for boat in boats]
    gaps = [round(time - min(times), 2) for time in times]
    order = sorted(range(len(boats)), key=gaps.__getitem__)
    return [Standing(seat, sorted(gaps).index(gaps[seat]), gaps[seat]) for seat in order]


def standing_of(seat: int, boats: Sequence[Boat]) -> Standing:
    return next(standing for standing in standings(boats) if standing.seat == seat)
