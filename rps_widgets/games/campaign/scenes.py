"""The campaign's scenes between throws, and the parts that the fight shares with them."""

from markupsafe import Markup

from rps_widgets.common.markup import NOTHING, SMALL, join, meter, panel, pic, press, primary, tag
from rps_widgets.common.text import capitalized
from rps_widgets.games.campaign import fight, words
from rps_widgets.games.campaign.bosses import BONUS, FULL_HEALTH
from rps_widgets.games.campaign.state import Clash, Run
from rps_widgets.hands import LOSS, NAMES, TIE, WIN, Hand, outcome, spoken

RESULTS = {WIN: "win", TIE: "draw", LOSS: "loss"}


def office(*children: object) -> Markup:
    return tag("div.office.pic-campaign-office", *children)


def portrait(run: Run, floor: int, classes: str = "") -> Markup:
    key = run.balance.bosses[floor].key
    return pic(f"campaign/{key}", capitalized(words.name(run, floor)), f".portrait{classes}")


def top_bar(run: Run) -> Markup:
    """Return the ladder of opponents, and Restart in the corner."""
    floor, bosses = run.floor + (not run.opponent_health), run.balance.bosses
    rungs = (
        pic(f"campaign/{boss.key}", classes=".beaten" if n < floor else ".now" * (n == floor))
        for n, boss in enumerate(bosses)
    )
    ladder = tag("div.ladder", rungs, role="img", aria_label=f"{floor} of {len(bosses)} beaten")
    return tag("div.top-bar", ladder, press("restart", "Restart", classes=SMALL))


def hands(clash: Clash) -> Markup:
    """Return both hands of a throw. The stylesheet animates its result."""
    return tag(
        f"div.hands-met.{RESULTS[outcome(clash.yours, clash.theirs)]}",
        pic(NAMES[clash.yours], f"You threw {spoken(clash.yours)}", ".yours"),
        pic(NAMES[clash.theirs], f"They threw {spoken(clash.theirs)}", ".theirs"),
    )


def damage(amount: int) -> Markup:
    return tag("span.damage", f"\u2212{amount}", aria_hidden="true") if amount else NOTHING


def meeting(run: Run) -> list[Markup]:
    boss = run.opponent
    facts = {
        "Health": boss.health if run.rules == "full" else "One hit",
        "Damage": boss.damage,
        "Strength": _bonus_hand(boss.strong_with),
        "Weakness": _bonus_hand(boss.weak_to),
    }
    entries = (tag("div", tag("dt", name), tag("dd", fact)) for name, fact in facts.items())
    return [
        office(portrait(run, run.floor, ".arriving")),
        panel(
            f"Meet {words.name(run)}",
            tag("p.quote", words.CHARACTERS[boss.key].line),
            tag("dl.facts", entries),
            tag("p", words.clue(run) or "There is no pattern to find here: trust your luck."),
            primary("next", "Fight!"),
        ),
    ]


def _bonus_hand(hand: Hand | None) -> Markup:
    if hand is None:
        return join("None")
    name = capitalized(spoken(hand.value))
    return join(pic(str(hand)), name, tag("small", f"\u00d7{BONUS}"))


def win(run: Run, clash: Clash) -> list[Markup]:
    beaten = run.floor - 1
    boss = run.balance.bosses[beaten]
    prize = boss.reward and tag(
        "p.prize",
        pic(f"campaign/{boss.reward}"),
        "Your prize is {}, which {}.".format(*words.ITEMS[boss.reward]),
    )
    habit = f"The habit: {words.CHARACTERS[boss.key].habit}"
    return [
        office(portrait(run, beaten, ".leaving"), tag("b.knockout", "K.O.", aria_hidden="true")),
        panel(
            f"You beat {words.name(run, beaten)}!",
            hands(clash),
            tag("p", words.knockout(run, clash), f" Next is {words.name(run)}."),
            run.rules == "full" and tag("p.soft", habit),
            prize,
            primary("next", "Next opponent"),
        ),
    ]


def end_text(run: Run) -> tuple[str, str, str]:
    """Return the heading of a run's end, its last throw, and a comment."""
    if run.health:
        cheer = "Congratulations! The corner office is yours, and so, it seems, is the cat."
        return "You Win!", words.knockout(run, run.clash) if run.clash else "", cheer
    comfort = f"{capitalized(words.name(run))} shows you out. {words.consolation(run)}"
    return "Game Over!", words.final_blow(run.clash) if run.clash else "", comfort


def ending(run: Run) -> list[Markup]:
    heading, last_throw, comment = end_text(run)
    story = join(run.clash and hands(run.clash), tag("p", tag("b", last_throw)), tag("p", comment))
    if run.health:
        return [
            office(pic("trophy", "A golden trophy", ".portrait.arriving")),
            panel(heading, story, primary("restart", "Restart")),
        ]
    health = meter("Your health", 0, FULL_HEALTH, fight.last_wound(run), ".red")
    return [
        office(pic("campaign/box", "Your things in a box", ".portrait.arriving")),
        panel(heading, tag("div.you", health), story, primary("again", "Try again")),
    ]
