"""Answers requests."""

import time
from collections.abc import Callable
from functools import partial

from rps_widgets.online import protocol
from rps_widgets.online.protocol import Person, ServerError, Welcome
from rps_widgets.online.server import accounts, ratings, seating, strict_clients
from rps_widgets.online.server.connection import Connection
from rps_widgets.online.server.hub import Hub
from rps_widgets.online.server.passwords import Passwords
from rps_widgets.online.server.seating import User
from rps_widgets.online.server.store import Job, JobContext
from rps_widgets.rate_limiter import RateLimiter

TABLE_JOBS: dict[type[protocol.Request], Callable[..., object]] = {
    protocol.Act: seating.act,
    protocol.Create: seating.create,
    protocol.Join: seating.join,
    protocol.Watch: seating.watch,
    protocol.Leave: seating.leave,
    protocol.AddComputer: seating.add_computer,
    protocol.Rematch: seating.rematch,
}
TAKES_A_PLACE = protocol.Create, protocol.Join, protocol.Watch, protocol.Rematch


class Dispatcher:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._new_users = RateLimiter(hub.limits.new_users_burst, hub.limits.new_users_a_second)
        self.passwords = Passwords(hub.limits.waiting_passwords)

    async def answer(self, connection: Connection, request: protocol.AnyRequest) -> object:
        hub, login = self._hub, connection.login
        if isinstance(request, protocol.SignIn):
            return await self._sign_in(connection, request)
        if isinstance(request, protocol.Logout):
            if login:
                await hub.run(partial(accounts.log_out, login=login))
            return None
        if login is None or login.expires <= time.time():
            raise ServerError("log in first, or join as a guest", "login")
        match request:
            case protocol.Resume():
                await hub.refresh([login.user.id], force=connection)
                return None
            case protocol.ListLobby():
                return await hub.listing()
            case protocol.ListPastGames():
                return await hub.run(partial(ratings.past_games, user=login.user.id))
            case protocol.ListLeaders():
                return await hub.run(ratings.leaders)
        job: Job = partial(TABLE_JOBS[type(request)], user=login.user, request=request)
        if not connection.is_tolerant and isinstance(request, TAKES_A_PLACE):
            job = partial(_unless_unreadable, job, login.user)
        return await hub.run(job)

    async def _sign_in(self, connection: Connection, request: protocol.SignIn) -> Welcome:
        if isinstance(request, protocol.Return):
            token = request.token
        else:
            user = await self._identify(request)
            token = await self._hub.run(partial(accounts.log_in, user=user))
        login = await self._hub.run(partial(accounts.login_for, token=token))
        await self._hub.attach(connection, login)
        return Welcome(Person(login.user.name, login.user.guest), token)

    async def _identify(self, request: protocol.Register | protocol.Login | protocol.Guest) -> User:
        name = accounts.tidy_name(request.name)
        if not isinstance(request, protocol.Guest):
            self.passwords.refuse_if_busy()
        if isinstance(request, protocol.Login):
            user, hashed = await self._hub.run(partial(accounts.count_try, name=name))
            if not await self.passwords.match(request.password, hashed):
                raise ServerError(accounts.WRONG, "login")
            return user
        if not self._new_users.allows():
            raise ServerError("too many newcomers at once", "busy")
        new_hash = None
        if isinstance(request, protocol.Register):
            new_hash = await self.passwords.hash(request.password)
        return await self._hub.run(partial(accounts.add_user, name=name, password_hash=new_hash))


def _unless_unreadable(job: Job, user: User, context: JobContext) -> None:
    """Run a job, and roll it back if it puts a strict client at a table that it cannot read."""
    job(context)
    for table in context.tables.values():
        if user.id in table.attendees:
            strict_clients.require_readable(table.seating.game, table.seating.options)
