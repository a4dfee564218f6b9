"""The projector's statistics: the mix of hands, round by round, and the responses."""

from collections.abc import Sequence

from markupsafe import Markup

from rps_widgets.classroom.projector.charts import hand_picture
from rps_widgets.classroom.views import HostView, Share, Statistics
from rps_widgets.common.markup import join, tag
from rps_widgets.common.text import capitalized, counted
from rps_widgets.hands import FIVE, THREE, Hands

AFTER = ("After a win", "After a tie", "After a loss")
RESPONSES = {"same": "Stayed", "up": "Up", "down": "Down", "aside": "Aside"}


def findings(view: HostView, equilibrium: Sequence[float]) -> Markup:
    if not (statistics := view.statistics):
        return tag("p", "No round has been played.")
    game = view.options.game
    third = 1 / 3 if equilibrium and game is THREE else None
    steps = [RESPONSES[step] for step in game.steps]
    responses = zip(AFTER, statistics.responses, strict=True)
    meaning = (
        "Up: to a hand that beats the last one. Down: to a hand that loses to it. ",
        "aside" in game.steps and "Aside: to a hand that ties with it. ",
        "Red lines are the equilibrium. " if equilibrium else "The equilibrium is hidden. ",
        "A thin bar is a 95% interval. Missed throws are left out.",
    )
    return tag(
        "div.findings",
        view.options.against_champion and _against_the_machine(statistics.results, third),
        _mix(statistics, game, equilibrium),
        (_bars(after, steps, shares, third) for after, shares in responses),
        tag("p.soft", meaning),
    )


def _against_the_machine(results: Sequence[Share], mark: float | None) -> Markup:
    won, _, lost = (share.count for share in results)
    return tag(
        "div.machine",
        tag("h3", "Class ", tag("b", f"{won:,} : {lost:,}"), " Champion, in wins"),
        _bars("", ("Won", "Tied", "Lost"), results, mark),
    )


def _mix(statistics: Statistics, game: Hands, equilibrium: Sequence[float]) -> Markup:
    """Return a row for each hand, with its share of all throws and of each round's."""
    mixes = [[count / (sum(row) or 1) for count in row] for row in statistics.by_round]
    # Among many hands each share is small, so the columns are stretched.
    top = 1 if len(game) <= len(FIVE) else max([0.1, *equilibrium, *map(max, mixes)])
    rows = []
    for hand, name in enumerate(game.names):
        mark = equilibrium[hand] if equilibrium else None
        label = join(hand_picture(game, name), " ", tag("bdi", capitalized(name)))
        course = _course(name, [mix[hand] for mix in mixes], mark, top)
        rows.append(_bar(label, statistics.hands[hand], mark, course))
    scale = tag("small.soft", f"Round by round, from 0 to {top:.0%}")
    heading = tag("header", _heading("The class's hands", statistics.hands), scale)
    return tag("div.mix", heading, tag("div", rows))


def _course(name: str, shares: Sequence[float], mark: float | None, top: float) -> Markup:
    columns = "".join(f"M{n}.5 {top:.3f}v-{share:.3f}" for n, share in enumerate(shares))
    return tag(
        "svg.course",
        tag("path.course-columns", d=columns),
        mark is not None and tag("path.course-mark", d=f"M0 {top - mark:.3f}h{len(shares)}"),
        viewBox=f"0 0 {len(shares)} {top:.3f}",
        preserveAspectRatio="none",
        role="img",
        aria_label=f"{name}, round by round: {', '.join(f'{share:.0%}' for share in shares)}",
    )


def _heading(title: str, shares: Sequence[Share]) -> Markup:
    return tag("h3", title, " ", tag("small.soft", counted(shares[0].total, "throw")))


def _bars(title: str, labels: Sequence[str], shares: Sequence[Share], mark: float | None) -> Markup:
    rows = (_bar(label, share, mark) for label, share in zip(labels, shares, strict=True))
    return tag("div.shares", bool(title) and _heading(title, shares), rows)


def _bar(label: object, share: Share, mark: float | None, *more: Markup) -> Markup:
    if not share.total:
        return tag("p.share-row", tag("span", label), tag("span.share-track"), tag("b"))
    part = share.count / share.total
    expected = "" if mark is None else f", and {mark:.0%} at the equilibrium"
    track = tag(
        "span.share-track",
        tag("span.share-fill", style=f"width:{part:.1%}"),
        tag("span.share-interval", style=f"left:{share.low:.1%};right:{1 - share.high:.1%}"),
        mark is not None and tag("span.share-mark", style=f"left:{mark:.1%}"),
        role="img",
        aria_label=f"between {share.low:.0%} and {share.high:.0%}{expected}",
    )
    return tag("p.share-row", tag("span", label), track, tag("b", f"{part:.0%}"), more)
