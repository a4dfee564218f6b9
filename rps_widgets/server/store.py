"""Runs jobs on the database, one after another and atomically, on a worker thread."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError, IntegrityError

from rps_widgets.server.limits import Limits
from rps_widgets.server.protocol import ServerError

log = logging.getLogger("rps_widgets")

MAX_ATTEMPTS = 8
MAX_BATCH = 50  # jobs in one transaction
OUTAGE_SECONDS = 3  # the clocks are checked far more often, so this long without a job is an outage

DEADLOCK = "40P01"  # PostgreSQL's code

T = TypeVar("T")


class ConflictError(Exception):
    """Another process wrote first. The job runs again, on the new data."""


class RepairableError(Exception):
    """Damaged data is in a job's way. The job runs again once `repair` is committed."""

    def repair(self, context: "JobContext") -> None:
        raise NotImplementedError


class DatabaseDownError(ServerError):
    def __init__(self) -> None:
        super().__init__("the server cannot reach its database", "unavailable")


@dataclass
class JobContext:
    """A job's database connection, and the changes to announce once it is committed."""

    db: Connection
    limits: Limits
    now: float = field(default_factory=time.time)
    # These are the ids of what has changed, by kind. Each may have its new value, to save a query.
    changes: dict[str, dict[Any, Any]] = field(default_factory=lambda: defaultdict(dict))

    def announce(self, kind: str, *ids: int | str) -> None:
        """Have the subscribers of `kind`, in every server process, told that these have changed."""
        for id in ids:
            self.changes[kind][id] = None


Job = Callable[[JobContext], Any]
Done = tuple[Any, JobContext]


class Store:
    def __init__(
        self, engine: Engine, limits: Limits, before_commit: Callable[[JobContext], None]
    ) -> None:
        self._engine, self._limits, self._before_commit = engine, limits, before_commit
        # There is one thread, so that results come back in the order of their commits.
        self._thread = ThreadPoolExecutor(1, "rps-store")
        self._db: Connection | None = None
        self._waiting: list[tuple[Job, asyncio.Future[Done]]] = []
        self._working: asyncio.Task[None] | None = None
        self._up_since = self._last_commit = 0.0

    @property
    def up_since(self) -> float:
        """When the last outage ended: a start, a database error, or a stall of this process."""
        now = time.time()
        return now if now - self._last_commit > OUTAGE_SECONDS else self._up_since

    async def run(self, job: Callable[[JobContext], T]) -> tuple[T, JobContext]:
        """Run a job and return once it is committed. It may be retried, but commits only once."""
        answer: asyncio.Future[Done] = asyncio.Future()
        self._waiting.append((job, answer))
        if self._working is None or self._working.done():
            self._working = asyncio.create_task(self._run_batches())
        return await answer

    def close(self) -> None:
        if self._working:
            self._working.cancel()
        self._thread.submit(self._disconnect)
        self._thread.shutdown()
        self._engine.dispose()

    async def _run_batches(self) -> None:
        """Run the waiting jobs in batches that share a commit, so that a slow disk keeps up."""
        loop = asyncio.get_running_loop()
        while self._waiting:
            jobs, answers = zip(*self._waiting[:MAX_BATCH], strict=True)
            del self._waiting[:MAX_BATCH]
            outcomes = await loop.run_in_executor(self._thread, self._run_batch, jobs)
            for answer, outcome in zip(answers, outcomes, strict=True):
                if answer.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    answer.set_exception(outcome)
                else:
                    answer.set_result(outcome)

    def _run_batch(self, jobs: Sequence[Job]) -> Sequence[Done | Exception]:
        if len(jobs) > 1:
            try:
                return self._transact(jobs)
            except DatabaseDownError:
                return [DatabaseDownError() for _ in jobs]
            except Exception:
                pass  # the batch is rolled back, and each job is retried in its own transaction
        return [self._run_with_retries(job) for job in jobs]

    def _run_with_retries(self, job: Job) -> Done | Exception:
        try:
            for _ in range(MAX_ATTEMPTS):
                with suppress(ConflictError):
                    return self._transact([job])[0]
        except Exception as error:
            return error
        return ServerError("too many people are changing the same thing: try again", "busy")

    def _transact(self, jobs: Sequence[Job]) -> list[Done]:
        try:
            self._db = db = self._db or self._engine.connect()
            with db.begin():
                done = [self._run_job(job, JobContext(db, self._limits)) for job in jobs]
        except DBAPIError as error:
            if isinstance(error, IntegrityError) or getattr(error.orig, "sqlstate", "") == DEADLOCK:
                raise ConflictError from None
            log.warning("The database failed: %s", error.orig)
            self._disconnect()
            self._last_commit = 0
            raise DatabaseDownError from None
        self._up_since, self._last_commit = self.up_since, time.time()
        return done

    def _run_job(self, job: Job, context: JobContext) -> Done:
        result = job(context)
        self._before_commit(context)
        return result, context

    def _disconnect(self) -> None:
        if self._db:
            self._db.invalidate()
            self._db.close()
        self._db = None
