"""The panel's content, as HTML for one widget. More widgets would mean more messages a round."""

from collections.abc import Mapping

from markupsafe import Markup

from rps_widgets.common.lead_chart import lead_chart
from rps_widgets.common.markup import join, tag
from rps_widgets.common.text import capitalized
from rps_widgets.games.classic.history import RESULTS
from rps_widgets.games.classic.insights.habits import Habits, is_beyond_luck
from rps_widgets.games.classic.referee import Referee
from rps_widgets.hands import LOSS, TIE, WIN, Hand, Hands


def insights(referee: Referee, habits: Habits) -> Markup:
    sections = {
        "Why": why(referee),
        "You": you(habits, referee.hands),
        "Fair play": fair_play(referee),
    }
    return join(tag("section", tag("h2", name), body) for name, body in sections.items())


def why(referee: Referee) -> Markup:
    last = referee.last_round
    if last is None or not referee.opponent.has_played:
        return tag("p", "Throw a hand to see what this opponent expected of you.")
    explanation = referee.opponent.explain()
    reason = tag("p.reason", explanation.reason)
    if explanation.forecast is None:
        return reason
    forecast = dict(zip(referee.hands.members, explanation.forecast, strict=True))
    return join(tag("h3", "What it expected you to throw"), bars(forecast, last.human), reason)


def you(habits: Habits, hands: Hands) -> Markup:
    if not (rounds := habits.hands.total()):
        return tag("p", "Your habits show here once you have played.")
    wins, losses = habits.outcomes[WIN], habits.outcomes[LOSS]
    # The test of luck needs every win to count the same.
    verdict = lead(habits.leads.by_round[-1]) if hands.stakes else luck(wins, losses)
    return join(
        tag("h3", "Your hands"),
        bars({hand: habits.hands[hand] / rounds for hand in hands.members}),
        tag("h3", "Your next hand"),
        reaction_table(habits.reactions, hands),
        tag("h3", "Your lead"),
        lead_chart(habits.leads),
        tag("p", verdict),
    )


def fair_play(referee: Referee) -> Markup:
    digest, last = referee.opponent.digest, referee.last_round
    coming = tag("p", "The computer has no pick ready.")
    if digest:
        made = tag("p", "The computer has already made its next pick. Its SHA-256 is")
        coming = join(made, tag("code.next-digest", digest))
    if not (last and last.seal):
        return coming
    return join(
        coming,
        tag("p", "Last round's pick and salt"),
        tag("code.opened", last.seal.text),
        tag("p", "have the SHA-256 from before you threw:"),
        tag("code.last-digest", last.seal.digest),
    )


def bars(shares: Mapping[Hand, float], thrown: Hand | None = None) -> Markup:
    rows = (
        tag(
            "li",
            tag("span", capitalized(str(hand))),
            tag("svg", tag("rect", width=f"{share:.1%}", height="100%"), aria_hidden="true"),
            tag("span", f"{share:.0%}"),
            hand is thrown and tag("em", "you threw"),
        )
        for hand, share in shares.items()
    )
    return tag("ul.bars", rows)


def reaction_table(counts: Mapping[tuple[int, int], int], hands: Hands) -> Markup:
    steps = dict(enumerate(map(capitalized, hands.steps)))
    head = tag("tr", (tag("th", name, scope="col") for name in ("After a", *steps.values())))
    rows = (
        tag(
            "tr",
            tag("th", RESULTS[outcome], scope="row"),
            (tag("td", counts[outcome, step]) for step in steps),
        )
        for outcome in (WIN, LOSS, TIE)
    )
    example = ", as rock to paper" * hands.is_built_in
    note = tag("p.note", f"Up is a hand that beats your last one{example}.")
    return join(tag("table", head, rows), note)


def lead(margin: int) -> str:
    leader = "You lead" if margin > 0 else "The computer leads"
    return f"{leader} by {abs(margin)}." if margin else "You are level."


def luck(wins: int, losses: int) -> str:
    """Say whether the lead is more than luck.

    >>> luck(12, 1)
    'You lead by 11. That looks like more than luck.'
    """
    standing = lead(wins - losses)
    if wins == losses:
        return standing
    verdict = "looks like more than" if is_beyond_luck(wins, losses) else "could be"
    return f"{standing} That {verdict} luck."
