"""Answers the requests about tables, and pushes their changes and the lobby's."""

import asyncio
import time
from collections.abc import Callable, Collection

from msgspec.structs import replace

from rps_widgets.online import protocol
from rps_widgets.online.protocol import Listing, LobbyChanged, Update
from rps_widgets.online.server import presence, ratings, seating, table_repository
from rps_widgets.online.server.hosted_table import HostedTable
from rps_widgets.server import schema
from rps_widgets.server.accounts import User
from rps_widgets.server.connection import Connection
from rps_widgets.server.hub import Hub
from rps_widgets.server.service import Clock, Service
from rps_widgets.server.store import JobContext

JOBS: dict[type, Callable[..., None]] = {
    protocol.Act: seating.act,
    protocol.Create: seating.create,
    protocol.Join: seating.join,
    protocol.Watch: seating.watch,
    protocol.Leave: seating.leave,
    protocol.AddComputer: seating.add_computer,
    protocol.Rematch: seating.rematch,
}


class Tables(Service):
    requests = protocol.TableRequest
    clock = Clock(schema.tables, seating.time_out, seating.restart_clock)

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._cached_listing: tuple[Listing, dict[int | None, list[str]]] | None = None
        self._is_listing_stale = True
        self._listing_lock = asyncio.Lock()
        hub.subscribers |= {
            "table": self._show_tables,
            "lobby": self._lobby_changed,
            "user": self._refresh,
        }

    async def answer(
        self, connection: Connection, user: User, request: protocol.TableRequest
    ) -> object:
        match request:
            case protocol.Resume():
                await self._refresh([user.id], resuming=connection)
                return None
            case protocol.ListLobby():
                return await self._listing(user.id)
            case protocol.ListPastGames():
                return await self._hub.run(ratings.past_games, user.id)
            case protocol.ListLeaders():
                return await self._hub.run(ratings.leaders)
        await self._hub.run(JOBS[type(request)], user, request)
        return None

    async def catch_up(self) -> None:
        await self._lobby_changed()
        await self._refresh(self._hub.by_user)

    async def clean_up(self) -> None:
        hub = self._hub
        for table in await hub.try_to_run(presence.tables_with_absentees) or ():
            if time.time() - hub.store.up_since > hub.limits.absent:  # an outage is no absence
                await hub.try_to_run(presence.clean_up_table, table)

    def on_presence(self, context: JobContext, user: int, away_since: float | None) -> None:
        context.announce("lobby", "people")
        presence.mark_at_table(context, user, away_since)

    def on_logout(self, context: JobContext, user: User) -> None:
        # An account keeps its seat for the next login, but a guest can never come back.
        if user.guest and (table_id := table_repository.table_id_of(context, user.id)):
            seating.leave(context, user, protocol.Leave(table_id))

    async def _show_tables(self, changed: dict[str, HostedTable | None]) -> None:
        for id, known in changed.items():
            table = known or await self._hub.run(table_repository.load, id)
            for connection, login in self._hub.logins_of(table.attendees).items():
                _show(connection, login.user.id, table)

    async def _refresh(self, users: Collection[int], resuming: Connection | None = None) -> None:
        """Show users their tables. A resuming connection is sent its table even if unchanged."""
        logins = self._hub.logins_of(users)
        tables = await self._hub.run(table_repository.by_login, logins.values())
        for connection, login in logins.items():
            if connection.login is login and login.token_hash in tables:
                if connection is resuming:
                    connection.shown["table"] = "outdated"
                _show(connection, login.user.id, tables[login.token_hash])

    async def _listing(self, user: int) -> Listing:
        """Return the lobby's listing. It is cached, since all notified clients ask at once."""
        async with self._listing_lock:
            if self._is_listing_stale or not self._cached_listing:
                self._cached_listing, self._is_listing_stale = None, False
                self._cached_listing = await self._hub.run(presence.listing)
            listing, rejoinable = self._cached_listing
            return replace(listing, rejoinable=tuple(rejoinable.get(user, ())))

    async def _lobby_changed(self, _parts: object = None) -> None:
        self._is_listing_stale = True
        self._hub.debounce("lobby", self._hub.limits.lobby_notice, self._tell_the_lobby)

    async def _tell_the_lobby(self) -> None:
        for connection in list(self._hub.connections):
            if connection.login and not connection.shown:  # it is at no table and in no room
                connection.tell(LobbyChanged())


def _show(connection: Connection, user: int, table: HostedTable | None) -> None:
    if table and user in table.attendees:  # they may have left between two queries
        connection.push("table", (table.id, table.version), lambda: Update(table.view_for(user)))
    elif connection.shown.pop("table", None):
        connection.tell(Update(None))
