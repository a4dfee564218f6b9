"""Keeps a finished table and the table of its rematch informed of each other."""

from copy import copy

from rps_widgets.online.server import table_repository
from rps_widgets.online.server.hosted_table import HostedTable
from rps_widgets.server.protocol import ServerError
from rps_widgets.server.store import JobContext


def open_for(old: HostedTable) -> HostedTable:
    new = HostedTable.open(old.seating.game, old.seating.options, old.seating.clock)
    new.seating.previous, old.seating.rematch = old.id, new.id
    new.seating.seats = [
        None if seat in old.people else computer for seat, computer in enumerate(old.seating.seats)
    ]
    new.seating.invited = [copy(person) for person in old.people.values()]
    return new


def refuse_if_kept(table: HostedTable, user: int) -> None:
    seating = table.seating
    expected = [invitee for invitee in table.awaited if invitee.is_here]
    is_stranger = all(invitee.user != user for invitee in seating.invited)
    if table.status == "waiting" and is_stranger and len(expected) >= seating.seats.count(None):
        raise ServerError("that seat is kept for a rematch")


def pass_on(context: JobContext, table: HostedTable, user: int) -> None:
    """Tell the other table that somebody at this one has left, gone away or come back."""
    if (new := table_repository.find(context, table.seating.rematch)) and new.status == "waiting":
        player = next((person for person in table.people.values() if person.user == user), None)
        if player and any(invitee.user == user for invitee in new.awaited):
            invited = new.seating.invited
            new.seating.invited = [player if other.user == user else other for other in invited]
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
