"""This process's connections, and the updates that are pushed to them."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Collection, Coroutine, Hashable, Mapping
from itertools import islice, takewhile
from typing import Any, TypeVar, TypeVarTuple

from rps_widgets.common.rate_limiter import RateLimiter
from rps_widgets.server import accounts
from rps_widgets.server.accounts import ActiveLogin
from rps_widgets.server.connection import Connection
from rps_widgets.server.limits import Limits
from rps_widgets.server.passwords import Passwords
from rps_widgets.server.protocol import ServerError, SignedOut
from rps_widgets.server.service import Service
from rps_widgets.server.store import JobContext, RepairableError, Store

log = logging.getLogger("rps_widgets")

T = TypeVar("T")
Args = TypeVarTuple("Args")
Subscriber = Callable[[dict[Any, Any]], Awaitable[None]]  # it gets the changes of one kind


class Hub:
    """Tracks the open connections, runs jobs, and announces their changes. It keeps no game."""

    def __init__(self, store: Store, limits: Limits) -> None:
        self.store, self.limits = store, limits
        self.listening = "127.0.0.1", 0
        self.passwords = Passwords(limits.waiting_passwords)
        self.new_users = RateLimiter(limits.new_users_burst, limits.new_users_a_second)
        self.services: list[Service] = []
        self.subscribers: dict[str, Subscriber] = {}  # by kind of change, in the order of calling
        self.connections: set[Connection] = set()
        self.signed_out: dict[Connection, float] = {}  # since when, oldest first
        self.by_user: dict[int, set[Connection]] = {}
        self._debounced: set[Hashable] = set()
        self._tasks: set[asyncio.Task[Any]] = set()

    async def run(self, job: Callable[[JobContext, *Args], T], *args: *Args) -> T:
        """Run a job, and after its commit send updates to the clients that it affects."""
        try:
            result, context = await self.store.run(lambda context: job(context, *args))
        except RepairableError as error:
            log.warning("%s: %r", error, error.__cause__)
            await self.run(error.repair)
            return await self.run(job, *args)
        await self.announce(context.changes)
        return result

    async def try_to_run(self, job: Callable[[JobContext, *Args], T], *args: *Args) -> T | None:
        """Run a job as a background task, and return its result, or None if it fails."""
        await asyncio.wait([task := self.spawn(self.run(job, *args))])
        return None if task.cancelled() or task.exception() else task.result()

    async def announce(self, changes: Mapping[str, dict[Any, Any]]) -> None:
        for kind, subscriber in self.subscribers.items():
            if kind in changes:
                await subscriber(changes[kind])
        if "user" in changes:  # they have lost a table or a login
            await self._check_logins(changes["user"])

    async def catch_up(self) -> None:
        """Bring every client up to date, since announcements may have been missed."""
        await self._check_logins(self.by_user)
        for service in self.services:
            await service.catch_up()

    def debounce(self, key: Hashable, seconds: float, send: Callable[[], Awaitable[Any]]) -> None:
        """Send an update after a delay. All calls with that key meanwhile share the one update."""

        async def send_later() -> None:
            await asyncio.sleep(seconds)
            self._debounced.remove(key)
            await send()

        if key not in self._debounced:
            self._debounced.add(key)
            self.spawn(send_later())

    def spawn(self, coroutine: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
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
        self.passwords.close()
        self.store.close()

    def add(self, connection: Connection) -> None:
        self.connections.add(connection)
        self.signed_out[connection] = time.monotonic()

    def remove(self, connection: Connection) -> None:
        self.connections.discard(connection)
        self.signed_out.pop(connection, None)
        self.detach(connection)

    def make_space(self) -> bool:
        """Return whether one more connection fits, dropping one without a login if need be."""
        if len(self.connections) >= self.limits.connections:
            self.drop_signed_out(self.limits.sign_in_when_full, max_dropped=1)
        return len(self.connections) < self.limits.connections

    def drop_signed_out(self, seconds: float, max_dropped: int | None = None) -> None:
        """Close connections that have gone this long without a login."""
        long_ago = time.monotonic() - seconds
        overdue = takewhile(lambda item: item[1] <= long_ago, self.signed_out.items())
        # A sign-in that is under way may have made an account, so it is left to finish.
        idle = (connection for connection, _since in overdue if not connection.is_signing_in)
        for connection in list(islice(idle, max_dropped)):
            connection.drop("it did not sign in")

    async def attach(self, connection: Connection, login: ActiveLogin) -> None:
        self.detach(connection)
        if connection in self.connections:  # it may have closed while its password was checked
            connection.login = login
            self.signed_out.pop(connection, None)
            self.by_user.setdefault(login.user.id, set()).add(connection)
            await self.run(self.store_presence, login.user.id)

    def detach(self, connection: Connection) -> None:
        login, connection.login, connection.shown = connection.login, None, {}
        if not login:
            return
        if connection in self.connections:
            self.signed_out[connection] = time.monotonic()
        user = login.user.id
        self.by_user[user].discard(connection)
        if not self.by_user[user]:
            del self.by_user[user]
            self.spawn(self.run(self.store_presence, user, connection.away_for))

    def store_presence(self, context: JobContext, user: int, ago: float = 0) -> None:
        """Store whether a user has a connection here. `ago` is the seconds since that changed."""
        is_present, since = user in self.by_user, context.now - min(ago, self.limits.absent)
        if accounts.set_present(context, user, is_present, since):
            for service in self.services:
                service.on_presence(context, user, None if is_present else since)

    def logins_of(self, users: Collection[int]) -> dict[Connection, ActiveLogin]:
        connections = (connection for user in users for connection in self.by_user.get(user, ()))
        return {connection: connection.login for connection in connections if connection.login}

    async def _check_logins(self, users: Collection[int]) -> None:
        """Sign out any connection of these users whose login has ended."""
        if not (logins := self.logins_of(users)):
            return
        valid = await self.run(accounts.still_valid, logins.values())
        for connection, login in logins.items():
            if connection.login is login and login.token_hash not in valid:
                self.detach(connection)
                connection.tell(SignedOut())
