"""The regions of the fight."""

from markupsafe import Markup

from rps_widgets.games.campaign import fight, words
from rps_widgets.games.campaign.bosses import FULL_HEALTH
from rps_widgets.games.campaign.scenes import hands, office, portrait
from rps_widgets.games.campaign.state import Clash, ItemUsed, Run
from rps_widgets.hands import NAMES, WIN, beaten_by, outcome, spoken
from rps_widgets.markup import NOTHING, flag, hand_row, meter, pic, press, tag

RECENT = 6  # throws shown

# Below each of these, your meter takes that colour.
COLOURS = {25: "red", 50: "gold", 75: "orange"}
ITEM_KEYS = {"coffee": "C", "hr": "H", "second-chance": "S"}


def colour(health: int) -> str:
    return next((name for limit, name in COLOURS.items() if health < limit), "green")


def _clash(run: Run) -> Clash | None:
    return run.last if run.bout_length and isinstance(run.last, Clash) else None


def opponent(run: Run) -> Markup:
    clash, name = _clash(run), words.title(words.name(run))
    dealt = clash.damage if clash and outcome(clash.yours, clash.theirs) == WIN else 0
    health = run.opponent_health
    plate = meter(name, health, run.opponent.health, health + dealt)
    return office(
        portrait(run, run.floor, ".shaken" if dealt else ".arriving" * (not run.bout_length)),
        _damage(dealt),
        tag("div.plate", plate if run.rules == "full" else name),
    )


def _damage(amount: int) -> Markup:
    return tag("span.damage", f"\u2212{amount}", aria_hidden="true") if amount else NOTHING


def your_health(run: Run) -> Markup:
    wound = fight.last_wound(run)
    healed = run.last.healed if isinstance(run.last, ItemUsed) else 0
    classes = f".{colour(run.health)}{'.blinking' * bool(wound)}"
    return tag(
        "div.you",
        meter("Your health", run.health, FULL_HEALTH, run.health + wound - healed, classes),
        run.shielded and pic("campaign/hr", "HR is shielding you"),
        _damage(wound),
    )


def spotlight(run: Run, picked: int | None, turn: int) -> Markup:
    """Return the hand that is picked, or else what happened last."""
    headline, comment = words.report(run)
    if picked is not None:
        picture = pic(NAMES[picked], classes=".picked")
        headline = words.title(spoken(picked))
        comment = f"beats {' and '.join(map(spoken, beaten_by(picked, len(NAMES))))}."
    elif isinstance(run.last, ItemUsed):
        picture = pic(f"campaign/{run.last.item}")
    else:
        picture = hands(clash) if (clash := _clash(run)) else pic("question")
    # `data_turn` makes the HTML differ each turn, so that a repeated throw is animated again.
    story = tag("div", tag("h2", headline), tag("p", comment))
    return tag("div.spotlight", picture, story, data_turn=turn)


def hand_buttons(run: Run, picked: int | None) -> Markup:
    inviting = picked is None and fight.last_wound(run) > 0
    return hand_row(len(NAMES), "pick", picked, classes=".inviting" * inviting)


def item_buttons(run: Run, turn: int) -> list[Markup]:
    return [
        press(
            f"use:{item}",
            pic(f"campaign/{item}"),
            run.items.count(item) > 1 and tag("b", run.items.count(item)),
            classes=".button.item",
            key=ITEM_KEYS[item],
            turn=turn,
            aria_label=f"{name}: {effect}",
            title=f"{name}: {effect}",
            aria_disabled=flag(fight.why_not(run, item)),
        )
        for item, (name, effect) in words.ITEMS.items()
        if item in run.items
    ]


def recent(run: Run) -> Markup:
    """Return the last throws of this bout, for a player who looks for the habit."""
    if not run.opponent.habit:
        return NOTHING
    throws = run.bout[-RECENT:]
    rows = (
        tag("div", tag("b", who), (pic(NAMES[t[side]], spoken(t[side])) for t in throws))
        for who, side in (("Them", 1), ("You", 0))
    )
    notes = (
        tag("div", tag("b", caption), pic(str(hand), spoken(hand.value)))
        for caption, hand in (
            ("Strong", run.opponent.strong_with),
            ("Weak to", run.opponent.weak_to),
        )
        if hand
    )
    return tag(
        "div.recent",
        tag("div.throws", rows, role="group", aria_label="Last throws, oldest first"),
        tag("div.notes", notes),
    )
