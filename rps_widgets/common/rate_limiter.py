"""A limit on how often something may happen."""

import asyncio
import time


class RateLimiter:
    """Allows a `burst` at once, and `per_second` in the long run: a token bucket."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._tokens, self._counted_at = float(burst), time.monotonic()
        self._queue = asyncio.Lock()

    @property
    def is_spent(self) -> bool:
        """Whether it may not happen now. Asking counts for nothing."""
        now = time.monotonic()
        self._tokens = min(self._burst, self._tokens + (now - self._counted_at) * self._per_second)
        self._counted_at = now
        return self._tokens < 1

    def allows(self) -> bool:
        """Return whether it may happen now, and count it if so."""
        if self.is_spent:
            return False
        self._tokens -= 1
        return True

    async def acquire(self, timeout: float) -> None:
        """Wait for a turn, or raise `TimeoutError`. In a queue, asking more often gains nothing."""
        async with asyncio.timeout(timeout), self._queue:
            while not self.allows():
                await asyncio.sleep((1 - self._tokens) / self._per_second)
