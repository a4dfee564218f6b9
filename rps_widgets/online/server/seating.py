"""What a person can do at a table. Each function is a job for the store."""

from sqlalchemy import select

from rps_widgets.engine.rules import IllegalAction
from rps_widgets.online import protocol
from rps_widgets.online.server import clocks, ratings, rematches, table_repository
from rps_widgets.online.server.hosted_table import HostedTable
from rps_widgets.online.server.occupants import Occupant
from rps_widgets.server.accounts import User
from rps_widgets.server.clocks import AFTER_AN_OUTAGE
from rps_widgets.server.protocol import ServerError
from rps_widgets.server.schema import moves
from rps_widgets.server.store import JobContext


def act(context: JobContext, user: User, request: protocol.Act) -> None:
    table = table_repository.load(context, request.table)
    seat = _own_seat(table, user)
    if table.status == "waiting":
        raise ServerError("the game has not started: a seat is still free", "illegal")
    try:
        table.play(seat, request.action, request.turn, request.receipt)
    except IllegalAction as refusal:
        # A retry is always refused by the rules, since its turn is past. If its receipt is
        # stored, the move was made and only the reply was lost, so the retry succeeds.
        same = {"table_id": table.id, "turn": request.turn, "seat": seat}
        if context.db.scalar(select(moves.c.receipt).filter_by(**same)) != request.receipt:
            is_late = table.people[seat].played_for and request.turn < table.match.turn
            raise ServerError(protocol.TOO_LATE if is_late else str(refusal), "illegal") from None
        context.changes["table"][table.id] = table
    else:
        table_repository.save(context, table)


def create(context: JobContext, user: User, request: protocol.Create) -> None:
    _sit(context, user, HostedTable.open(request.game, request.options, request.clock))


def join(context: JobContext, user: User, request: protocol.AtTable) -> None:
    table = _open_table(context, request.table)
    old_seat = table.seat_of(user.id, even_if_left=True)
    if table.seat_of(user.id) is not None:
        context.changes["table"][table.id] = table
    elif old_seat is not None and table.status == "playing":
        _leave_current_table(context, user, table)
        player = table.people[old_seat]
        player.left, player.stand_in, player.away_since = False, False, None
        ratings.cancel_walk_out(context, table, user.id)
        table_repository.save_with_attendees(context, table)
    else:
        rematches.refuse_if_kept(table, user.id)
        _sit(context, user, table)


def watch(context: JobContext, user: User, request: protocol.Watch) -> None:
    table = _open_table(context, request.table)
    if user.id in table.attendees:
        context.changes["table"][table.id] = table
        return
    if len(table.seating.spectators) >= context.limits.spectators:
        raise ServerError(f"a table has room for {context.limits.spectators} spectators")
    _leave_current_table(context, user, table)
    table.seating.spectators.append(Occupant(user.name, user.id, user.guest))
    table_repository.save_with_attendees(context, table)


def leave(context: JobContext, user: User, request: protocol.Leave) -> None:
    table = table_repository.load(context, request.table)
    if user.id in table.attendees:
        depart(context, table, user.id)


def depart(context: JobContext, table: HostedTable, user: int) -> None:
    """Take somebody from a table, and update the ratings and any rematch."""
    walks_out = table.status == "playing" and table.seat_of(user) is not None
    table.dismiss(user)
    if walks_out:
        ratings.record(context, table)
    table_repository.save_with_attendees(context, table)
    rematches.pass_on(context, table, user)


def time_out(context: JobContext, id: str, deadline: float) -> None:
    table = table_repository.load(context, id)
    with table_repository.damage_to(id):
        clocks.move_for_the_late(table, deadline)
    table_repository.save(context, table)


def restart_clock(context: JobContext, id: str, deadline: float) -> None:
    table = table_repository.load(context, id)
    for player in table.players:  # saving stops the clocks of those who are not to act
        player.deadline = context.now + AFTER_AN_OUTAGE + (table.seating.clock or 0)
    table_repository.save(context, table)


def add_computer(context: JobContext, user: User, request: protocol.AddComputer) -> None:
    table = table_repository.load(context, request.table)
    _own_seat(table, user)
    table.seat(None)
    table_repository.save_with_attendees(context, table)
    rematches.withdraw_if_dead(context, table)


def rematch(context: JobContext, user: User, request: protocol.Rematch) -> None:
    old = table_repository.load(context, request.table)
    if not old.has_ended or old.seat_of(user.id, even_if_left=True) is None:
        raise ServerError("a rematch is for the players of a finished game")
    offered = table_repository.find(context, old.seating.rematch)
    if offered and (offered.status == "waiting" or user.id in offered.attendees):
        join(context, user, protocol.Join(offered.id))
        return
    new = rematches.open_for(old)
    table_repository.save(context, old)
    _sit(context, user, new)


def _open_table(context: JobContext, table_id: str) -> HostedTable:
    table = table_repository.load(context, table_id)
    if table.status == "closed":
        raise ServerError("that table has closed")
    return table


def _own_seat(table: HostedTable, user: User) -> int:
    seat = table.seat_of(user.id)
    if seat is None:
        raise ServerError("you have no seat at that table")
    return seat


def _sit(context: JobContext, user: User, table: HostedTable) -> None:
    _leave_current_table(context, user, table)
    table.seat(Occupant(user.name, user.id, user.guest))
    table_repository.save_with_attendees(context, table)
    rematches.withdraw_if_dead(context, table)


def _leave_current_table(context: JobContext, user: User, next_table: HostedTable) -> None:
    """Take the user from their current table, or refuse if they play in a running game."""
    table_id = table_repository.table_id_of(context, user.id)
    if table_id == next_table.id:
        next_table.dismiss(user.id)  # a spectator takes a seat
    elif table_id:
        table = table_repository.load_attended(context, table_id)
        if table.status == "playing" and table.seat_of(user.id) is not None:
            raise ServerError("you are in a running game: finish or leave it first")
        # Tables that are linked by a rematch are not told of a move between them.
        if next_table.id in (table.seating.rematch, table.seating.previous):
            table.dismiss(user.id)
            table_repository.save_with_attendees(context, table)
        else:
            depart(context, table, user.id)
