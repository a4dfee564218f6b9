"""The regatta's texts."""

from rps_widgets.common.text import counted
from rps_widgets.games.regatta import rowing
from rps_widgets.games.regatta.river import OBSTACLES as LETTERS
from rps_widgets.games.regatta.river import Gift
from rps_widgets.games.regatta.state import BOOST_REACHES, Boat, Kind, Order, Stroke, View

CREWS = ("You", "Jade", "Indigo", "Plum")  # by seat
PLACES = ("1st", "2nd", "3rd", "4th")
MINUS = "\N{MINUS SIGN}"

OBSTACLES = {  # in the order of the hands
    "boulder": "It is rock, so show paper.",
    "net": "It is paper, so show scissors.",
    "crab": "It is scissors, so show rock.",
}
GIFTS: dict[Gift, str] = {
    "repair": f"+{rowing.REPAIR:.0%} durability",
    "stamina": f"+{rowing.SECOND_WIND:.0%} stamina",
    "boost": f"{rowing.BOOST - 1:.0%} faster for {BOOST_REACHES} reaches",
    "time": f"{rowing.TIME_OFF} s off your time",
    "teleport": "a free reach forward",
}
BOATS: dict[Kind, str] = {
    "swallow": "Quick, but thin-hulled and soon out of breath.",
    "koi": "The all-rounder, which your rivals row.",
    "turtle": "Slow, but hard to wreck and hard to tire.",
}
TUTORIAL = (
    "Read the river, then steer and show a hand. The lowest time wins. Captions show each cost.",
    "Your hand meets every obstacle in the cell. A tie slows you, and a loss hurts the boat too.",
    f"White water costs {rowing.RAPIDS_SECONDS} s unless you sprint, so keep stamina for it.",
    "A ring shows where a rival is going. Meet there, and the losing hand gives up "
    f"{rowing.BUMP_SECONDS} s. A power-up goes to whoever is ahead in the leg.",
)


def boat_picture(seat: int, boat: Boat) -> str:
    return f"regatta/{CREWS[seat].lower() if seat else boat.kind}"


def report(stroke: Stroke | None) -> str:
    """Say what happened in the last reach."""
    if stroke is None:
        return "Paddles ready. Go!"
    results = {"win": stroke.wins, "tie": stroke.ties, "loss": stroke.losses}
    met = ", ".join(counted(number, result) for result, number in results.items() if number)
    wreck = f"Wrecked! That cost {rowing.WRECK_SECONDS} s."
    events = [
        wreck if stroke.wrecked else met and f"Obstacles: {met}.",
        stroke.bumps_lost and f"A collision cost {stroke.bumps_lost * rowing.BUMP_SECONDS} s.",
        stroke.bumps_won and "You won a collision!",
        stroke.held_back and f"The rapids cost {rowing.RAPIDS_SECONDS} s.",
        stroke.gift and f"{stroke.gift.capitalize()}: {GIFTS[stroke.gift]}.",
        stroke.missed_gift and f"A rival got the {stroke.missed_gift} first.",
    ]
    return " ".join(str(event) for event in events if event) or "Open water."


def contents(view: View, channel: int) -> str:
    """Say what lies in a channel of the next reach, for those who cannot see the river."""
    reach = view.boat.reach + 1
    stack, power_up = view.river.stacks(reach)[channel], view.river.power_up_at(reach, channel)
    counts = zip(OBSTACLES, map(stack.count, LETTERS), strict=True)
    things = [counted(number, name) for name, number in counts if number]
    things += [power_up.gift] if power_up else []
    things += [CREWS[seat] for seat in view.rivals_bound_for(channel)]
    return ", ".join(things) or "open water"


def warning(view: View, sprinting: bool) -> str:
    """Return a warning if rapids would slow the next move."""
    if not rowing.is_held_back(view.boat, sprinting, view.river):
        return ""
    return "Rapids ahead: sprint!" if rowing.can_sprint(view.boat) else "Rapids, and no stamina!"


def hint(order: Order, sprinting: bool) -> str:
    switch = f"turn Sprint {'on' if order.sprint else 'off'}, " if order.sprint != sprinting else ""
    return f"Hint: {switch}go {order.steer}, and show {order.hand}."
