"""An event loop that can watch thousands of sockets on Windows too.

There, tornado and ZeroMQ wait for their sockets with `select()`. CPython compiles that for 512
sockets (`FD_SETSIZE` in selectmodule.c), and one more raises an error that ends the server.
"""

import asyncio
import select
import sys
from collections.abc import Coroutine
from selectors import EVENT_READ, EVENT_WRITE, SelectorKey, SelectSelector
from typing import TypeVar

SOCKETS_A_BATCH = 500
POLL_SECONDS = 0.01  # while one batch is waited for, the others go unwatched for this long

Result = TypeVar("Result")
Ready = list[tuple[SelectorKey, int]]


class BatchedSelector(SelectSelector):
    """Asks `select()` about one batch of sockets after another."""

    def select(self, timeout: float | None = None) -> Ready:
        if len(self.get_map()) <= SOCKETS_A_BATCH:
            return super().select(timeout)
        keys = list(self.get_map().values())
        batches = [keys[n : n + SOCKETS_A_BATCH] for n in range(0, len(keys), SOCKETS_A_BATCH)]
        ready = [event for batch in batches for event in _ready_among(batch, 0)]
        if ready or timeout == 0:
            return ready
        # Returning early with nothing does no harm, because the event loop asks again.
        return _ready_among(batches[0], min(timeout or POLL_SECONDS, POLL_SECONDS))


def _ready_among(keys: list[SelectorKey], timeout: float) -> Ready:
    readers = {key.fd: key for key in keys if key.events & EVENT_READ}
    writers = {key.fd: key for key in keys if key.events & EVENT_WRITE}
    # Windows reports a failed connection in the third list.
    readable, writable, failed = select.select(readers, writers, writers, timeout)
    ready = [(readers[fd], EVENT_READ) for fd in readable]
    return ready + [(writers[fd], EVENT_WRITE) for fd in {*writable, *failed}]


def new() -> asyncio.AbstractEventLoop:
    return asyncio.SelectorEventLoop(BatchedSelector() if sys.platform == "win32" else None)


def run(main: Coroutine[object, object, Result]) -> Result:
    with asyncio.Runner(loop_factory=new) as runner:
        return runner.run(main)
