"""The panel's content as HTML: one widget, since each further one costs a message a round."""

from collections.abc import Mapping, Sequence
from html import escape

from rps_widgets.games.classic.history import RESULTS
from rps_widgets.games.classic.insights import habits
from rps_widgets.games.classic.referee import Referee
from rps_widgets.hands import LOSS, TIE, WIN, Hand

SURPRISING = 0.05  # a lead that luck gives less often than this is called more than luck
CHART_POINTS = 120


def insights(referee: Referee) -> str:
    sections = {"Why": why(referee), "You": you(referee), "Fair play": fair_play(referee)}
    return "".join(f"<section><h2>{name}</h2>{body}</section>" for name, body in sections.items())


def why(referee: Referee) -> str:
    last = referee.last_round
    if last is None or not referee.opponent.has_played:
        return "<p>Throw a hand to see what this opponent expected of you.</p>"
    explanation = referee.opponent.explain()
    reason = f'<p class="rps-reason">{escape(explanation.reason)}</p>'
    if explanation.forecast is None:
        return reason
    forecast = dict(zip(referee.hands, explanation.forecast, strict=True))
    return f"<h3>What it expected you to throw</h3>{bars(forecast, last.human)}{reason}"


def you(referee: Referee) -> str:
    rounds = referee.rounds
    if not rounds:
        return "<p>Your habits show here once you have played.</p>"
    thrown = habits.mix(rounds)
    outcomes = [played.outcome for played in rounds]
    return (
        f"<h3>Your hands</h3>{bars({hand: thrown[hand] / len(rounds) for hand in referee.hands})}"
        f"<h3>Your next hand</h3>{reaction_table(habits.reactions(rounds))}"
        f"<h3>Your lead</h3>{lead_chart(habits.leads(rounds))}"
        f"<p>{luck(outcomes.count(WIN), outcomes.count(LOSS))}</p>"
    )


def fair_play(referee: Referee) -> str:
    digest, last = referee.opponent.digest, referee.last_round
    html = "<p>The computer has no pick ready.</p>"
    if digest:
        html = (
            "<p>The computer has already made its next pick. Its SHA-256 is</p>"
            f'<code class="rps-next-digest">{digest}</code>'
        )
    if last and last.seal:
        html += (
            f'<p>Last round\'s pick and salt</p><code class="rps-opened">{last.seal.text}</code>'
            f'<p>have the SHA-256 from before you threw:</p><code class="rps-last-digest">'
            f"{last.seal.digest}</code>"
        )
    return html


def bars(shares: Mapping[Hand, float], thrown: Hand | None = None) -> str:
    rows = "".join(
        f"<li><span>{str(hand).capitalize()}</span>"
        f'<svg aria-hidden="true"><rect width="{share:.1%}" height="100%"/></svg>'
        f"<span>{share:.0%}</span>{'<em>you threw</em>' if hand is thrown else ''}</li>"
        for hand, share in shares.items()
    )
    return f'<ul class="rps-bars">{rows}</ul>'


def reaction_table(counts: Mapping[tuple[int, int], int]) -> str:
    steps = {habits.STAYED: "Same", habits.STEPPED_UP: "Up", habits.STEPPED_DOWN: "Down"}
    head = "".join(f'<th scope="col">{name}</th>' for name in steps.values())
    rows = "".join(
        f'<tr><th scope="row">{RESULTS[outcome]}</th>'
        + "".join(f"<td>{counts[outcome, step]}</td>" for step in steps)
        + "</tr>"
        for outcome in (WIN, LOSS, TIE)
    )
    return (
        f'<table><tr><th scope="col">After a</th>{head}</tr>{rows}</table>'
        '<p class="rps-note">Up is a hand that beats your last one, as rock to paper.</p>'
    )


def lead_chart(leads: Sequence[int]) -> str:
    rounds, reach = len(leads) - 1, max(3, max(leads), -min(leads))
    shown = [*range(0, rounds, rounds // CHART_POINTS + 1), rounds]
    points = " ".join(f"{100 * n / rounds:.1f},{-100 * leads[n] / reach:.0f}" for n in shown)
    summary = f"Your lead up to round {rounds}: from {min(leads)} to {max(leads)}, now {leads[-1]}"
    return (
        f'<div class="rps-lead"><span>+{reach}</span><span>0</span><span>&minus;{reach}</span>'
        f'<svg role="img" aria-label="{summary}" viewBox="0 -110 100 220" '
        f'preserveAspectRatio="none"><path d="M0 0H100"/><polyline points="{points}"/></svg></div>'
    )


def luck(wins: int, losses: int) -> str:
    """Say whether the lead is more than luck.

    >>> luck(9, 1)
    'You lead by 8. That looks like more than luck, which gives such a gap in 2% of games.'
    """
    if wins == losses:
        return "You are level."
    lead = f"{'You lead' if wins > losses else 'The computer leads'} by {abs(wins - losses)}."
    chance = habits.chance_by_luck(wins, losses)
    often = "under 1%" if chance < 0.01 else f"{chance:.0%}"
    verdict = "looks like more than" if chance < SURPRISING else "could be"
    return f"{lead} That {verdict} luck, which gives such a gap in {often} of games."
