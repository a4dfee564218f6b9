"""Answers requests."""

import time
from collections.abc import Callable
from functools import partial

from rps_widgets.classroom.server.service import RoomDispatcher
from rps_widgets.common.rate_limiter import RateLimiter
from rps_widgets.online import protocol
from rps_widgets.online.protocol import Guest, Person, Register, ServerError, Welcome
from rps_widgets.online.server import ratings, seating, strict_clients
from rps_widgets.online.server.seating import User
from rps_widgets.server import accounts, names
from rps_widgets.server.addresses import is_loopback
from rps_widgets.server.connection import Connection
from rps_widgets.server.hub import Hub
from rps_widgets.server.listening import reachable_addresses
from rps_widgets.server.passwords import Passwords
from rps_widgets.server.store import Job, JobContext

JOBS: dict[type[protocol.Request], Callable[..., object]] = {
    protocol.Act: seating.act,
    protocol.Create: seating.create,
    protocol.Join: seating.join,
    protocol.Watch: seating.watch,
    protocol.Leave: seating.leave,
    protocol.AddComputer: seating.add_computer,
    protocol.Rematch: seating.rematch,
    protocol.ListPastGames: lambda context, user, request: ratings.past_games(context, user.id),
    protocol.ListLeaders: lambda context, user, request: ratings.leaders(context),
}
TAKES_A_PLACE = protocol.Create, protocol.Join, protocol.Watch, protocol.Rematch


class Dispatcher:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._new_users = RateLimiter(hub.limits.new_users_burst, hub.limits.new_users_a_second)
        self._rooms = RoomDispatcher(hub)
        self.listening = "127.0.0.1", 0
        self.passwords = Passwords(hub.limits.waiting_passwords)

    async def answer(self, connection: Connection, request: protocol.AnyRequest) -> object:
        login = connection.login
        if isinstance(request, protocol.Ping):
            return None
        if isinstance(request, protocol.SignIn):
            return await self._sign_in(connection, request)
        if isinstance(request, protocol.Logout):
            if login:
                await self._hub.run(partial(accounts.log_out, login=login))
            return None
        if login is None or login.expires <= time.time():
            raise ServerError("log in first, or join as a guest", "login")
        if isinstance(request, protocol.RoomRequest):
            return await self._rooms.answer(connection, login.user, request)
        return await self._answer_user(connection, login.user, request)

    async def _answer_user(
        self, connection: Connection, user: User, request: protocol.Request
    ) -> object:
        hub = self._hub
        match request:
            case protocol.ListAddresses():
                # A client that came from elsewhere knows an address already, and is told no other.
                is_local = is_loopback(connection.request.remote_ip or "")
                return reachable_addresses(*self.listening) if is_local else []
            case protocol.Resume():
                await hub.refresh([user.id], force=connection)
                return None
            case protocol.Away(seconds):
                connection.away_for = seconds
                return None
            case protocol.ListLobby():
                return await hub.listing(user.id)
        job: Job = partial(JOBS[type(request)], user=user, request=request)
        if not connection.is_tolerant and isinstance(request, TAKES_A_PLACE):
            job = partial(_unless_unreadable, job, user)
        return await hub.run(job)

    async def _sign_in(self, connection: Connection, request: protocol.SignIn) -> Welcome:
        if isinstance(request, protocol.Return):
            token = request.token
        elif isinstance(request, protocol.Login):
            token = await self._log_in(request)
        else:
            token = await self._sign_up(connection, request)
        login = await self._hub.run(partial(accounts.login_for, token=token))
        await self._hub.attach(connection, login)
        return Welcome(Person(login.user.name, login.user.guest), token)

    async def _log_in(self, request: protocol.Login) -> str:
        # The rules for new names do not apply, since an account may be older than they are.
        name = names.as_typed(request.name)
        self.passwords.refuse_if_busy()
        count = partial(accounts.count_try, name=name, earlier_tokens=request.devices)
        attempt = await self._hub.run(count)
        if not await self.passwords.match(request.password, attempt.password_hash):
            raise ServerError(accounts.WRONG, "login")
        return await self._hub.run(partial(accounts.accept, attempt=attempt))

    async def _sign_up(self, connection: Connection, request: Register | Guest) -> str:
        name, hashed = names.new_name(request.name), None
        if connection.sign_ups.is_spent:
            raise ServerError("too many new names on one connection: wait a moment", "busy")
        try:
            await self._new_users.acquire(self._hub.limits.sign_up_queue)
        except TimeoutError:
            raise ServerError("too many newcomers at once: try again", "busy") from None
        connection.sign_ups.allows()
        if isinstance(request, Register):
            self.passwords.refuse_if_busy()
            hashed = await self.passwords.hash(request.password)
        return await self._hub.run(partial(accounts.sign_up, name=name, password_hash=hashed))


def _unless_unreadable(job: Job, user: User, context: JobContext) -> None:
    """Run a job, and roll it back if it puts a strict client at a table that it cannot read."""
    job(context)
    for table in context.tables.values():
        if user.id in table.attendees:
            strict_clients.require_readable(table.seating.game, table.seating.options)
