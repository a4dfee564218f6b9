"""Results, and Elo ratings from the games between people."""

from sqlalchemy import delete, exists, func, insert, select, update

from rps_widgets.online.protocol import Leader, PastGame, Person
from rps_widgets.online.server.hosted_table import HostedTable
from rps_widgets.online.server.schema import logins, results, users
from rps_widgets.online.server.store import JobContext

FIRST_RATING = 1000.0
STAKE = 32  # Elo's K

_rating = func.coalesce(users.c.rating, FIRST_RATING)


def changes(ratings: dict[int, float], standing: dict[int, int]) -> dict[int, float]:
    """Return each person's rating change. Each pair counts as a match, won by the higher standing.

    >>> changes({1: 1000, 2: 1000}, {1: 1, 2: 0})
    {1: 16.0, 2: -16.0}
    """

    def surprise(one: int, other: int) -> float:
        score = 0.5 if standing[one] == standing[other] else standing[one] > standing[other]
        return score - 1 / (1 + 10 ** ((ratings[other] - ratings[one]) / 400))

    opponents = len(ratings) - 1
    return {
        one: STAKE * sum(surprise(one, other) for other in ratings) / opponents
        for one in ratings
        if opponents
    }


def record(context: JobContext, table: HostedTable) -> None:
    """Write the results of a game as it stands, in place of any that were written before.

    While it runs, those are the losses of the people who have left. Ratings change at its end.
    """
    if table.seating.ending in ("void", "unplayed"):
        return  # one who had walked out before keeps the loss that they were told of
    context.db.execute(delete(results).filter_by(table_id=table.id))
    # A player who left ranks below one who lost, so that leaving a lost game does not pay.
    standing = {
        one.user: -1 if one.left else int(seat in table.winners)
        for seat, one in table.people.items()
        if one.user and (one.left or table.has_ended)
    }
    ratings = context.db.execute(select(users.c.id, _rating).where(users.c.id.in_(standing)))
    known = {user: rating for user, rating in ratings}  # noqa: C416
    gains = changes(known, standing) if table.has_ended and table.players else {}
    # Nobody gains by a game that they lost, even if a leaver ranks below them.
    gains |= {user: min(0, gains[user]) for user in gains if standing[user] < 1 and table.winners}
    for user in known:
        result = _result(table, user, standing) | {"rating_change": gains.get(user)}
        context.db.execute(insert(results), {"finished": context.now, **result})
    for user, gain in gains.items():
        more = {"rating": _rating + gain, "rated_games": users.c.rated_games + 1}
        context.db.execute(update(users).where(users.c.id == user).values(more))


def _result(table: HostedTable, user: int, standing: dict[int, int]) -> dict[str, object]:
    others = (one.as_person() for one in table.seating.seats if one and one.user != user)
    place = standing[user]
    return {
        "table_id": table.id,
        "user_id": user,
        "game": table.seating.game,
        "against": ", ".join(map(str, others)),
        "won": place == 1,
        "drawn": place == 0 and not table.winners,
        "walk_out": "you" if place == -1 else "other" if -1 in standing.values() else None,
    }


def past_games(context: JobContext, user: int) -> list[PastGame]:
    latest = select(results).filter_by(user_id=user).order_by(results.c.finished.desc())
    return [
        PastGame(
            row.game, row.finished, row.against, row.won, row.rating_change, row.drawn, row.walk_out
        )
        for row in context.db.execute(latest.limit(context.limits.listed))
    ]


def leaders(context: JobContext) -> list[Leader]:
    # A guest whose login has ended can never play again.
    has_login = exists().where(logins.c.user_id == users.c.id, logins.c.expires > context.now)
    rated = select(users).where(
        users.c.rating.is_not(None), users.c.account.is_not(None) | has_login
    )
    best = rated.order_by(users.c.rating.desc())
    return [
        Leader(Person(row.name, guest=row.account is None), row.rating, row.rated_games)
        for row in context.db.execute(best.limit(context.limits.listed))
    ]
