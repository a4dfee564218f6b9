"""The projector's pictures of a room: the ranking and the bracket."""

from collections.abc import Sequence

from markupsafe import Markup

from rps_widgets.classroom import knockout
from rps_widgets.classroom.room_hands import for_phones
from rps_widgets.classroom.standings import leaders
from rps_widgets.classroom.views import BracketStage, DuelView, Standing
from rps_widgets.common.markup import NOTHING, grid, join, pic, press, tag
from rps_widgets.common.text import sentence
from rps_widgets.hands import Hands

RANKS_SHOWN, STAGES_SHOWN, DUELS_IN_A_COLUMN = 10, 3, 8


def hand_picture(game: Hands, name: str, alt: str = "") -> Markup:
    return tag("img.pic", src=for_phones(game)[game.names.index(name)].image, alt=alt)


def ranking(standings: Sequence[Standing], has_scores: bool, has_stakes: bool = False) -> Markup:
    placed = [player for player in standings if player.place]
    rows = []
    for player in placed[:RANKS_SHOWN]:
        points = [player.points] * has_stakes + [score(player)] * has_scores
        rows.append((player.place, tag("bdi", player.name), *points))
    more = len(standings) - len(rows)
    scores = ["Points", "Margin"] if has_stakes else ["Won − lost"] * has_scores  # noqa: RUF001
    return tag(
        "div.ranking",
        grid(("Place", "Name", *scores), rows, "Ranking"),
        more > 0 and press("names", f"Show {more:,} more", classes=".button.quiet"),
    )


def score(standing: Standing) -> Markup:
    late = standing.rounds_late > 0 and tag("small.soft", f"{standing.rounds_late} absent ")
    return join(late, f"{standing.margin:+}" if standing.margin else "0")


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
        bye = tag("p.through", tag("bdi", duel.names[0]), tag("small", "bye"))
        return tag("div.bracket-duel", bye)
    return tag("div.bracket-duel", _duellist(duel, 0), _duellist(duel, 1))


def _duellist(duel: DuelView, side: int) -> Markup:
    has_won = side == duel.winner
    selector = "p" if duel.winner is None else "p.through" if has_won else "p.out"
    wins = tag("span", has_won and tag("small", duel.decided_by, " "), duel.wins[side])
    return tag(selector, tag("bdi", duel.names[side]), wins)


def final(duel: DuelView, game: Hands) -> Markup:
    hands = [hand_picture(game, name, name) for name in duel.last_hands] or [pic("question")] * 2
    sides = (
        tag("div.finalist", tag("bdi", name), tag("b", wins), hand)
        for name, wins, hand in zip(duel.names, duel.wins, hands, strict=True)
    )
    rule = tag("p", sentence(knockout.rule(knockout.WINS_IN_THE_FINAL)))
    return tag("div.final", sides, last_throw(duel, game), rule)


def last_throw(duel: DuelView, game: Hands) -> Markup:
    """Say who threw what, since the last throw need not be the winner's."""
    if duel.decided_by:
        return tag("p.last-throw", f"The final was decided by {duel.decided_by}.")
    if not duel.last_hands:
        return NOTHING
    first, second = (
        join(tag("bdi", name), " threw ", hand_picture(game, hand), " ", tag("bdi", hand))
        for name, hand in zip(duel.names, duel.last_hands, strict=True)
    )
    return tag("p.last-throw", "Last throw: ", first, ", and ", second, ".")


def winners(standings: Sequence[Standing]) -> Markup:
    if not (first := leaders(standings)):
        return tag("p.winners", "Nobody is ahead.")
    if len(first) > 3:
        return tag("p.winners", pic("trophy"), f"{len(first)} share first place")
    names = Markup(" and ").join(tag("bdi", name) for name in first)
    call = " wins!" if len(first) == 1 else " share first place"
    return tag("p.winners", pic("trophy"), tag("span", names, call))
