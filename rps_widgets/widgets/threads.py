"""Threads that may change widgets."""

import threading
from collections.abc import Callable
from contextvars import copy_context


def start_thread(work: Callable[[], object]) -> None:
    """Run `work` beside the kernel, in a copy of the caller's context.

    ipykernel 7.0, which Binder has, looks there for the cell that a widget's message belongs
    to. From a plain thread, each message would raise `LookupError`.
    """
    threading.Thread(target=copy_context().run, args=[work], daemon=True).start()
