"""The projector's pictures of a room: the ranking, the statistics and the bracket."""

from collections.abc import Sequence

from markupsafe import Markup

from rps_widgets.classroom import knockout
from rps_widgets.classroom.standings import leaders
from rps_widgets.classroom.views import BracketStage, DuelView, Share, Standing, Statistics
from rps_widgets.common.markup import NOTHING, grid, join, pic, press, tag
from rps_widgets.common.text import sentence
from rps_widgets.hands import NAMES

RANKS_SHOWN, STAGES_SHOWN, DUELS_IN_A_COLUMN = 10, 3, 8
AFTER = ("After a win", "After a tie", "After a loss")
RESPONSES = ("Stayed", "Up", "Down")
MEANING = (
    "Up is rock to paper, paper to scissors, scissors to rock. The upright line is one third, and "
    "the thin bar a 95% interval. Missed throws are left out."
)


def ranking(standings: Sequence[Standing], has_scores: bool) -> Markup:
    placed = [one for one in standings if one.place]
    rows = [
        (one.place, tag("bdi", one.name), *[score(one)] * has_scores)
        for one in placed[:RANKS_SHOWN]
    ]
    more = len(standings) - len(rows)
    return tag(
        "div.ranking",
        grid(("Place", "Name", *["Won − lost"] * has_scores), rows, "Ranking"),  # noqa: RUF001
        more > 0 and press("names", f"Show {more:,} more", classes=".button.quiet"),
    )


def score(standing: Standing) -> Markup:
    late = standing.rounds_late > 0 and tag("small.soft", f"{standing.rounds_late} absent ")
    return join(late, f"{standing.score:+}" if standing.score else "0")


def statistics(found: Statistics, is_against_champion: bool) -> Markup:
    hands = [join(pic(name), name.capitalize()) for name in NAMES[:3]]
    return tag(
        "div.findings",
        is_against_champion and _against_the_machine(found.results),
        _bars("The class's hands", hands, found.hands),
        (_bars(after, RESPONSES, own) for after, own in zip(AFTER, found.responses, strict=True)),
        tag("p.soft", MEANING),
    )


def _against_the_machine(results: Sequence[Share]) -> Markup:
    won, _, lost = (share.count for share in results)
    return tag(
        "div.machine",
        tag("h3", "Class ", tag("b", f"{won:,} : {lost:,}"), " Champion"),
        _bars("", ("Won", "Tied", "Lost"), results),
    )


def _bars(title: str, labels: Sequence[object], shares: Sequence[Share]) -> Markup:
    total = shares[0].total
    return tag(
        "div.shares",
        bool(title)
        and tag("h3", title, " ", tag("small.soft", f"{total:,} throw{'s' * (total != 1)}")),
        (_bar(label, share) for label, share in zip(labels, shares, strict=True)),
    )


def _bar(label: object, share: Share) -> Markup:
    if not share.total:
        return tag("p.share-row", tag("span", label), tag("span.share-track"), tag("b"))
    part = share.count / share.total
    track = tag(
        "span.share-track",
        tag("span.share-fill", style=f"width:{part:.1%}"),
        tag("span.share-interval", style=f"left:{share.low:.1%};right:{1 - share.high:.1%}"),
        role="img",
        aria_label=f"between {share.low:.0%} and {share.high:.0%}",
    )
    return tag("p.share-row", tag("span", label), track, tag("b", f"{part:.0%}"))


def bracket(stages: Sequence[BracketStage]) -> Markup:
    """Return the latest stages. One that needs several columns is shown only while it is played."""
    shown = [stage for stage in stages if stage.total <= DUELS_IN_A_COLUMN] or stages[-1:]
    columns = (
        tag(
            "div.bracket-stage",
            tag("h3", stage.title),
            tag("div.bracket-duels", map(_duel, stage.duels)),
            stage.total > len(stage.duels)
            and tag("p.soft", f"and {stage.total - len(stage.duels):,} more"),
        )
        for stage in shown[-STAGES_SHOWN:]
    )
    return tag("div.bracket", columns)


def _duel(duel: DuelView) -> Markup:
    if len(duel.names) == 1:
        return tag(
            "div.bracket-duel", tag("p.through", tag("bdi", duel.names[0]), tag("small", "bye"))
        )
    sides = (
        tag(
            f"p{'' if duel.winner is None else '.through' if side == duel.winner else '.out'}",
            tag("bdi", name),
            tag(
                "span", side == duel.winner and tag("small", duel.decided_by, " "), duel.wins[side]
            ),
        )
        for side, name in enumerate(duel.names)
    )
    return tag("div.bracket-duel", sides)


def final(duel: DuelView) -> Markup:
    hands = duel.last_hands or ("question", "question")
    sides = (
        tag(
            "div.finalist",
            tag("bdi", name),
            tag("b", wins),
            pic(hand, hand if duel.last_hands else ""),
        )
        for name, wins, hand in zip(duel.names, duel.wins, hands, strict=True)
    )
    rule = tag("p", sentence(knockout.rule(knockout.WINS_IN_THE_FINAL)))
    return tag("div.final", sides, last_throw(duel), rule)


def last_throw(duel: DuelView) -> Markup:
    """Say who threw what, since the last throw need not be the winner's."""
    if duel.decided_by:
        return tag("p.last-throw", f"The final was decided by {duel.decided_by}.")
    if not duel.last_hands:
        return NOTHING
    first, second = (
        join(tag("bdi", name), " threw ", pic(hand), " ", hand)
        for name, hand in zip(duel.names, duel.last_hands, strict=True)
    )
    return tag("p.last-throw", "Last throw: ", first, ", and ", second, ".")


def winners(standings: Sequence[Standing]) -> Markup:
    if not (first := leaders(standings)):
        return tag("p.winners", "Nobody is ahead.")
    if len(first) > 3:
        return tag("p.winners", pic("trophy"), f"{len(first)} share first place")
    names = Markup(" and ").join(tag("bdi", name) for name in first)
    return tag(
        "p.winners",
        pic("trophy"),
        tag("span", names, " wins!" if len(first) == 1 else " share first place"),
    )
