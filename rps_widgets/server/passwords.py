"""Hashes and checks passwords with Argon2. It is slow on purpose, so it has its own thread."""

import asyncio
import unicodedata
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from rps_widgets.server.protocol import ServerError

MIN_LENGTH, MAX_LENGTH = 8, 256

# OWASP's first recommended setting: a whole class can log in within a second or two.
_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)

T = TypeVar("T")


class Passwords:
    def __init__(self, max_waiting: int) -> None:
        self._thread = ThreadPoolExecutor(1, "rps-passwords")
        self._queue_slots = asyncio.Semaphore(max_waiting)

    async def hash(self, password: str) -> str:
        if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
            raise ServerError(f"a password must have {MIN_LENGTH} to {MAX_LENGTH} characters")
        return await self._run(lambda: _hasher.hash(_normalized(password)))

    async def match(self, password: str, hashed: str) -> bool:
        try:
            return await self._run(lambda: _hasher.verify(hashed, _normalized(password)))
        except VerifyMismatchError:
            return False

    def refuse_if_busy(self) -> None:
        if self._queue_slots.locked():
            raise ServerError("too many people are logging in at once", "busy")

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    async def _run(self, job: Callable[[], T]) -> T:
        async with self._queue_slots:
            return await asyncio.get_running_loop().run_in_executor(self._thread, job)


def _normalized(password: str) -> str:
    return unicodedata.normalize("NFKC", password)  # keyboards differ in how they send an é
