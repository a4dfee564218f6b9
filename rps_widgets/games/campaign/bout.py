"""Draws the regions of the fight scene."""

from markupsafe import Markup

from rps_widgets.common.markup import NOTHING, flag, meter, pic, press, tag, tile
from rps_widgets.common.text import capitalized
from rps_widgets.games.campaign import fight, words
from rps_widgets.games.campaign.bosses import BONUS, FULL_HEALTH
from rps_widgets.games.campaign.scenes import RESULTS, damage, hands, office, portrait
from rps_widgets.games.campaign.state import ItemUsed, Run
from rps_widgets.hands import FIVE, LOSS, NAMES, TIE, WIN, Rpsls, outcome, spoken

RECENT_THROWS = 10
MARKS = {WIN: "✓", TIE: "=", LOSS: "✗"}

# Your health meter takes the colour of the first limit that your health is below.
COLOURS = {25: "red", 50: "gold", 75: "orange"}
ITEM_KEYS = {"coffee": "C", "hr": "H", "second-chance": "S"}


def colour(health: int) -> str:
    return next((name for limit, name in COLOURS.items() if health < limit), "green")


def opponent(run: Run) -> Markup:
    clash = run.clash if run.bout_length else None
    name = capitalized(words.name(run))
    dealt = clash.damage if clash and outcome(clash.yours, clash.theirs) == WIN else 0
    health = run.opponent_health
    plate = meter(name, health, run.opponent.health, health + dealt)
    return office(
        portrait(run, run.floor, ".shaken" if dealt else ".arriving" * (not run.bout_length)),
        damage(dealt),
        tag("div.plate", plate if run.rules == "full" else name),
    )


def your_health(run: Run) -> Markup:
    wound = fight.last_wound(run)
    healed = run.last.healed if isinstance(run.last, ItemUsed) else 0
    classes = f".{colour(run.health)}{'.blinking' * bool(wound)}"
    return tag(
        "div.you",
        meter("Your health", run.health, FULL_HEALTH, run.health + wound - healed, classes),
        run.shielded and pic("campaign/hr", "HR is shielding you"),
        damage(wound),
    )


def spotlight(run: Run, picked: int | None, turn: str) -> Markup:
    """Return the hand that is picked, or else what happened last."""
    headline, comment = words.report(run)
    if picked is not None:
        picture = pic(NAMES[picked], classes=".picked")
        headline = capitalized(spoken(picked))
        beaten = " and ".join(map(spoken, FIVE.beaten_by(picked)))
        comment = f"beats {beaten}. Tap it again to throw."
    elif isinstance(run.last, ItemUsed):
        picture = pic(f"campaign/{run.last.item}")
    else:
        picture = hands(run.clash) if run.clash and run.bout_length else pic("question")
    # `data_turn` makes the HTML differ each turn, so that a repeated throw is animated again.
    story = tag("div", tag("h2", headline), tag("p", comment))
    return tag("div.spotlight", picture, story, data_turn=turn)


def hand_buttons(run: Run, picked: int | None) -> Markup:
    inviting = picked is None and fight.last_wound(run) > 0
    buttons = (_hand_button(run, hand, picked) for hand in range(len(NAMES)))
    return tag(f"div.hand-row{'.inviting' * inviting}", buttons, role="group", aria_label="Hands")


def _hand_button(run: Run, hand: int, picked: int | None) -> Markup:
    name, beaten = NAMES[hand], FIVE.beaten_by(hand)
    is_their_weakness = run.opponent.weak_to is Rpsls(hand)
    return tile(
        f"pick:{name}",
        name,
        hand == picked,
        tag(
            "small", tag("i", "beats"), (pic(NAMES[loser]) for loser in beaten), aria_hidden="true"
        ),
        is_their_weakness and tag("b", f"\u00d7{BONUS}", aria_hidden="true"),
        key=str(hand + 1),
        data_rps_repeat=name,
    )


def item_buttons(run: Run, turn: str) -> list[Markup]:
    return [
        press(
            f"use:{item}",
            pic(f"campaign/{item}"),
            tag("small", name, run.items.count(item) > 1 and f" \u00d7{run.items.count(item)}"),
            classes=".button.item",
            key=ITEM_KEYS[item],
            turn=turn,
            aria_label=f"{name}: {effect}",
            title=f"{name}: {effect}",
            aria_disabled=flag(fight.why_unusable(run, item)),
        )
        for item, (name, effect) in words.ITEMS.items()
        if item in run.items
    ]


def recent(run: Run) -> Markup:
    """Return the last throws of this bout, for a player who looks for the habit."""
    if not run.opponent.habit:
        return NOTHING
    columns = (
        tag(
            f"li.{RESULTS[outcome(yours, theirs)]}",
            pic(NAMES[yours], f"you {spoken(yours)}"),
            pic(NAMES[theirs], f"they {spoken(theirs)}"),
            tag("b", MARKS[outcome(yours, theirs)], aria_hidden="true"),
        )
        for yours, theirs in run.bout[-RECENT_THROWS:]
    )
    sides = tag("li", tag("span", "You"), tag("span", "Them"), aria_hidden="true")
    strong = run.opponent.strong_with
    return tag(
        "div.recent",
        tag("ol.throws", sides, columns, aria_label="Last throws, oldest first"),
        tag("p", words.clue(run), strong and f" Strong with {spoken(strong.value)}."),
    )
