"""The panel's content, as HTML for one widget. More widgets would mean more messages a round."""

from collections.abc import Mapping
from typing import cast

from markupsafe import Markup

from rps_widgets.common.lead_chart import Leads, lead_chart
from rps_widgets.common.markup import join, tag
from rps_widgets.games.classic.history import RESULTS
from rps_widgets.games.classic.insights.habits import Habits, is_beyond_luck
from rps_widgets.games.classic.opponent import Opponent
from rps_widgets.games.classic.referee import Referee
from rps_widgets.games.classic.words import Words
from rps_widgets.hands import LOSS, TIE, WIN, Hand, Hands


def insights(referee: Referee, habits: Habits, say: Words) -> Markup:
    opponent = cast(Opponent, referee.opponent)  # a game between friends has no panel
    sections = {
        "why": why(referee, opponent, say),
        "habits": you(habits, referee.hands, say),
        "fair_play": fair_play(referee, opponent, say),
    }
    return join(tag("section", tag("h2", say(key)), body) for key, body in sections.items())


def why(referee: Referee, opponent: Opponent, say: Words) -> Markup:
    last = referee.round_on_show
    if last is None or not opponent.has_played:
        return tag("p", say("why_empty"))
    explanation = opponent.explain()
    reason = tag("p.reason", say("reason", reason=explanation.reason))
    if explanation.forecast is None:
        return reason
    forecast = dict(zip(referee.hands.members, explanation.forecast, strict=True))
    return join(tag("h3", say("forecast")), bars(forecast, say, last.human), reason)


def you(habits: Habits, hands: Hands, say: Words) -> Markup:
    if not (rounds := habits.hands.total()):
        return tag("p", say("habits_empty"))
    wins, losses = habits.outcomes[WIN], habits.outcomes[LOSS]
    # The test of luck needs every win to count the same.
    verdict = lead(habits.leads.by_round[-1], say) if hands.stakes else luck(wins, losses, say)
    return join(
        tag("h3", say("your_hands")),
        bars({hand: habits.hands[hand] / rounds for hand in hands.members}, say),
        tag("h3", say("next_hand")),
        reaction_table(habits.reactions, hands, say),
        tag("h3", say("your_lead")),
        chart(habits.leads, say),
        tag("p", verdict),
    )


def fair_play(referee: Referee, opponent: Opponent, say: Words) -> Markup:
    digest, last = opponent.digest, referee.round_on_show
    coming = tag("p", say("no_pick"))
    if digest:
        coming = join(tag("p", say("next_pick")), tag("code.next-digest", digest))
    if not (last and last.seal):
        return coming
    return join(
        coming,
        tag("p", say("last_pick")),
        tag("code.opened", last.seal.text),
        tag("p", say("last_digest")),
        tag("code.last-digest", last.seal.digest),
    )


def bars(shares: Mapping[Hand, float], say: Words, thrown: Hand | None = None) -> Markup:
    rows = (
        tag(
            "li",
            tag("span", say.hand_label(hand)),
            tag("svg", tag("rect", width=f"{share:.1%}", height="100%"), aria_hidden="true"),
            tag("span", f"{share:.0%}"),
            hand is thrown and tag("em", say("you_threw")),
        )
        for hand, share in shares.items()
    )
    return tag("ul.bars", rows)


def reaction_table(counts: Mapping[tuple[int, int], int], hands: Hands, say: Words) -> Markup:
    head = tag("tr", (tag("th", say(key), scope="col") for key in ("after", *hands.steps)))
    rows = (
        tag(
            "tr",
            tag("th", say(f"after_{RESULTS[outcome]}"), scope="row"),
            (tag("td", counts[outcome, step]) for step in range(len(hands.steps))),
        )
        for outcome in (WIN, LOSS, TIE)
    )
    return join(tag("table", head, rows), tag("p.note", say("up_note")))


def chart(leads: Leads, say: Words) -> Markup:
    rounds, now = len(leads.by_round) - 1, leads.by_round[-1]
    return lead_chart(
        leads,
        spoken=say("chart", round=rounds, lowest=leads.lowest, highest=leads.highest, lead=now),
        caption=say("chart_end", round=f"{rounds:,}", lead=f"{now:,}"),
    )


def lead(margin: int, say: Words) -> str:
    if not margin:
        return say("level")
    return say("you_lead" if margin > 0 else "computer_leads", points=abs(margin))


def luck(wins: int, losses: int, say: Words) -> str:
    """Say whether the lead is more than luck."""
    standing = lead(wins - losses, say)
    if wins == losses:
        return standing
    return f"{standing} {say('skill' if is_beyond_luck(wins, losses) else 'luck')}"
