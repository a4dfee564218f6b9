"""Who is here, and what becomes of the seats of those who are not. Jobs for the store."""

from collections.abc import Collection

import msgspec
from sqlalchemy import select, update

from rps_widgets.online.protocol import Listing, Person
from rps_widgets.online.server import shelf
from rps_widgets.online.server.schema import tables, users
from rps_widgets.online.server.store import ConflictError, Work
from rps_widgets.online.server.table import Seating, Sitter

MISSED_ROUNDS = 3  # a process that has not vouched for its people this long has crashed


def mark(work: Work, user: int, present: bool) -> None:
    changed = update(users).filter_by(id=user, present=not present)
    values = changed.values(present=present, seen_at=work.now)
    row = work.db.execute(values.returning(users.c.table_id)).first()
    if row is None:
        return
    work.lobby = True
    if row.table_id:
        table = shelf.load(work, row.table_id)
        sitter = table.company.get(user)
        if sitter is None:  # another process is moving them
            raise ConflictError
        sitter.away_since, sitter.stand_in = None if present else work.now, False
        shelf.save(work, table)


def vouch(work: Work, connected: Collection[int]) -> list[int]:
    """Say that these users are here, and return all whose mark is wrong."""
    here = users.c.id.in_(connected)
    work.db.execute(update(users).where(here).values(seen_at=work.now))
    long_ago = work.now - MISSED_ROUNDS * work.limits.round
    ghosts = select(users.c.id).filter_by(present=True).where(users.c.seen_at < long_ago)
    overlooked = select(users.c.id).where(here, ~users.c.present)
    return [*work.db.scalars(ghosts), *work.db.scalars(overlooked)]


def tables_with_absentees(work: Work) -> list[str]:
    """Return the tables to tidy. One with nobody at it costs nothing until it is abandoned."""
    seated = select(users.c.table_id).where(users.c.table_id > "")
    absent = seated.filter_by(present=False).where(users.c.seen_at < work.now - work.limits.absent)
    attended = users.c.table_id.in_(seated.filter_by(present=True).correlate(None))
    abandoned = users.c.seen_at < work.now - work.limits.abandoned
    return list(work.db.scalars(absent.where(attended | abandoned).distinct()))


def tidy(work: Work, table_id: str) -> None:
    table, limits = shelf.load(work, table_id), work.limits
    before = msgspec.json.encode(table.seating)

    def gone(sitter: Sitter, seconds: float) -> bool:
        return sitter.away_since is not None and sitter.away_since < work.now - seconds

    if table.players and all(gone(one, limits.abandoned) for one in table.players):
        table.close()
    for user, sitter in table.company.items():
        if sitter in table.players and table.status == "playing":
            sitter.stand_in = gone(sitter, limits.absent)
        elif gone(sitter, limits.abandoned if sitter in table.players else limits.absent):
            table.dismiss(user)
    if msgspec.json.encode(table.seating) != before:
        shelf.save_with_company(work, table)


def listing(work: Work) -> Listing:
    most = work.limits.listed
    here = select(users.c.name, users.c.account).filter_by(present=True).limit(most)
    people = [Person(row.name, guest=row.account is None) for row in work.db.execute(here)]
    summaries = []
    for status in ("waiting", "playing"):
        latest = select(tables.c.id, tables.c.seating).filter_by(status=status)
        for row in work.db.execute(latest.order_by(tables.c.opened.desc()).limit(most)):
            summaries.append(msgspec.json.decode(row.seating, type=Seating).summary(row.id, status))
    return Listing(tuple(sorted(people, key=lambda one: one.name.casefold())), tuple(summaries))
