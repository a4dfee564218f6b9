"""Reads a client's requests, answers those about logins, and hands the others to a service."""

import asyncio
import logging
from collections.abc import Callable

import msgspec

from rps_widgets.common.rate_limiter import RateLimiter
from rps_widgets.server import accounts, names, privacy, protocol
from rps_widgets.server.addresses import is_loopback, reachable_addresses
from rps_widgets.server.connection import Connection
from rps_widgets.server.hub import Hub
from rps_widgets.server.protocol import Error, Guest, Person, Register, Reply, ServerError, Welcome
from rps_widgets.server.store import JobContext

log = logging.getLogger("rps_widgets")

SERVER_FAULT = "something went wrong on the server: try again, or see its log"


class WithId(msgspec.Struct):
    id: int


class RequestSocket(Connection):
    """Answers one client, within the limits on the size and rate of its requests.

    Tornado refuses a page of another origin, and delivers one message at a time.
    """

    # An oversized request gets an error up to this size. Beyond it, Tornado closes the socket.
    max_message_size = 16 * protocol.MAX_REQUEST_BYTES

    def initialize(self, hub: Hub, decode: Callable[[bytes], protocol.Request]) -> None:  # type: ignore[override]
        super().initialize(hub.limits)
        self._hub, self._decode = hub, decode
        self._rate_limiter = RateLimiter(hub.limits.request_burst, hub.limits.requests_a_second)
        self._warnings = RateLimiter(hub.limits.request_burst, hub.limits.requests_a_second)

    def prepare(self) -> None:
        self.set_header(protocol.REVISION_HEADER, protocol.REVISION)
        self._is_private = privacy.is_private(self.request, self._hub.listening[0])
        self.set_header(protocol.PASSWORDS_HEADER, "yes" if self._is_private else "no")
        if not self._hub.make_space():
            self.set_status(503, "The table server is full")
            self.finish()

    def open(self, *_args: str, **_kwargs: str) -> None:
        self.set_nodelay(True)
        self._hub.add(self)

    def on_close(self) -> None:
        self._hub.remove(self)

    async def on_message(self, message: str | bytes) -> None:
        try:
            request = self._read(message)
            self.is_signing_in = isinstance(request, protocol.SignIn)
            self.tell(Reply(request.id, await self._answer(request)))
        except ServerError as error:
            self.tell(Error(_request_id(message), error.code, str(error)))
        except asyncio.CancelledError:  # the server is stopping, which Tornado would log as a fault
            self.drop("the server is stopping")
        except Exception:
            log.exception("The table server could not answer a request")
            self.tell(Error(_request_id(message), "refused", SERVER_FAULT))
        finally:
            self.is_signing_in = False

    def _read(self, message: str | bytes) -> protocol.Request:
        if not self._rate_limiter.try_acquire():
            if not self._warnings.try_acquire():
                self.drop("too many requests")
            limit = self._hub.limits.requests_a_second
            raise ServerError(f"the limit is {limit:g} requests a second: slow down", "busy")
        data = message.encode() if isinstance(message, str) else message
        protocol.check_size(data)
        try:
            return self._decode(data)
        except (ValueError, RecursionError) as error:
            raise ServerError(f"that is not a valid request: {error!s:.200}", "malformed") from None

    async def _answer(self, request: protocol.Request) -> object:
        login = self.login
        if isinstance(request, protocol.Ping):
            return None
        if isinstance(request, protocol.SignIn):
            return await self._sign_in(request)
        if isinstance(request, protocol.Logout):
            if login:
                await self._hub.run(self._log_out, login)
            return None
        if login is None:
            raise ServerError("log in first, or join as a guest", "login")
        if isinstance(request, protocol.Away):
            self.away_for = request.seconds
            return None
        if isinstance(request, protocol.ListAddresses):
            # A client that came from elsewhere knows an address already, and is told no other.
            is_local = is_loopback(self.request.remote_ip or "")
            return reachable_addresses(*self._hub.listening) if is_local else []
        services = self._hub.services
        (service,) = (service for service in services if isinstance(request, service.requests))
        return await service.answer(self, login.user, request)

    def _log_out(self, context: JobContext, login: accounts.ActiveLogin) -> None:
        accounts.log_out(context, login)
        for service in self._hub.services:
            service.on_logout(context, login.user)

    async def _sign_in(self, request: protocol.SignIn) -> Welcome:
        if isinstance(request, Register | protocol.Login) and not self._is_private:
            raise ServerError(privacy.NO_PASSWORDS)
        if isinstance(request, protocol.Return):
            token = request.token
        elif isinstance(request, protocol.Login):
            token = await self._log_in(request)
        else:
            token = await self._sign_up(request)
        login = await self._hub.run(accounts.login_for, token)
        await self._hub.attach(self, login)
        return Welcome(Person(login.user.name, login.user.guest), token)

    async def _log_in(self, request: protocol.Login) -> str:
        # The rules for new names do not apply, since an account may be older than they are.
        name = names.as_typed(request.name)
        self._hub.passwords.refuse_if_busy()
        attempt = await self._hub.run(accounts.count_attempt, name, request.devices)
        if not await self._hub.passwords.match(request.password, attempt.password_hash):
            raise ServerError(accounts.WRONG_LOGIN, "login")
        return await self._hub.run(accounts.accept, attempt)

    async def _sign_up(self, request: Register | Guest) -> str:
        name, hashed = names.new_name(request.name), None
        if self.sign_ups.is_exhausted:
            raise ServerError("too many new names on one connection: wait a moment", "busy")
        try:
            await self._hub.new_users.acquire(self._hub.limits.sign_up_queue)
        except TimeoutError:
            raise ServerError("too many people are joining at once: try again", "busy") from None
        self.sign_ups.try_acquire()
        if isinstance(request, Register):
            self._hub.passwords.refuse_if_busy()
            hashed = await self._hub.passwords.hash(request.password)
        return await self._hub.run(accounts.sign_up, name, hashed)


def _request_id(message: str | bytes) -> int | None:
    """Return a refused request's id, or None if it cannot be parsed."""
    try:
        return msgspec.json.decode(message, type=WithId).id
    except (ValueError, RecursionError):
        return None
