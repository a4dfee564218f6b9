"""Rate limiting for requests and messages."""

import asyncio
import time


class RateLimiter:
    """A token bucket, which holds up to `burst` tokens and refills at `per_second`."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._tokens, self._refilled_at = float(burst), time.monotonic()
        self._queue = asyncio.Lock()

    @property
    def is_exhausted(self) -> bool:
        """Whether the bucket is empty. Reading this takes no token."""
        now = time.monotonic()
        self._tokens = min(self._burst, self._tokens + (now - self._refilled_at) * self._per_second)
        self._refilled_at = now
        return self._tokens < 1

    def try_acquire(self) -> bool:
        """Take a token if there is one, and return whether there was."""
        if self.is_exhausted:
            return False
        self._tokens -= 1
        return True

    async def acquire(self, timeout: float) -> None:
        """Wait for a token, or raise `TimeoutError`. Callers are served in the order of arrival."""
        async with asyncio.timeout(timeout), self._queue:
            while not self.try_acquire():
                await asyncio.sleep((1 - self._tokens) / self._per_second)
