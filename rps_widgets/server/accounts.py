"""Accounts, logins and presence, as jobs for the store."""

import hashlib
import secrets
from collections.abc import Iterable, Sequence
from math import ceil
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, Table, delete, exists, insert, select, update

from rps_widgets.server import names
from rps_widgets.server.protocol import ServerError
from rps_widgets.server.schema import devices, logins, rooms, taken_names, users
from rps_widgets.server.store import ConflictError, JobContext

FREE_TRIES = 5  # after these, each failure doubles the wait
MAX_WAIT = 300  # seconds
RENEWED_AFTER = 0.001  # as a share of a login's lifetime

WRONG_LOGIN = "the name or the password is wrong"


class User(NamedTuple):
    id: int
    name: str
    guest: bool


class ActiveLogin(NamedTuple):
    user: User
    token_hash: str


class LoginAttempt(NamedTuple):
    """A login whose password is yet to be checked."""

    user: User
    password_hash: str
    device: str | None  # the hash of the earlier token that the client has shown


def add_user(context: JobContext, name: str, password_hash: str | None) -> User:
    """Add an account, or without a password a guest. Guests may share a name with each other."""
    keys, account = names.look_alike_keys(name), names.account_key(name)
    if context.db.scalar(select(users.c.id).filter_by(account=account)):
        # A guest may be on the phone's page, which has no login.
        advice = "log in, or choose another name" if password_hash else "choose another name"
        raise ServerError(f"there is an account called {name!r}: {advice}")
    if context.db.scalar(select(taken_names).where(taken_names.c.key.in_(keys)).limit(1)):
        raise ServerError(f"there is an account whose name looks like {name!r}: choose another")
    if password_hash:
        context.db.execute(insert(taken_names), [{"key": key} for key in keys])
    row = {"name": name, "password_hash": password_hash, "seen_at": context.now}
    row["account"] = account if password_hash else None
    user_id = context.db.execute(insert(users).returning(users.c.id), row).scalar_one()
    return User(user_id, name, guest=not password_hash)


def sign_up(context: JobContext, name: str, password_hash: str | None) -> str:
    """Add a user and return a token. It is one job, since a guest with no login is cleared."""
    return log_in(context, add_user(context, name, password_hash))


def count_attempt(context: JobContext, name: str, earlier_tokens: Sequence[str]) -> LoginAttempt:
    """Count a login attempt as failed until `accept` resets it, so parallel guesses are slowed too.

    A device that has logged in before has a count of its own, which strangers cannot raise.
    """
    account = context.db.execute(select(users).filter_by(account=names.account_key(name))).first()
    if account is None:
        raise ServerError(WRONG_LOGIN, "login")
    shown = devices.c.token_hash.in_(map(_hash, earlier_tokens))
    known = select(devices).filter_by(user_id=account.id).where(shown)
    device = context.db.execute(known.order_by(devices.c.expires.desc())).first()
    if device:
        _count_failure(context, devices, device, token_hash=device.token_hash)
    else:
        _count_failure(context, users, account, id=account.id)
    user = User(account.id, account.name, guest=False)
    return LoginAttempt(user, account.password_hash, device.token_hash if device else None)


def _count_failure(context: JobContext, table: Table, row: Row[Any], **key: object) -> None:
    if row.locked_until > context.now:
        seconds = ceil(row.locked_until - context.now)
        raise ServerError(f"too many wrong passwords: try again in {seconds} s", "login")
    failures = row.failures + 1
    wait = min(2 ** min(failures - FREE_TRIES + 1, 20), MAX_WAIT) * (failures >= FREE_TRIES)
    same = update(table).filter_by(failures=row.failures, **key)
    counted = same.values(failures=failures, locked_until=context.now + wait)
    if not context.db.execute(counted).rowcount:
        raise ConflictError


def accept(context: JobContext, attempt: LoginAttempt) -> str:
    """Return a token for an attempt whose password was right."""
    counter = (
        update(devices).filter_by(token_hash=attempt.device)
        if attempt.device
        else update(users).filter_by(id=attempt.user.id)
    )
    context.db.execute(counter.values(failures=0, locked_until=0))
    return log_in(context, attempt.user)


def log_in(context: JobContext, user: User) -> str:
    """Return a new token. Only its hash is stored, so a copy of the database logs nobody in."""
    token, now = secrets.token_urlsafe(32), context.now
    row = {"token_hash": _hash(token), "user_id": user.id}
    context.db.execute(insert(logins), row | {"expires": now + context.limits.login})
    if not user.guest:
        context.db.execute(insert(devices), row | {"expires": now + context.limits.device})
    return token


def login_for(context: JobContext, token: str) -> ActiveLogin:
    valid = (logins.c.token_hash == _hash(token)) & _is_valid(context)
    row = context.db.execute(select(logins.join(users)).where(valid)).first()
    if row is None:
        raise ServerError("your login has ended: log in again", "login")
    renew(context, [row.token_hash])
    return ActiveLogin(User(row.id, row.name, row.account is None), row.token_hash)


def renew(context: JobContext, token_hashes: Sequence[str]) -> None:
    """Start the lifetime of these logins again, since they are in use."""
    expires = context.now + context.limits.login
    # Fresh ones are left alone, so that a hall's logins are not all written at every heartbeat.
    is_due = logins.c.expires < expires - context.limits.login * RENEWED_AFTER
    in_use = update(logins).where(logins.c.token_hash.in_(token_hashes), is_due)
    context.db.execute(in_use.values(expires=expires))


def _is_valid(context: JobContext) -> ColumnElement[bool]:
    """A guest's login is the only key to the rooms they host, so it lasts while they have any."""
    host = users.alias()
    holds_rooms = exists().where(
        host.c.id == logins.c.user_id, host.c.account.is_(None), rooms.c.host_id == host.c.id
    )
    return (logins.c.expires > context.now) | holds_rooms


def still_valid(context: JobContext, candidates: Iterable[ActiveLogin]) -> set[str]:
    """Return the token hashes of those logins that have not ended."""
    asked = logins.c.token_hash.in_([login.token_hash for login in candidates])
    valid = select(logins.c.token_hash).where(asked, _is_valid(context))
    return set(context.db.scalars(valid))


def log_out(context: JobContext, login: ActiveLogin) -> None:
    context.db.execute(delete(logins).filter_by(token_hash=login.token_hash))
    context.announce("user", login.user.id)


def set_present(context: JobContext, user: int, present: bool, since: float) -> bool:
    """Mark a user as present or away, and return whether that is a change."""
    differing = update(users).filter_by(id=user, present=not present)
    return bool(context.db.execute(differing.values(present=present, seen_at=since)).rowcount)


def forget_expired(context: JobContext) -> None:
    expired = delete(logins).where(~_is_valid(context))
    context.announce("user", *context.db.scalars(expired.returning(logins.c.user_id)))


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
