"""The client's side of an online table: `RemoteTable` for screens, `ClientTable` for scripts."""

import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from random import Random
from typing import Any

import msgspec

from rps_widgets.engine.match import as_json_value
from rps_widgets.engine.registry import game_named, game_names
from rps_widgets.engine.rules import IllegalAction
from rps_widgets.engine.table import Table
from rps_widgets.online import protocol
from rps_widgets.online.protocol import TableView
from rps_widgets.server.client.session import Session
from rps_widgets.server.protocol import SignedOut

NEEDS_NEWER_VERSION = "this game needs a newer version of rps_widgets"


class TableSubscription:
    """Keeps the table that you are at, and counts the lobby's changes."""

    pushes = protocol.Push

    def __init__(self) -> None:
        self.table: TableView | None = None
        self.lobby_changes = 0

    def receive(self, message: object) -> None:
        if isinstance(message, protocol.Update):
            self.table = message.table
        elif isinstance(message, SignedOut):
            self.table = None
        # The server sends no `LobbyChanged` to a client at a table, so leaving one counts too.
        if self.table is None:
            self.lobby_changes += 1

    def renewals(self) -> list[protocol.Resume]:
        return [protocol.Resume()]


def _read_view(game: str, data: Any) -> tuple[bool, Any]:
    """Return whether this version can read a view, and the view, which is typed if so."""
    if game not in game_names():
        return False, data
    if data is None:
        return True, None
    view_type = game_named(game).rules.view_type
    with suppress(msgspec.ValidationError):
        return True, msgspec.convert(data, view_type)
    return False, data


class RemoteTable(Table):
    """Shows what the server last sent. `send` is how a screen's actions get there."""

    def __init__(self, seen: TableView, send: Callable[[protocol.Act], object]) -> None:
        super().__init__()
        self.id, self.game, self._send = seen.id, seen.game, send
        self.show(seen)

    def show(self, seen: TableView) -> None:
        self.seen, self.seat, self.turn = seen, seen.seat, seen.turn
        self.over = seen.status == "over"
        self.names = tuple(player.name if player else "" for player in seen.players)
        self.is_readable, self.view = _read_view(seen.game, seen.view)

    def act(self, action: object) -> Any:
        return self._send(self._request(action))

    @property
    def my_turn(self) -> bool:
        return self.seat in self.seen.to_act

    def hint(self) -> Any:
        if not self.my_turn:
            raise IllegalAction("it is not your turn")
        if not self.is_readable:
            raise IllegalAction(NEEDS_NEWER_VERSION)
        return game_named(self.game).rules.policy(self.view, Random())

    def _request(self, action: object) -> protocol.Act:
        return protocol.Act(self.id, self.turn, as_json_value(action), secrets.token_hex(8))


class ClientTable(RemoteTable):
    """A `Client`'s table: `id`, `game`, `view`, `seat`, `names`, `turn`, `over`, `winners`."""

    def __init__(
        self,
        seen: TableView,
        session: Session,
        move_to: Callable[[protocol.SeatRequest], Awaitable["ClientTable"]],
    ) -> None:
        super().__init__(seen, session.ask)
        self._session, self._move_to = session, move_to
        self.is_left = False  # the client sets it, so that nobody waits for a turn here

    def __repr__(self) -> str:
        return f"<Table {self.id} of {self.game}, {self.seen.status}>"

    @property
    def winners(self) -> tuple[int, ...]:
        return self.seen.winners

    async def act(self, action: object) -> None:
        """Act, and return once that is stored. The rules' refusal is an `IllegalAction`."""
        # The update that gives us the turn may still be on its way, so the table is fetched.
        if not self.my_turn:
            await self._session.ask(protocol.Resume())
        await self._session.play(self._request(action))

    async def next_turn(self) -> bool:
        """Wait for your turn and return True, or return False if the game ends or you leave."""
        while not (self.is_left or self.over or self.my_turn):
            await self._session.next_change()
        return not (self.is_left or self.over)

    async def add_computer(self) -> None:
        """Give a free seat to the computer."""
        await self._session.ask(protocol.AddComputer(self.id))

    async def leave(self) -> None:
        """Leave the table. In a running game that is a loss, once you have made a move."""
        await self._session.ask(protocol.Leave(self.id))

    async def rematch(self) -> "ClientTable":
        """Move to a new table with the same options, which is kept for the same players."""
        return await self._move_to(protocol.Rematch(self.id))
