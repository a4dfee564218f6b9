"""This process's connections, and the updates that are pushed to them."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection, Coroutine
from functools import partial
from itertools import islice, takewhile
from typing import Any, TypeVar

from msgspec.structs import replace
from sqlalchemy import select

from rps_widgets.classroom.server.followers import Followers
from rps_widgets.online.protocol import Listing, LobbyChanged, ServerError, SignedOut, Update
from rps_widgets.online.server import presence, table_repository
from rps_widgets.online.server.hosted_table import HostedTable
from rps_widgets.server.accounts import ActiveLogin
from rps_widgets.server.connection import Connection
from rps_widgets.server.limits import Limits
from rps_widgets.server.schema import logins, users
from rps_widgets.server.store import JobContext, Store

log = logging.getLogger("rps_widgets")

T = TypeVar("T")


class Hub:
    """Tracks the open connections, runs jobs, and sends the changes to the users concerned.

    It keeps no game state. Each table lists its own attendees, so no copy can go stale.
    """

    def __init__(self, store: Store, limits: Limits) -> None:
        self.store, self.limits = store, limits
        self.connections: set[Connection] = set()
        self.signed_out: dict[Connection, float] = {}  # since when, oldest first
        self.by_user: dict[int, set[Connection]] = {}
        self.followers = Followers(self.run, self.spawn)
        self._listing: tuple[Listing, dict[int | None, list[str]]] | None = None
        # These count the lobby's changes: in all, and at the time that `_listing` was cached.
        self._changes = self._listed = 0
        self._asking = asyncio.Lock()
        self._notice: asyncio.TimerHandle | None = None
        self._tasks: set[asyncio.Task[Any]] = set()

    async def run(self, job: Callable[[JobContext], T]) -> T:
        """Run a job, and after its commit send updates to the clients that it affects."""
        result, context = await self.run_quietly(job)
        for table in context.tables.values():
            self.show_to_attendees(table)
        if context.lobby:
            self.lobby_changed()
        if context.users:
            await self.refresh(context.users)
        for room in context.room_hosts - context.rooms:
            self.followers.tell_host_soon(room)
        for room in context.rooms:
            await self.followers.tell_everybody(room)
        return result

    async def run_quietly(self, job: Callable[[JobContext], T]) -> tuple[T, JobContext]:
        """Run a job and announce nothing. A damaged table in its way is set aside first."""
        while True:
            try:
                return await self.store.run(job)
            except table_repository.DamagedTableError as error:
                log.warning(
                    "Table %s is damaged, and is set aside: %r", error.table_id, error.__cause__
                )
                await self.run(partial(table_repository.set_aside, table_id=error.table_id))

    def spawn(self, coroutine: Coroutine[Any, Any, object]) -> asyncio.Task[object]:
        """Run a coroutine as a background task.

        A `ServerError` is ignored: after a database outage, the periodic clean-up catches up.
        """
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._task_done)
        return task

    def _task_done(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and not isinstance(task.exception(), ServerError | None):
            log.error("The table server failed at a background task", exc_info=task.exception())

    def close(self) -> None:
        # Nobody is marked as away, so that no absence is counted until a server runs again.
        self.by_user.clear()
        for connection in list(self.connections):
            connection.login = None
            connection.close(1001, "the server is stopping")
        for task in self._tasks:
            task.cancel()

    def add(self, connection: Connection) -> None:
        self.connections.add(connection)
        self.signed_out[connection] = time.monotonic()

    def remove(self, connection: Connection) -> None:
        self.connections.discard(connection)
        self.signed_out.pop(connection, None)
        self.detach(connection)

    def make_room(self) -> bool:
        """Return whether one more connection fits, dropping one without a login if need be."""
        if len(self.connections) >= self.limits.connections:
            self.drop_signed_out(self.limits.sign_in_when_full, most=1)
        return len(self.connections) < self.limits.connections

    def drop_signed_out(self, seconds: float, most: int | None = None) -> None:
        """Close connections that have gone this long without a login."""
        long_ago = time.monotonic() - seconds
        overdue = takewhile(lambda one: self.signed_out[one] <= long_ago, self.signed_out)
        # A sign-in that is under way may have made an account, so it is left to finish.
        for connection in list(islice((one for one in overdue if not one.is_signing_in), most)):
            connection.drop("it did not sign in")

    async def attach(self, connection: Connection, login: ActiveLogin) -> None:
        self.detach(connection)
        if connection in self.connections:  # it may have closed while its password was checked
            connection.login = login
            self.signed_out.pop(connection, None)
            self.by_user.setdefault(login.user.id, set()).add(connection)
            await self.run(partial(presence.set_present, user=login.user.id, present=True))

    def detach(self, connection: Connection) -> None:
        login, connection.login, connection.shown = connection.login, None, None
        self.followers.drop(connection)
        if login and connection in self.connections:
            self.signed_out[connection] = time.monotonic()
        if login:
            user = login.user.id
            self.by_user[user].discard(connection)
            if not self.by_user[user]:
                del self.by_user[user]
                self.spawn(self.correct_presence(user, connection.away_for))

    async def correct_presence(self, user: int, away_for: float = 0) -> None:
        present = user in self.by_user
        await self.run(partial(presence.set_present, user=user, present=present, away_for=away_for))

    async def refresh(self, who: Collection[int], force: Connection | None = None) -> None:
        """Bring users up to date from the database: their logins, and the table they are at."""
        asked = {one: one.login for user in who for one in self.by_user.get(user, ()) if one.login}
        if not asked:
            return
        hashes = [login.token_hash for login in asked.values()]
        found, _ = await self.run_quietly(partial(_tables_by_login, token_hashes=hashes))
        for connection, login in asked.items():
            if connection.login is not login:
                continue
            if login.token_hash in found:
                self._show(connection, login.user.id, found[login.token_hash], connection is force)
            else:
                self.detach(connection)
                connection.tell(SignedOut())

    def show_to_attendees(self, table: HostedTable) -> None:
        for user in table.attendees:
            for connection in list(self.by_user.get(user, ())):
                self._show(connection, user, table)

    def _show(
        self, connection: Connection, user: int, table: HostedTable | None, force: bool = False
    ) -> None:
        if table and user not in table.attendees:  # they left between the two queries
            table = None
        shown = (table.id, table.version) if table else None
        if force or shown != connection.shown:
            connection.shown = shown
            connection.tell(Update(table.view_for(user) if table else None))

    async def listing(self, user: int) -> Listing:
        """Return the lobby's listing. It is cached, since all notified clients ask at once."""
        async with self._asking:
            if self._listing is None or self._listed != self._changes:
                changes = self._changes
                self._listing, self._listed = await self.run(presence.listing), changes
            listing, rejoinable = self._listing
            return replace(listing, rejoinable=tuple(rejoinable.get(user, ())))

    def lobby_changed(self) -> None:
        self._changes += 1
        if self._notice is None:
            loop = asyncio.get_running_loop()
            self._notice = loop.call_later(self.limits.lobby_notice, self._send_lobby_changed)

    def _send_lobby_changed(self) -> None:
        self._notice = None
        for connection in list(self.connections):
            if connection.login and connection.shown is None and not connection.rooms:
                connection.tell(LobbyChanged())


def _tables_by_login(context: JobContext, token_hashes: list[str]) -> dict[str, HostedTable | None]:
    """Return, for each login that is still valid, the table that its user is at."""
    valid = logins.c.token_hash.in_(token_hashes) & (logins.c.expires > context.now)
    query = select(logins.c.token_hash, users.c.table_id).join_from(logins, users).where(valid)
    rows = context.db.execute(query).all()
    tables = {
        one: table_repository.load_attended(context, one)
        for one in {row.table_id for row in rows}
        if one
    }
    return {row.token_hash: tables.get(row.table_id) for row in rows}
