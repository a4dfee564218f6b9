"""Work in the background that may change widgets."""

import asyncio
import sys
import threading
import time
from collections.abc import Callable
from contextvars import copy_context


def start_thread(work: Callable[[], object]) -> None:
    """Run `work` beside the kernel, in a copy of the caller's context.

    ipykernel 7.0, which Binder has, looks there for the cell that a widget's message belongs
    to. From a plain thread, each message would raise `LookupError`.
    """
    threading.Thread(target=copy_context().run, args=[work], daemon=True).start()


def call_later(seconds: float, work: Callable[[], object]) -> None:
    """Run `work` after a while, even if a cell is running then."""

    def wait_and_work() -> None:
        time.sleep(seconds)
        work()

    if sys.platform == "emscripten":  # JupyterLite has no threads
        asyncio.get_event_loop().call_later(seconds, work)
    else:
        start_thread(wait_and_work)
