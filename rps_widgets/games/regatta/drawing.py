"""The river as one drawing. It is sent whole every turn, so its markup is kept short."""

from functools import cache

from markupsafe import Markup

from rps_widgets.games.regatta import words
from rps_widgets.games.regatta.river import OBSTACLES, REACHES, SIGHT, PowerUp
from rps_widgets.games.regatta.state import STEERS, Boat, View
from rps_widgets.markup import NOTHING, tag


def river(view: View, glides: bool) -> Markup:
    """Return the river's drawing. With `glides`, it is animated from last turn's positions."""
    boat, seen = view.boat, view.river
    ahead = range(boat.reach + SIGHT, boat.reach - 1, -1)
    reaches = (
        _reach(seen.reaches[n - seen.first], n) if n <= seen.last else tag("div") for n in ahead
    )
    afloat = [
        *(_power_up(one, view) for one in seen.power_ups),
        *(_boat(seat, view) for seat in reversed(range(len(view.boats)))),  # yours on top
    ]
    across, forward = _moved(boat)
    return tag(
        f"div.river{'.gliding' * glides}",
        tag("div.water", reaches, afloat),
        style=f"--camera:{boat.channel};--panned:{across};--rowed:{forward}",
        role="img",
        aria_label=f"The river. You are in channel {boat.channel + 1}, at reach {boat.reach}.",
    )


def _reach(stacks: str, number: int) -> Markup:
    cells = NOTHING.join(map(_stack, stacks.split(",")))
    return tag("div.finish" if number == REACHES else "div", cells)


@cache
def _stack(stack: str) -> Markup:
    """Return one cell's obstacles. To save bytes, <b> is a boulder, <i> a net and <u> a crab."""
    counts = zip("biu", map(stack.count, OBSTACLES), strict=True)
    return tag("p", (tag(element, n > 1 and n) for element, n in counts if n))


def _power_up(power_up: PowerUp, view: View) -> Markup:
    gift, reach, channel = power_up.gift, power_up.reach, power_up.channel
    aside = ".aside" * bool(view.river.stacks(reach)[channel])
    place = f"--x:{channel};--y:{reach - view.boat.reach};--dx:{power_up.drift}"
    return tag(f"span.gift.pic-regatta-{gift}{aside}", style=place)


def _boat(seat: int, view: View) -> Markup:
    boat = view.boats[seat]
    across, forward = _moved(boat)
    # Boats in one cell lie side by side.
    berths = [s for s, other in enumerate(view.boats) if other.cell == boat.cell]
    x = boat.channel + (berths.index(seat) - (len(berths) - 1) / 2) * 0.3
    place = f"--x:{x:g};--y:{boat.reach - view.boat.reach};--dx:{across};--dy:{forward}"
    picture = words.boat_picture(seat, boat).replace("/", "-")
    jolted = boat.last and (boat.last.losses or boat.last.bumps_lost)
    return tag(f"span.boat.pic-{picture}-afloat{'.jolted' if jolted else ''}", style=place)


def _moved(boat: Boat) -> tuple[int, int]:
    """Return the channels and the reaches that a boat moved in its last turn."""
    if boat.last is None:
        return 0, 0
    return STEERS[boat.last.steer], 1 + (boat.last.gift == "teleport")
