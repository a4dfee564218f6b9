"""A room's short code, and the limits that keep one from being guessed."""

import asyncio
import re
from collections.abc import Hashable

from rps_widgets.common.rate_limiter import RateLimiter
from rps_widgets.server.addresses import random_id
from rps_widgets.server.protocol import ServerError

LENGTH = 6  # there are 887 million codes
WRONG_CODES, WRONG_CODES_A_SECOND = 10, 1 / 60  # for each login, and for each connection
ALL_WRONG_CODES, ALL_WRONG_CODES_A_SECOND = 100, 2  # beyond these, every answer is delayed
DELAY_SECONDS = 2
MAX_GUESSERS = 20_000


def new_code() -> str:
    """Return a code that a spreadsheet will not read as a number, as it would 234E56."""
    while re.fullmatch(r"\d+E?\d+", code := random_id(LENGTH).upper()):
        pass
    return code


def normalized(typed: str) -> str:
    """Read a code as people type it.

    >>> normalized(" k3f-9x2.")
    'K3F9X2'
    """
    return "".join(filter(str.isalnum, typed)).upper()


class CodeGuard:
    """Counts only wrong codes, and never by address, since a whole class may share one."""

    def __init__(self) -> None:
        self._guessers: dict[Hashable, RateLimiter] = {}
        self._everyone = RateLimiter(ALL_WRONG_CODES, ALL_WRONG_CODES_A_SECOND)

    async def admit(self, *guessers: Hashable) -> None:
        """Refuse or delay an attempt before reading its code, so that a right one is no quicker."""
        limiters = filter(None, map(self._guessers.get, guessers))
        if any(limiter.is_exhausted for limiter in limiters):
            raise ServerError("too many wrong codes: wait a minute, then try again")
        if self._everyone.is_exhausted:
            await asyncio.sleep(DELAY_SECONDS)

    def note_wrong(self, *guessers: Hashable) -> None:
        self._everyone.try_acquire()
        for guesser in guessers:
            limiter = self._guessers.pop(guesser, RateLimiter(WRONG_CODES, WRONG_CODES_A_SECOND))
            limiter.try_acquire()
            self._guessers[guesser] = limiter
        while len(self._guessers) > MAX_GUESSERS:
            del self._guessers[next(iter(self._guessers))]
