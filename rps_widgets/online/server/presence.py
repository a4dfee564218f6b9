"""Jobs for the store that list who is here, and handle the seats of absent players."""

from collections import defaultdict

import msgspec
from sqlalchemy import exists, select

from rps_widgets.online.protocol import Listing
from rps_widgets.online.server import rematches, seating, table_repository
from rps_widgets.online.server.occupants import Occupant
from rps_widgets.server.protocol import Person
from rps_widgets.server.schema import room_players, tables, users
from rps_widgets.server.store import JobContext


def mark_at_table(context: JobContext, user: int, away_since: float | None) -> None:
    """Show a user as away, or as back, at their table."""
    if not (table_id := table_repository.table_id_of(context, user)):
        return
    table = table_repository.load_attended(context, table_id)
    if occupant := table.attendees.get(user):
        occupant.away_since, occupant.stand_in = away_since, False
        table_repository.save(context, table)
        rematches.pass_on(context, table, user)
    else:  # saving the table mends the list of who is at it
        table_repository.save_with_attendees(context, table)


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

    if table.players and all(gone(player, limits.abandoned) for player in table.players):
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
    max_listed = context.limits.list_length
    # A hall full of phones would crowd out the people who are looking for a table.
    in_a_room = (
        users.c.account.is_(None)
        & users.c.table_id.is_(None)
        & exists().where(room_players.c.user_id == users.c.id)
    )
    present = select(users.c.name, users.c.account).filter_by(present=True).where(~in_a_room)
    here = present.limit(max_listed)
    people = [Person(row.name, guest=row.account is None) for row in context.db.execute(here)]
    summaries, rejoinable = [], defaultdict(list)
    for status in ("waiting", "playing"):
        latest = select(tables.c.id, tables.c.seating).filter_by(status=status)
        for row in context.db.execute(latest.order_by(tables.c.opened.desc()).limit(max_listed)):
            with table_repository.damage_to(row.id):
                seated = table_repository.read_seating(row.seating)
            summaries.append(seated.summary(row.id, status))
            for user in (occupant.user for occupant in seated.seats if occupant and occupant.left):
                rejoinable[user].append(row.id)
    people.sort(key=lambda person: person.name.casefold())
    return Listing(tuple(people), tuple(summaries)), rejoinable
