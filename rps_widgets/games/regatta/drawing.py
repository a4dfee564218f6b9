"""The river as one drawing. It is sent whole every turn, so its markup is kept short."""

from functools import cache

from markupsafe import Markup

from rps_widgets.common.markup import NOTHING, join, tag
from rps_widgets.games.regatta import rowing, words
from rps_widgets.games.regatta.river import OBSTACLES, REACHES, SIGHT, PowerUp
from rps_widgets.games.regatta.state import STEERS, Boat, View

ALWAYS_SHOWN = 2  # channels to either side, even on a phone


def river(view: View, glides: bool) -> Markup:
    """Return the river's drawing. With `glides`, it is animated from last turn's positions."""
    boat = view.boat
    ahead = range(boat.reach + SIGHT, boat.reach - 1, -1)
    reaches = (_reach(view, n) if n <= view.river.last else tag("div") for n in ahead)
    rivals = [seat for seat in range(len(view.boats)) if seat != view.seat]
    from_left = sorted(rivals, key=lambda seat: view.boats[seat].channel)
    afloat = [
        *(_course(seat, view) for seat in rivals),
        *(_boat(seat, view) for seat in (*rivals, view.seat)),  # yours on top
        *(_marker(seat, view, slot) for slot, seat in enumerate(from_left)),
    ]
    across, forward = _moved(boat)
    return tag(
        f"div.river{'.gliding' * glides}",
        tag("div.water", reaches, afloat),
        style=f"--camera:{boat.channel};--panned:{across};--rowed:{forward}",
        role="img",
        aria_label=f"The river. You are in channel {boat.channel + 1}, at reach {boat.reach}.",
    )


def _reach(view: View, number: int) -> Markup:
    seen = view.river
    cells = [_cell(stack) for stack in seen.stacks(number)]
    # A power-up lies in its cell's row of obstacles, so that neither hides the other.
    here = [power_up for power_up in seen.power_ups if power_up.reach == number]
    for channel in {power_up.channel for power_up in here}:
        gifts = (_power_up(power_up) for power_up in here if power_up.channel == channel)
        cells[channel] = tag("p", gifts, _stack(seen.stacks(number)[channel]))
    classes = ".finish" * (number == REACHES) + ".rapids" * (number in seen.rapids)
    return tag(f"div{classes}", NOTHING.join(cells))


@cache
def _cell(stack: str) -> Markup:
    return tag("p", _stack(stack))


def _stack(stack: str) -> Markup:
    """Return one cell's obstacles. To save bytes, <b> is a boulder, <i> a net and <u> a crab."""
    counts = zip("biu", map(stack.count, OBSTACLES), strict=True)
    return join(tag(element, n > 1 and n) for element, n in counts if n)


def _power_up(power_up: PowerUp) -> Markup:
    return tag(f"span.gift.pic-regatta-{power_up.gift}", style=f"--dx:{power_up.drift}")


def _course(seat: int, view: View) -> Markup:
    """Return a ring on the cell for which a rival is bound, if your boat can reach it too."""
    for channel in rowing.ways(view.boat.channel).values():
        if seat in view.rivals_bound_for(channel):
            return tag(f"span.course.seat-{seat}", style=f"--x:{channel};--y:1")
    return NOTHING


def _marker(seat: int, view: View, slot: int) -> Markup:
    """Return a rival's name, which shows below the boats while its own is out of sight."""
    boat = view.boats[seat]
    ahead, across = boat.reach - view.boat.reach, boat.channel - view.boat.channel
    if 0 <= ahead <= SIGHT and abs(across) <= ALWAYS_SHOWN:
        return NOTHING
    arrow = "▼" if ahead < 0 else "▲" if ahead > SIGHT else "◀" if across < 0 else "▶"
    place = f"--x:{boat.channel};--y:{ahead};--slot:{slot}"
    return tag(f"span.marker.seat-{seat}", f"{arrow} {words.CREWS[seat]}", style=place)


def _boat(seat: int, view: View) -> Markup:
    boat = view.boats[seat]
    across, forward = _moved(boat)
    # Boats in one cell lie side by side.
    berths = [index for index, other in enumerate(view.boats) if other.cell == boat.cell]
    x = boat.channel + (berths.index(seat) - (len(berths) - 1) / 2) * 0.3
    place = f"--x:{x:g};--y:{boat.reach - view.boat.reach};--dx:{across};--dy:{forward}"
    picture = words.boat_picture(seat, boat).replace("/", "-")
    jolted = boat.last and (boat.last.losses or boat.last.bumps_lost)
    classes = ".jolted" * bool(jolted) + ".ahead" * (boat.reach > view.boat.reach)
    return tag(f"span.boat.pic-{picture}-afloat{classes}", style=place)


def _moved(boat: Boat) -> tuple[int, int]:
    """Return the channels and the reaches that a boat moved in its last turn."""
    if boat.last is None:
        return 0, 0
    return STEERS[boat.last.steer], 1 + (boat.last.gift == "teleport")
