"""What surrounds the river: positions, meters, and a button for each way and hand."""

from markupsafe import Markup

from rps_widgets.games.regatta import rowing, words
from rps_widgets.games.regatta.difficulty import LEGS
from rps_widgets.games.regatta.river import REACHES
from rps_widgets.games.regatta.standings import standings
from rps_widgets.games.regatta.state import STEERS, Boat, Order, Steer, View
from rps_widgets.hands import NAMES
from rps_widgets.markup import flag, join, meter, pic, press, tag

# Laid out as on the keyboard: a column for each way, a row for each hand.
KEYS: dict[Steer, str] = {"left": "QAZ", "straight": "WSX", "right": "EDC"}
ARROWS: dict[Steer, str] = {"left": "↖", "straight": "↑", "right": "↗"}


def top_bar(view: View, sprinting: bool | None) -> Markup:
    """Return the bar above the race. `sprinting` is None between legs, which hides Sprint."""
    small = ".button.small"
    racing = sprinting is not None and join(
        press("sprint", "Sprint", classes=small, key="F", aria_pressed=flag(sprinting)),
        press("hint", "Hint", classes=small, key="H"),
    )
    title = tag("b.leg", f"Leg {min(view.leg + 1, LEGS)}/{LEGS}" if racing else "Regatta")
    return tag("div.top-bar", title, racing, press("restart", "Restart", classes=small))


def positions(view: View) -> Markup:
    entries = (
        tag(
            f"li.crew-{one.seat}",
            tag("b", words.CREWS[one.seat]),
            f"+{one.behind:.1f}" if one.place else "1st",
        )
        for one in standings(view.boats)
    )
    progress = f"--rowed:{view.boat.reach / REACHES:.0%}"
    return tag("ol.positions", entries, aria_label="Positions", style=progress)


def meters(boat: Boat) -> Markup:
    low = ".low" * (boat.durability <= 2 * rowing.LOSS_DAMAGE)
    return tag(
        "div.gauges",
        meter("Stamina", round(boat.stamina * 100), 100),
        meter("Durability", round(boat.durability * 100), 100, classes=low),
    )


def orders(view: View, turn: int, hint: Order | None) -> Markup:
    return tag("div.helm", (_way(view, steer, turn, hint) for steer in STEERS))


def _way(view: View, steer: Steer, turn: int, hint: Order | None) -> Markup:
    boat, channel = view.boat, rowing.ways(view.boat.channel).get(steer)
    if channel is None:
        return tag("div.bank", "Bank")
    stack = view.river.stacks(boat.reach + 1)[channel]
    power_up = view.river.power_up_at(boat.reach + 1, channel)
    gift = power_up and pic(f"regatta/{power_up.gift}", power_up.gift)
    buttons = (
        press(
            f"{steer}:{name}",
            pic(name, name),
            tag("span", cost),
            classes=f".{grade}{'.hinted' * (hint == Order(steer, name))}",
            key=key,
            turn=turn,
        )
        for hand, (name, key) in enumerate(zip(NAMES, KEYS[steer], strict=False))
        for grade, cost in [_cost(rowing.toll(stack, hand), boat)]
    )
    heading = tag("p", f"{ARROWS[steer]} {steer.capitalize()}", gift)
    return tag("div", heading, buttons, role="group", aria_label=steer)


def _cost(toll: rowing.Toll, boat: Boat) -> tuple[str, Markup]:
    """Return how good a choice is, and its caption."""
    if toll.wrecks(boat):
        return "bad", join(f"+{toll.seconds + rowing.WRECK_SECONDS:.1f} s", tag("small", "wreck!"))
    if toll.losses:
        damage = f"{words.MINUS}{toll.damage(boat):.0%} boat"
        return "bad", join(f"+{toll.seconds:.1f} s", tag("small", damage))
    gain = bool(toll.wins) and tag("small", f"+{toll.wins * rowing.WIN_STAMINA:.0%} stam.")
    return (
        ("slow", join(f"+{toll.seconds:.1f} s", gain))
        if toll.ties
        else ("good", join("Free", gain))
    )
