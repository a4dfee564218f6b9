"""Answers the requests about logins and the connection, and hands the others to a service."""

import time
from functools import partial

from rps_widgets.common.rate_limiter import RateLimiter
from rps_widgets.server import accounts, names, protocol
from rps_widgets.server.addresses import is_loopback
from rps_widgets.server.connection import Connection
from rps_widgets.server.hub import Hub
from rps_widgets.server.listening import reachable_addresses
from rps_widgets.server.passwords import Passwords
from rps_widgets.server.protocol import Guest, Person, Register, ServerError, Welcome
from rps_widgets.server.store import JobContext


class Dispatcher:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._new_users = RateLimiter(hub.limits.new_users_burst, hub.limits.new_users_a_second)
        self.listening = "127.0.0.1", 0
        self.passwords = Passwords(hub.limits.waiting_passwords)

    async def answer(self, connection: Connection, request: protocol.Request) -> object:
        login = connection.login
        if isinstance(request, protocol.Ping):
            return None
        if isinstance(request, protocol.SignIn):
            return await self._sign_in(connection, request)
        if isinstance(request, protocol.Logout):
            if login:
                await self._hub.run(partial(self._log_out, login=login))
            return None
        if login is None or login.expires <= time.time():
            raise ServerError("log in first, or join as a guest", "login")
        if isinstance(request, protocol.Away):
            connection.away_for = request.seconds
            return None
        if isinstance(request, protocol.ListAddresses):
            # A client that came from elsewhere knows an address already, and is told no other.
            is_local = is_loopback(connection.request.remote_ip or "")
            return reachable_addresses(*self.listening) if is_local else []
        (service,) = (one for one in self._hub.services if isinstance(request, one.requests))
        return await service.answer(connection, login.user, request)

    def _log_out(self, context: JobContext, login: accounts.ActiveLogin) -> None:
        accounts.log_out(context, login)
        for service in self._hub.services:
            service.on_logout(context, login.user)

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
        count = partial(accounts.count_attempt, name=name, earlier_tokens=request.devices)
        attempt = await self._hub.run(count)
        if not await self.passwords.match(request.password, attempt.password_hash):
            raise ServerError(accounts.WRONG, "login")
        return await self._hub.run(partial(accounts.accept, attempt=attempt))

    async def _sign_up(self, connection: Connection, request: Register | Guest) -> str:
        name, hashed = names.new_name(request.name), None
        if connection.sign_ups.is_exhausted:
            raise ServerError("too many new names on one connection: wait a moment", "busy")
        try:
            await self._new_users.acquire(self._hub.limits.sign_up_queue)
        except TimeoutError:
            raise ServerError("too many newcomers at once: try again", "busy") from None
        connection.sign_ups.try_acquire()
        if isinstance(request, Register):
            self.passwords.refuse_if_busy()
            hashed = await self.passwords.hash(request.password)
        return await self._hub.run(partial(accounts.sign_up, name=name, password_hash=hashed))
