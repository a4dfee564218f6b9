"""Names, accounts and logins, as jobs for the store."""

import hashlib
import re
import secrets
import unicodedata
from math import ceil
from typing import NamedTuple

from sqlalchemy import delete, insert, select, update

from rps_widgets.online import protocol
from rps_widgets.online.protocol import ServerError
from rps_widgets.online.server import seating, table_repository
from rps_widgets.online.server.schema import logins, users
from rps_widgets.online.server.seating import User
from rps_widgets.online.server.store import ConflictError, JobContext
from rps_widgets.text import INVISIBLE, is_ordinary

LONGEST_NAME = 24
RESERVED = re.compile(r"you|computer( \d+)?")

FREE_TRIES = 5  # then each failure doubles the wait
LONGEST_WAIT = 300

WRONG = "the name or the password is wrong"


class ActiveLogin(NamedTuple):
    user: User
    token_hash: str
    expires: float


def tidy_name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFKC", typed).split())
    if not 1 <= len(name) <= LONGEST_NAME:
        raise ServerError(f"a name has 1 to {LONGEST_NAME} characters")
    if not all(map(is_ordinary, name)) or _hides_a_character(name):
        raise ServerError("a name cannot have invisible characters")
    if RESERVED.fullmatch(name.casefold()):
        raise ServerError(f"{name!r} would be confusing at a table: choose another name")
    return name


def _hides_a_character(name: str) -> bool:
    """Return whether an invisible character stands where no script or emoji has a use for it."""
    return any(
        not mark.start() or name[mark.start() - 1].isascii() for mark in INVISIBLE.finditer(name)
    )


def _account_key(name: str) -> str:
    """Return the same text for names that differ only in case or in invisible characters."""
    return INVISIBLE.sub("", name).casefold()


def add_user(context: JobContext, name: str, password_hash: str | None) -> User:
    """Add an account, or without a password a guest. Guests may share a name with each other."""
    if context.db.scalar(select(users.c.id).filter_by(account=_account_key(name))):
        raise ServerError(f"there is an account called {name!r}: log in, or choose another name")
    account = _account_key(name) if password_hash else None
    row = {"name": name, "account": account, "password_hash": password_hash, "seen_at": context.now}
    user_id = context.db.execute(insert(users).returning(users.c.id), row).scalar_one()
    return User(user_id, name, guest=account is None)


def count_try(context: JobContext, name: str) -> tuple[User, str]:
    """Count a login attempt, and return the account and its password hash.

    The attempt counts as failed until `log_in` resets it, so parallel guesses are slowed too.
    """
    row = context.db.execute(select(users).filter_by(account=_account_key(name))).first()
    if row is None:
        raise ServerError(WRONG, "login")
    if row.locked_until > context.now:
        seconds = ceil(row.locked_until - context.now)
        raise ServerError(f"too many wrong passwords: try again in {seconds} s", "login")
    failures = row.failures + 1
    wait = min(2 ** min(failures - FREE_TRIES + 1, 20), LONGEST_WAIT) * (failures >= FREE_TRIES)
    same = update(users).filter_by(id=row.id, failures=row.failures)
    if not context.db.execute(
        same.values(failures=failures, locked_until=context.now + wait)
    ).rowcount:
        raise ConflictError
    return User(row.id, row.name, guest=False), row.password_hash


def log_in(context: JobContext, user: User) -> str:
    """Return a new token. Only its hash is stored, so a copy of the database logs nobody in."""
    token = secrets.token_urlsafe(32)
    row = {
        "token_hash": _hash(token),
        "user_id": user.id,
        "expires": context.now + context.limits.login,
    }
    context.db.execute(insert(logins), row)
    context.db.execute(update(users).filter_by(id=user.id).values(failures=0, locked_until=0))
    return token


def login_for(context: JobContext, token: str) -> ActiveLogin:
    valid = (logins.c.token_hash == _hash(token)) & (logins.c.expires > context.now)
    row = context.db.execute(select(logins.join(users)).where(valid)).first()
    if row is None:
        raise ServerError("your login has ended: log in again", "login")
    return ActiveLogin(User(row.id, row.name, row.account is None), row.token_hash, row.expires)


def log_out(context: JobContext, login: ActiveLogin) -> None:
    context.db.execute(delete(logins).filter_by(token_hash=login.token_hash))
    context.users.add(login.user.id)
    # An account keeps its seat for the next login, but a guest can never come back.
    if login.user.guest and (table_id := table_repository.table_id_of(context, login.user.id)):
        seating.leave(context, login.user, protocol.Leave(table_id))


def forget_expired(context: JobContext) -> None:
    expired = delete(logins).where(logins.c.expires <= context.now)
    context.users.update(context.db.scalars(expired.returning(logins.c.user_id)))


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
