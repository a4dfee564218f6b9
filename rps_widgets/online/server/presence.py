"""Jobs for the store that track who is connected, and handle the seats of absent players."""

from collections import defaultdict
from collections.abc import Collection

import msgspec
from sqlalchemy import exists, select, update

from rps_widgets.online.protocol import Listing, Person
from rps_widgets.online.server import rematches, seating, table_repository
from rps_widgets.online.server.occupants import Occupant
from rps_widgets.server.schema import room_players, tables, users
from rps_widgets.server.store import JobContext

# A user who misses this many heartbeats is marked absent: their server has probably crashed.
MISSED_HEARTBEATS = 3


def set_present(context: JobContext, user: int, present: bool, away_for: float = 0) -> None:
    since = context.now - min(away_for, context.limits.absent)
    changed = update(users).filter_by(id=user, present=not present)
    values = changed.values(present=present, seen_at=since)
    row = context.db.execute(values.returning(users.c.table_id)).first()
    if row is None:
        return
    context.lobby = True
    own_rooms = select(room_players.c.room_id).filter_by(user_id=user)
    context.room_hosts.update(context.db.scalars(own_rooms))  # a host sees who is away
    if row.table_id:
        table = table_repository.load_attended(context, row.table_id)
        occupant = table.attendees.get(user)
        if occupant is None:  # saving it mends the list of who is at it
            table_repository.save_with_attendees(context, table)
            return
        occupant.away_since, occupant.stand_in = None if present else since, False
        table_repository.save(context, table)
        rematches.pass_on(context, table, user)


def heartbeat(context: JobContext, connected: Collection[int]) -> list[int]:
    """Update `seen_at` for connected users, and return all whose `present` flag is wrong."""
    here = users.c.id.in_(connected)
    context.db.execute(update(users).where(here).values(seen_at=context.now))
    long_ago = context.now - MISSED_HEARTBEATS * context.limits.cleanup_interval
    timed_out = select(users.c.id).filter_by(present=True).where(users.c.seen_at < long_ago)
    marked_absent = select(users.c.id).where(here, ~users.c.present)
    return [*context.db.scalars(timed_out), *context.db.scalars(marked_absent)]


def tables_with_absentees(context: JobContext) -> list[str]:
    """Return the tables that need cleaning up. An empty one is skipped until it is abandoned."""
    seated = select(users.c.table_id).where(users.c.table_id > "")
    absent = seated.filter_by(present=False).where(
        users.c.seen_at < context.now - context.limits.absent
    )
    attended = users.c.table_id.in_(seated.filter_by(present=True).correlate(None))
    abandoned = users.c.seen_at < context.now - context.limits.abandoned
    return list(context.db.scalars(absent.where(attended | abandoned).distinct()))


def clean_up_table(context: JobContext, table_id: str) -> None:
    table, limits = table_repository.load_attended(context, table_id), context.limits
    before = msgspec.json.encode(table.seating)

    def gone(occupant: Occupant, seconds: float) -> bool:
        return occupant.away_since is not None and occupant.away_since < context.now - seconds

    if table.players and all(gone(one, limits.abandoned) for one in table.players):
        waiting = list(table.attendees)
        table.close()
        table_repository.save_with_attendees(context, table)
        for user in waiting:
            rematches.pass_on(context, table, user)
        return
    for user, occupant in table.attendees.items():
        if occupant in table.players and table.status == "playing":
            occupant.stand_in = gone(occupant, limits.absent)
        elif gone(occupant, limits.abandoned if occupant in table.players else limits.absent):
            seating.depart(context, table, user)
    if msgspec.json.encode(table.seating) != before:
        table_repository.save_with_attendees(context, table)


def listing(context: JobContext) -> tuple[Listing, dict[int | None, list[str]]]:
    """Return the lobby's listing, and by user the tables that they may join again."""
    most = context.limits.listed
    # A hall full of phones would crowd out the people who are looking for a table.
    in_a_room = (
        users.c.account.is_(None)
        & users.c.table_id.is_(None)
        & exists().where(room_players.c.user_id == users.c.id)
    )
    here = (
        select(users.c.name, users.c.account).filter_by(present=True).where(~in_a_room).limit(most)
    )
    people = [Person(row.name, guest=row.account is None) for row in context.db.execute(here)]
    summaries, rejoinable = [], defaultdict(list)
    for status in ("waiting", "playing"):
        latest = select(tables.c.id, tables.c.seating).filter_by(status=status)
        for row in context.db.execute(latest.order_by(tables.c.opened.desc()).limit(most)):
            with table_repository.damage_to(row.id):
                seated = table_repository.read_seating(row.seating)
            summaries.append(seated.summary(row.id, status))
            for user in (one.user for one in seated.seats if one and one.left):
                rejoinable[user].append(row.id)
    people.sort(key=lambda one: one.name.casefold())
    return Listing(tuple(people), tuple(summaries)), rejoinable
