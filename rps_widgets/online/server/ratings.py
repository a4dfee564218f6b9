"""Results and Elo ratings. Points are lost only to, and won only by, those who really played."""

from sqlalchemy import delete, exists, func, insert, select, update

from rps_widgets.online.protocol import Leader, PastGame
from rps_widgets.online.server.hosted_table import HostedTable
from rps_widgets.server.protocol import Person
from rps_widgets.server.schema import logins, moves, results, users
from rps_widgets.server.store import JobContext

FIRST_RATING = 1000.0
STAKE = 32  # Elo's K
MIN_MOVES = 3  # who leaves sooner has not really played

_rating = func.coalesce(users.c.rating, FIRST_RATING)


def surprise(rating: float, opponent: float, lead: int) -> float:
    """Return by how much a result beat Elo's forecast. It is a win if `lead` is above zero.

    >>> surprise(1000, 1000, lead=1)
    0.5
    """
    score = 0.5 if lead == 0 else lead > 0
    return score - 1 / (1 + 10 ** ((opponent - rating) / 400))


def _really_played(context: JobContext, table: HostedTable, user: int) -> bool:
    """Return whether somebody made most of their own moves, and did not leave at the start."""
    counts = select(func.count(moves.c.receipt), func.count())  # the computer's have no receipt
    seat = table.seat_of(user, even_if_left=True)
    own, total = context.db.execute(counts.filter_by(table_id=table.id, seat=seat)).one()
    return bool(own > total / 2 and (own >= MIN_MOVES or table.seat_of(user) is not None))


def _rate(context: JobContext, table: HostedTable, standing: dict[int, int]) -> dict[int, float]:
    """Return the rating changes. Each opponent who really played counts as one match."""
    stored = context.db.execute(select(users.c.id, _rating).where(users.c.id.in_(standing)))
    elo = {user: rating for user, rating in stored}  # noqa: C416
    played = {user for user in standing if _really_played(context, table, user)}
    gains = {}
    for user, place in standing.items():
        matches = [surprise(elo[user], elo[one], place - standing[one]) for one in played - {user}]
        if matches and (user in played or sum(matches) < 0):
            gain = STAKE * sum(matches) / len(matches)
            # Nobody gains by a game that they lost, even if a leaver ranks below them.
            gains[user] = min(0, gain) if place < 1 and table.winners else gain
    return gains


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
    gains = _rate(context, table, standing) if table.has_ended and table.players else {}
    for user in standing:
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
        for row in context.db.execute(latest.limit(context.limits.list_length))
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
        for row in context.db.execute(best.limit(context.limits.list_length))
    ]
