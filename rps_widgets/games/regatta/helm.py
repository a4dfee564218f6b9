"""The controls around the river: positions, meters, and a button for each way and hand."""

from dataclasses import dataclass

from markupsafe import Markup

from rps_widgets.common.markup import NOTHING, SMALL, flag, join, meter, pic, press, tag
from rps_widgets.games.regatta import rowing, words
from rps_widgets.games.regatta.difficulty import LEGS
from rps_widgets.games.regatta.river import REACHES
from rps_widgets.games.regatta.rowing import standings
from rps_widgets.games.regatta.state import STEERS, Boat, Order, Steer, View
from rps_widgets.hands import NAMES

# Laid out as on the keyboard: a column for each way, a row for each hand.
KEYS: dict[Steer, str] = {"left": "QAZ", "straight": "WSX", "right": "EDC"}
ARROWS: dict[Steer, str] = {"left": "↖", "straight": "↑", "right": "↗"}
BEATEN = ("crab", "boulder", "net")  # the obstacle that each hand beats


def top_bar(view: View, has_captions: bool | None) -> Markup:
    """Return the bar above the race. `has_captions` is None between legs, which hides the aids."""
    aids = has_captions is not None and join(
        press("captions", "Captions", classes=SMALL, key="T", aria_pressed=flag(has_captions)),
        press("hint", "Hint", classes=SMALL, key="H"),
    )
    title = tag("b.leg", f"Leg {min(view.leg + 1, LEGS)}/{LEGS}" if aids else "Regatta")
    return tag("div.top-bar", title, aids, press("restart", "Restart", classes=SMALL))


def positions(view: View) -> Markup:
    entries = (
        tag(f"li.crew-{seat}", tag("b", words.CREWS[seat]), f"+{behind:.1f}" if place else "1st")
        for seat, place, behind in standings(view.boats)
    )
    progress = f"--rowed:{view.boat.reach / REACHES:.0%}"
    return tag("ol.positions", entries, aria_label="Positions", style=progress)


def gauges(boat: Boat, sprinting: bool) -> Markup:
    low = ".low" * (boat.durability <= 2 * rowing.LOSS_DAMAGE)
    return tag(
        "div.gauges",
        press("sprint", "Sprint", classes=SMALL, key="F", aria_pressed=flag(sprinting)),
        meter("Stamina", round(boat.stamina * 100), 100),
        meter("Durability", round(boat.durability * 100), 100, classes=low),
        tag("p.stopwatch", tag("small", "Your time"), f"{boat.total:.1f} s"),
    )


@dataclass
class Helm:
    view: View
    turn: str
    sprinting: bool
    has_captions: bool
    hint: Order | None

    def draw(self) -> Markup:
        return tag("div.helm", map(self._way, STEERS))

    def _way(self, steer: Steer) -> Markup:
        view, channel = self.view, rowing.ways(self.view.boat.channel).get(steer)
        if channel is None:
            return tag("div.bank", "Bank")
        heading = tag("p", f"{ARROWS[steer]} {steer.capitalize()}", self._gift(channel))
        buttons = (self._button(steer, channel, hand) for hand in range(3))
        name = f"{steer}: {words.contents(view, channel)}"
        return tag("div", heading, buttons, role="group", aria_label=name)

    def _gift(self, channel: int) -> Markup:
        power_up = self.view.river.power_up_at(self.view.boat.reach + 1, channel)
        if not (power_up and self.has_captions):
            return NOTHING
        is_contested = bool(self.view.rivals_bound_for(channel))
        return join(pic(f"regatta/{power_up.gift}", power_up.gift), is_contested and "?")

    def _button(self, steer: Steer, channel: int, hand: int) -> Markup:
        name, hint = NAMES[hand], self.hint
        if self.has_captions:
            grade, caption = self._cost(channel, hand)
        else:
            grade, caption = "", join("beats ", pic(f"regatta/{BEATEN[hand]}", BEATEN[hand]))
        is_hinted = bool(hint and (hint.steer, hint.hand) == (steer, name))
        return press(
            f"{steer}:{name}",
            pic(name, name),
            tag("span", caption),
            classes=f".{grade}{'.hinted' * is_hinted}",
            key=KEYS[steer][hand],
            turn=self.turn,
        )

    def _cost(self, channel: int, hand: int) -> tuple[str, Markup]:
        """Return how good a choice is, and its caption. A rival's sealed hand makes it a range."""
        boat, river = self.view.boat, self.view.river
        toll = rowing.toll(river.stacks(boat.reach + 1)[channel], hand)
        minimum = toll.seconds + rowing.WRECK_SECONDS * toll.wrecks(boat)
        minimum += rowing.RAPIDS_SECONDS * rowing.is_held_back(boat, self.sprinting, river)
        risk = rowing.BUMP_SECONDS * len(self.view.rivals_bound_for(channel))
        if risk:
            seconds = f"+{round(minimum, 1):g}\N{EN DASH}{round(minimum + risk, 1):g} s"
        else:
            seconds = f"+{minimum:.1f} s" if minimum else "Free"
        grade = "bad" if toll.losses else "slow" if minimum or risk else "good"
        note = _side_effect(toll, boat, bool(risk))
        return grade, join(seconds, note and tag("small", note))


def _side_effect(toll: rowing.Toll, boat: Boat, may_collide: bool) -> str:
    if toll.losses:
        return "wreck!" if toll.wrecks(boat) else f"{words.MINUS}{toll.damage(boat):.0%} boat"
    if may_collide:
        return "collision"
    return f"+{toll.wins * rowing.WIN_STAMINA:.0%} stam." if toll.wins else ""
