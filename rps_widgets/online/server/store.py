"""Runs jobs on the database: one after another, each in a transaction, off the event loop."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeVar

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from rps_widgets.online.protocol import ServerError
from rps_widgets.online.server.limits import Limits
from rps_widgets.online.server.table import Table

log = logging.getLogger("rps_widgets")

ATTEMPTS = 8

# PostgreSQL's classes of error for a broken constraint and for a deadlock.
LOST_RACES = ("23", "40")

T = TypeVar("T")


class ConflictError(Exception):
    """Another process wrote first. The job runs again, on what that one wrote."""


@dataclass
class Work:
    """One transaction, and what has to be told once it is committed."""

    db: Connection
    limits: Limits
    now: float = field(default_factory=time.time)
    tables: dict[str, Table] = field(default_factory=dict)
    users: set[int] = field(default_factory=set)  # who lost a table or a login
    lobby: bool = False


class Store:
    def __init__(
        self, engine: Engine, limits: Limits, before_commit: Callable[[Work], None]
    ) -> None:
        self._engine, self._limits, self._before_commit = engine, limits, before_commit
        # One thread, so results come back in the order in which they were committed.
        self._thread = ThreadPoolExecutor(1, "rps-store")
        self._db: Connection | None = None
        self.interrupted = False
        """Set when the connection broke: a commit may have gone through that nobody was told of."""

    async def run(self, job: Callable[[Work], T]) -> tuple[T, Work]:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._retry, job)

    def close(self) -> None:
        self._thread.submit(self._disconnect)
        self._thread.shutdown()
        self._engine.dispose()

    def _retry(self, job: Callable[[Work], T]) -> tuple[T, Work]:
        for _ in range(ATTEMPTS):
            try:
                return self._transact(job)
            except ConflictError:
                continue
            except DBAPIError as error:
                if not (getattr(error.orig, "sqlstate", None) or "").startswith(LOST_RACES):
                    log.warning("The database failed: %s", error.orig)
                    self._disconnect()
                    self.interrupted = True
                    raise ServerError(
                        "the server cannot reach its database", "unavailable"
                    ) from None
        raise ServerError("too many others are changing the same thing", "busy")

    def _transact(self, job: Callable[[Work], T]) -> tuple[T, Work]:
        self._db = self._db or self._engine.connect()
        work = Work(self._db, self._limits)
        with self._db.begin():
            result = job(work)
            self._before_commit(work)
        return result, work

    def _disconnect(self) -> None:
        if self._db:
            self._db.invalidate()
            self._db.close()
        self._db = None
