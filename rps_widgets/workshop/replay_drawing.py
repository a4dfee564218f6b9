"""One match as markup: the hands around a round, its prints, and the lead."""

from markupsafe import Markup

from rps_widgets.common.lead_chart import HEIGHT, WIDTH, Leads, lead_chart
from rps_widgets.common.markup import SMALL, join, pic, press, tag
from rps_widgets.hands import LOSS, TIE, WIN, Hands
from rps_widgets.runner.interface import pairs
from rps_widgets.workshop.messages import MAX_PRINTS, Replay

THROWS_SHOWN, CHART_STEPS = 7, 50
RESULTS = {WIN: "won", TIE: "tied", LOSS: "lost"}
# Below the student's own hand, a plain "won" would read as theirs.
YOU, RESULTS_AGAINST_YOU = "You", {WIN: "bot won", TIE: "tied", LOSS: "you won"}


def picture_name(hand: int) -> str:
    return f"workshop-{hand}"


def last_round(replay: Replay) -> int:
    """The round in which a bot failed has no throw, but may have prints."""
    return len(replay.throws) + bool(replay.fault)


def draw(replay: Replay, now: int, hands: Hands, opponent: str, goal: float | None) -> Markup:
    throws = pairs(replay.throws)
    return join(
        bool(throws) and _strip(replay, now, hands, opponent),
        last_round(replay) > 1 and _controls(replay, now, hands),
        _prints(replay, now),
        len(throws) > 1 and _chart([hands.gains[a][b] for a, b in throws], now, goal),
    )


def _strip(replay: Replay, now: int, hands: Hands, opponent: str) -> Markup:
    start = max(0, min(now - 1 - THROWS_SHOWN // 2, len(replay.throws) - THROWS_SHOWN))
    shown = enumerate(pairs(replay.throws[start : start + THROWS_SHOWN]), start=start + 1)
    results = RESULTS_AGAINST_YOU if opponent == YOU else RESULTS
    buttons = (
        press(
            f"round:{number}",
            tag("small", number),
            pic(picture_name(own), hands.spoken(own)),
            pic(picture_name(other), f"against {hands.spoken(other)}"),
            tag("small", results[hands.outcome(own, other)]),
            classes=f".throw.throw-{RESULTS[hands.outcome(own, other)]}",
            aria_current="true" if number == now else None,
        )
        for number, (own, other) in shown
    )
    sides = tag("div.throw-sides", tag("small", "Your bot"), tag("small", opponent))
    return tag("div.throw-strip", sides, buttons)


def _controls(replay: Replay, now: int, hands: Hands) -> Markup:
    def step(name: str, caption: str, to: int, key: str | None = None) -> Markup:
        is_possible = 1 <= to <= last_round(replay) and to != now
        return press(
            f"step:{name}",
            caption,
            classes=SMALL,
            key=key,
            aria_label=name,
            aria_disabled=None if is_possible else "true",
            data_rps_repeat="step",
        )

    to = steps(replay, now, hands)
    return tag(
        "div.step-controls",
        step("First round", "«", to["First round"]),
        step("Back", "‹", to["Back"], "ArrowLeft"),  # noqa: RUF001
        tag("b", f"Round {now:,}"),
        step("Next", "›", to["Next"], "ArrowRight"),  # noqa: RUF001
        step("Last round", "»", to["Last round"]),
        step("Next loss", "Next loss", to["Next loss"]),
    )


def steps(replay: Replay, now: int, hands: Hands) -> dict[str, int]:
    """Return the round that each button leads to, by the button's name."""
    later = enumerate(pairs(replay.throws[now:]), start=now + 1)
    loss = next((number for number, throw in later if hands.outcome(*throw) == LOSS), now)
    last = last_round(replay)
    return {
        "First round": 1,
        "Back": max(now - 1, 1),
        "Next": min(now + 1, last),
        "Last round": last,
        "Next loss": loss,
    }


def _prints(replay: Replay, now: int) -> Markup:
    if not replay.prints:
        return join()
    lines = [text for number, text in replay.prints if max(number, 1) == now]
    caption = f"Printed in round {now:,}" if lines else f"Nothing printed in round {now:,}"
    first_kept = max(replay.prints[0].round, 1)
    if len(replay.prints) == MAX_PRINTS and now <= first_kept:
        limit = f"Only the last {MAX_PRINTS:,} printed lines are kept"
        caption = f"{limit}. They begin in round {first_kept:,}."
    text = "".join(f"\n{line}" for line in lines)  # HTML drops a line break that follows <pre>
    return tag("figure.prints", tag("figcaption", caption), tag("pre", text, tabindex=0))


def _chart(gains: list[int], now: int, goal: float | None) -> Markup:
    """Return the lead, with a line at this round. A click on it goes to the round below it."""
    count, width = len(gains), WIDTH / CHART_STEPS
    x = f"{WIDTH * min(now, count) / count:.1f}"
    targets = (
        tag(
            "rect",
            x=step * width,
            width=width,
            height=HEIGHT,
            data_rps_click=f"round:{int((step + 0.5) * count / CHART_STEPS) + 1}",
        )
        for step in range(CHART_STEPS)
    )
    cursor = tag("polyline.chart-cursor", points=f"{x},0 {x},{HEIGHT}")
    return lead_chart(Leads(gains), goal, whose="Your bot's", overlay=join(cursor, targets))
