"""Lets a run clean up after itself when it is told to stop, however often it is told."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from types import FrameType

STOP_SIGNALS = [sig for sig in signal.Signals if sig.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class Stopping(BaseException):
    """A signal has come, and will be delivered when every `finally` has run."""


@contextmanager
def signals_deferred() -> Iterator[None]:
    """Hold Ctrl-C, SIGTERM and SIGHUP back until the block has ended."""
    received: list[int] = []
    try:
        with _handled_by(lambda number, _frame: received.append(number)):
            yield
    finally:
        if received:
            signal.raise_signal(received[0])


@contextmanager
def cleanup_on_signals() -> Iterator[None]:
    """Let the first signal unwind the block, ignore further ones, and then deliver it.

    By default SIGTERM ends Python with no clean-up, and a second Ctrl-C interrupts the clean-up.
    A signal for which the program has a handler of its own is left to that handler.
    """
    received: list[int] = []

    def unwind(number: int, _frame: FrameType | None) -> None:
        if not received:
            received.append(number)
            raise Stopping

    defaults = (signal.SIG_DFL, signal.default_int_handler)
    try:
        with _handled_by(unwind, lambda handler: handler in defaults):
            yield
    except Stopping:
        if not received:  # it belongs to an outer block
            raise
    if received:
        signal.raise_signal(received[0])
        raise SystemExit(128 + received[0])  # process 1 of a container ignores its own SIGTERM


@contextmanager
def temporary_folder() -> Iterator[Path]:
    folder = TemporaryDirectory(prefix="rps-", ignore_cleanup_errors=True)
    try:
        yield Path(folder.name).resolve()
    finally:
        with signals_deferred(), suppress(RecursionError):  # a bot may nest folders without end
            folder.cleanup()


@contextmanager
def _handled_by(
    handler: Callable[[int, FrameType | None], object],
    replaces: Callable[[object], bool] = lambda handler: handler not in (signal.SIG_IGN, None),
) -> Iterator[None]:
    with ExitStack() as restore:
        if (
            threading.current_thread() is threading.main_thread()
        ):  # only the main thread gets signals
            for number in STOP_SIGNALS:
                if replaces(previous := signal.getsignal(number)):
                    restore.callback(signal.signal, number, previous)
                    signal.signal(number, handler)
        yield
