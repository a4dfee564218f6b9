"""What a person can do at a table. Each function is a job for the store."""

from typing import NamedTuple

from sqlalchemy import select

from rps_widgets.engine.rules import IllegalAction
from rps_widgets.online import protocol
from rps_widgets.online.protocol import ServerError
from rps_widgets.online.server import shelf
from rps_widgets.online.server.schema import moves
from rps_widgets.online.server.store import Work
from rps_widgets.online.server.table import Sitter, Table


class User(NamedTuple):
    id: int
    name: str
    guest: bool

    def as_sitter(self) -> Sitter:
        return Sitter(self.name, self.id, self.guest)


def act(work: Work, user: User, request: protocol.Act) -> None:
    table = shelf.load(work, request.table)
    seat = _own_seat(table, user)
    if table.status == "waiting":
        raise ServerError("the game has not started: a seat is still free", "illegal")
    try:
        table.play(seat, request.action, request.turn, request.receipt)
    except IllegalAction as refusal:
        # A retry is always refused by the rules, since its turn is past. If it is on
        # record, then it was only the first answer that got lost.
        same = {"table_id": table.id, "turn": request.turn, "seat": seat}
        if work.db.scalar(select(moves.c.receipt).filter_by(**same)) != request.receipt:
            raise ServerError(str(refusal), "illegal") from None
        work.tables[table.id] = table
    else:
        shelf.save(work, table)


def create(work: Work, user: User, request: protocol.Create) -> None:
    _sit(work, user, Table.open(request.game, request.options))


def join(work: Work, user: User, request: protocol.AtTable) -> None:
    table = _open_table(work, request.table)
    old_seat = table.seat_of(user.id, even_if_left=True)
    if table.seat_of(user.id) is not None:
        work.tables[table.id] = table
    elif old_seat is not None and table.status == "playing":
        _get_up(work, user, table)
        table.seating.seats[old_seat] = user.as_sitter()
        shelf.save_with_company(work, table)
    else:
        _refuse_if_kept(work, user, table)
        _sit(work, user, table)


def watch(work: Work, user: User, request: protocol.Watch) -> None:
    table = _open_table(work, request.table)
    if user.id in table.company:
        work.tables[table.id] = table
        return
    if len(table.seating.spectators) >= work.limits.spectators:
        raise ServerError(f"a table has room for {work.limits.spectators} spectators")
    _get_up(work, user, table)
    table.seating.spectators.append(user.as_sitter())
    shelf.save_with_company(work, table)


def leave(work: Work, user: User, request: protocol.Leave) -> None:
    table = shelf.load(work, request.table)
    if user.id in table.company:
        table.dismiss(user.id)
        shelf.save_with_company(work, table)


def add_computer(work: Work, user: User, request: protocol.AddComputer) -> None:
    table = shelf.load(work, request.table)
    _own_seat(table, user)
    table.seat(None)
    shelf.save_with_company(work, table)


def rematch(work: Work, user: User, request: protocol.Rematch) -> None:
    old = shelf.load(work, request.table)
    if not old.match.over or old.seat_of(user.id, even_if_left=True) is None:
        raise ServerError("a rematch is for the players of a finished game")
    if old.seating.rematch:
        offered = shelf.load(work, old.seating.rematch)
        if offered.status == "waiting" or user.id in offered.company:
            join(work, user, protocol.Join(offered.id))
            return
    new = Table.open(old.seating.game, old.seating.options)
    new.seating.previous, old.seating.rematch = old.id, new.id
    new.seating.seats = [one if one and one.user is None else None for one in old.seating.seats]
    shelf.save(work, old)
    _sit(work, user, new)


def _open_table(work: Work, table_id: str) -> Table:
    table = shelf.load(work, table_id)
    if table.status == "closed":
        raise ServerError("that table has closed")
    return table


def _own_seat(table: Table, user: User) -> int:
    seat = table.seat_of(user.id)
    if seat is None:
        raise ServerError("you have no seat at that table")
    return seat


def _refuse_if_kept(work: Work, user: User, table: Table) -> None:
    if table.seating.previous and table.status == "waiting":
        old = shelf.load(work, table.seating.previous)
        expected = [one for one in old.players if one.away_since is None]
        stranger = old.seat_of(user.id, even_if_left=True) is None
        if stranger and len(expected) >= table.seating.seats.count(None):
            raise ServerError("that seat is kept for a rematch")


def _sit(work: Work, user: User, table: Table) -> None:
    _get_up(work, user, table)
    table.seat(user.as_sitter())
    shelf.save_with_company(work, table)


def _get_up(work: Work, user: User, next_table: Table) -> None:
    """Leave wherever the user is, unless that would give up a running game."""
    table_id = shelf.table_id_of(work, user.id)
    if table_id == next_table.id:
        next_table.dismiss(user.id)  # a spectator takes a seat
    elif table_id:
        table = shelf.load(work, table_id)
        if table.status == "playing" and table.seat_of(user.id) is not None:
            raise ServerError("you are in a running game: finish or leave it first")
        table.dismiss(user.id)
        shelf.save_with_company(work, table)
