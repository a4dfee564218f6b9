"""Results and Elo ratings.

Points are won only in a game that two people play to its end. Whoever walks out on somebody who
is still playing loses points at once, and nobody gets them.
"""

from statistics import fmean

from sqlalchemy import delete, exists, func, insert, select, update

from rps_widgets.online.protocol import Leader, PastGame
from rps_widgets.online.server.hosted_table import HostedTable
from rps_widgets.server.protocol import Person
from rps_widgets.server.schema import logins, moves, results, users
from rps_widgets.server.store import JobContext

FIRST_RATING = 1000.0
STAKE = 32  # Elo's K
MIN_MOVES = 2  # of their own; with fewer, a person neither wins nor loses points
# These are the places. A leaver ranks below a loser, so that leaving a lost game does not pay.
LEFT, NOT_WON, WON = -1, 0, 1

_rating = func.coalesce(users.c.rating, FIRST_RATING)


def surprise(rating: float, opponent: float, lead: int) -> float:
    """Return by how much a result beat Elo's forecast. It is a win if `lead` is above zero.

    >>> surprise(1000, 1000, lead=1)
    0.5
    """
    score = 0.5 if lead == 0 else lead > 0
    return score - 1 / (1 + 10 ** ((opponent - rating) / 400))


def record(context: JobContext, table: HostedTable) -> None:
    """Write the results that are now settled: a leaver's at once, and the others' at the end."""
    if table.seating.ending in ("void", "unplayed"):
        return
    places = {
        person.user: LEFT if person.left else WON if seat in table.winners else NOT_WON
        for seat, person in table.people.items()
        if person.user
    }
    written = set(context.db.scalars(select(results.c.user_id).filter_by(table_id=table.id)))
    changes = _rating_changes(context, table, places)
    for user, place in places.items():
        if user not in written and (place == LEFT or table.has_ended):
            result = _result(table, user, places) | {"rating_change": changes.get(user)}
            context.db.execute(insert(results), {"finished": context.now, **result})
            _change_rating(context, user, changes.get(user))


def cancel_walk_out(context: JobContext, table: HostedTable, user: int) -> None:
    """Take back the loss of somebody who has joined their game again."""
    loss = delete(results).filter_by(table_id=table.id, user_id=user)
    if (change := context.db.scalar(loss.returning(results.c.rating_change))) is not None:
        _change_rating(context, user, -change, games=-1)


def _change_rating(context: JobContext, user: int, change: float | None, games: int = 1) -> None:
    if change is not None:
        new = {"rating": _rating + change, "rated_games": users.c.rated_games + games}
        context.db.execute(update(users).filter_by(id=user).values(new))


def _rating_changes(
    context: JobContext, table: HostedTable, places: dict[int, int]
) -> dict[int, float]:
    """Return the changes by user. Each opponent who is still playing counts as one match."""
    stored = context.db.execute(select(users.c.id, _rating).where(users.c.id.in_(places)))
    elo = {user: rating for user, rating in stored}  # noqa: C416
    rated, playing = _participants(context, table)
    changes = {}
    for user in rated:
        place, opponents = places[user], playing - {user}
        if opponents:
            change = STAKE * fmean(
                surprise(elo[user], elo[rival], place - places[rival]) for rival in opponents
            )
            may_gain = user in playing and (place == WON or not table.winners)
            if may_gain or change < 0:
                changes[user] = change
    return changes


def _participants(context: JobContext, table: HostedTable) -> tuple[set[int], set[int]]:
    """Return the users who have made enough moves to be rated, and those of them who still play."""
    counts = select(func.count(moves.c.receipt), func.count())  # the computer's have no receipt
    is_stalled = context.now - (table.seating.moved_at or context.now) > context.limits.absent
    rated, playing = set(), set()
    for seat, person in table.people.items():
        of_this_seat = counts.filter_by(table_id=table.id, seat=seat)
        own_moves, all_moves = context.db.execute(of_this_seat).one()
        if person.user and own_moves >= MIN_MOVES:
            rated.add(person.user)
            moves_in_person = own_moves > all_moves / 2 and not person.played_for
            is_stalling = is_stalled and seat in table.match.to_act
            if person.is_here and moves_in_person and not is_stalling:
                playing.add(person.user)
    return rated, playing


def _result(table: HostedTable, user: int, places: dict[int, int]) -> dict[str, object]:
    others = (other.as_person() for other in table.seating.seats if other and other.user != user)
    place = places[user]
    return {
        "table_id": table.id,
        "user_id": user,
        "game": table.seating.game,
        "against": ", ".join(map(str, others)),
        "won": place == WON,
        "drawn": place == NOT_WON and not table.winners,
        "walk_out": "you" if place == LEFT else "other" if LEFT in places.values() else None,
    }


def past_games(context: JobContext, user: int) -> list[PastGame]:
    latest = select(results).filter_by(user_id=user).order_by(results.c.finished.desc())
    return [
        PastGame(
            row.game, row.finished, row.against, row.won, row.rating_change, row.drawn, row.walk_out
        )
        for row in context.db.execute(latest.limit(context.limits.list_length))
    ]


def leaders(context: JobContext) -> list[Leader]:
    # A guest whose login has ended can never play again.
    has_login = exists().where(logins.c.user_id == users.c.id, logins.c.expires > context.now)
    has_rating = users.c.rating.is_not(None) & (users.c.rated_games > 0)
    rated = select(users).where(has_rating, users.c.account.is_not(None) | has_login)
    best = rated.order_by(users.c.rating.desc())
    return [
        Leader(Person(row.name, guest=row.account is None), row.rating, row.rated_games)
        for row in context.db.execute(best.limit(context.limits.list_length))
    ]
