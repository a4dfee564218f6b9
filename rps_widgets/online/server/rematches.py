"""Keeps a finished table and the table of its rematch informed of each other."""

from copy import copy

from rps_widgets.online.server import table_repository
from rps_widgets.online.server.hosted_table import HostedTable
from rps_widgets.server.protocol import ServerError
from rps_widgets.server.store import JobContext


def open_for(old: HostedTable) -> HostedTable:
    new = HostedTable.open(old.seating.game, old.seating.options, old.seating.clock)
    new.seating.previous, old.seating.rematch = old.id, new.id
    new.seating.seats = [one if one and one.user is None else None for one in old.seating.seats]
    new.seating.invited = [copy(one) for one in old.people.values()]
    return new


def refuse_if_kept(table: HostedTable, user: int) -> None:
    seating = table.seating
    expected = [one for one in table.awaited if not one.left and one.away_since is None]
    is_stranger = all(one.user != user for one in seating.invited)
    if table.status == "waiting" and is_stranger and len(expected) >= seating.seats.count(None):
        raise ServerError("that seat is kept for a rematch")


def pass_on(context: JobContext, table: HostedTable, user: int) -> None:
    """Tell the other table that somebody at this one has left, gone away or come back."""
    if (new := table_repository.find(context, table.seating.rematch)) and new.status == "waiting":
        own = next((one for one in table.people.values() if one.user == user), None)
        if own and any(one.user == user for one in new.awaited):
            new.seating.invited = [own if one.user == user else one for one in new.seating.invited]
            table_repository.save(context, new)
    withdraw_if_dead(context, table)


def withdraw_if_dead(context: JobContext, table: HostedTable) -> None:
    """Take back the offer of a rematch whose table has closed, or has started without somebody."""
    is_closed = table.status == "closed" and None in table.seating.seats
    if is_closed or (table.status == "playing" and table.awaited):
        old = table_repository.find(context, table.seating.previous)
        if old and old.seating.rematch == table.id and (is_closed or old.players):
            old.seating.rematch = None
            table_repository.save(context, old)
