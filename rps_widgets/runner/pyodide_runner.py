"""The in-process back end as marking needs it under Pyodide: with time limits and own folders."""

import builtins
import gc
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from sys import monitoring  # type: ignore[attr-defined, unused-ignore]
from types import CodeType, FrameType

from rps_widgets.common.signals import temporary_folder
from rps_widgets.runner.faults import OutOfTimeError, is_library
from rps_widgets.runner.in_process import InProcessRunner, Side
from rps_widgets.runner.loading.script import no_input
from rps_widgets.runner.loading.seeding import shared_chance
from rps_widgets.runner.portable.ticks import ticking
from rps_widgets.runner.records import (
    MIN_LOAD_SECONDS,
    SLACK_SECONDS,
    WORKER_FLAG,
    Entrant,
    MatchSettings,
)
from rps_widgets.runner.snapshot import copy_files

RESERVE_BYTES = 4_000_000
MONITOR_ID = 4  # `sys.monitoring` leaves this number free for any tool


class PyodideRunner(InProcessRunner):
    @contextmanager
    def sides(self, entrants: Sequence[Entrant]) -> Iterator[list[Side]]:
        if self.last_error:  # its traceback holds all that the last bot has allocated
            self.last_error = None
            watchdog.restart(MIN_LOAD_SECONDS)
            gc.collect()
        with _as_in_a_worker(), ExitStack() as block:
            copies = [block.enter_context(_in_own_folder(bot)) for bot in entrants]
            block.enter_context(watchdog.watching())
            yield block.enter_context(super().sides(copies))

    def _new_side(self, entrant: Entrant) -> Side:
        return (Side if entrant.built_in else LimitedSide)(entrant, self._settings)


class LimitedSide(Side):
    caught = (BaseException,)
    _reserve = b""  # one for all, since a finished side stays until the garbage is collected

    def __init__(self, entrant: Entrant, settings: MatchSettings) -> None:
        super().__init__(entrant, settings)
        self.seconds_left = 0.0
        # A bot that has filled the memory must leave us enough to say so.
        LimitedSide._reserve = self._reserve or bytes(RESERVE_BYTES)

    def load(self, seed: int) -> None:
        self.allow(self._settings.load_limit)
        watchdog.side = self
        super().load(seed)
        self._after_turn()
        self.allow(self._settings.time_limit)

    def allow(self, seconds: float) -> None:
        """Give it this many seconds to think, starting now."""
        self.seconds_left = seconds
        watchdog.restart(seconds)

    def throw(self, opponents_hand: int | None) -> int | None:
        watchdog.side = self
        hand = super().throw(opponents_hand)
        self._after_turn()
        return None if self.error else hand

    def _after_turn(self) -> None:
        watchdog.side = None
        if self.seconds_left < -SLACK_SECONDS:
            self.error = watchdog.disarm()
            watchdog.restart(MIN_LOAD_SECONDS)
        if self.error:
            LimitedSide._reserve = b""


class Watchdog:
    """Charges each tick's time to the side that is thinking, and ends one that has none left."""

    def __init__(self) -> None:
        self.side: LimitedSide | None = None
        self.on_tick: Callable[[float], object] = lambda _seconds: None
        """Called with the seconds until the next tick is overdue. A loop in C prevents ticks."""
        self._error: OutOfTimeError | None = None
        self._last_tick = self._timeout = 0.0

    @contextmanager
    def watching(self) -> Iterator[None]:
        self.restart(MIN_LOAD_SECONDS)
        with ticking(self._tick):
            yield

    def restart(self, timeout: float) -> None:
        self._last_tick, self._timeout = time.monotonic(), timeout
        self.on_tick(timeout)

    def disarm(self) -> OutOfTimeError:
        """Stop raising, and return the first error, whose traceback has the bot's line."""
        error, self._error = self._error, None
        if error:
            monitoring.set_events(MONITOR_ID, 0)
            monitoring.free_tool_id(MONITOR_ID)
        return error or OutOfTimeError()

    def _tick(self, frame: FrameType | None) -> None:
        now, side = time.monotonic(), self.side
        elapsed, self._last_tick = now - self._last_tick, now
        if not side or side.seconds_left > -SLACK_SECONDS:
            self.on_tick(MIN_LOAD_SECONDS if shared_chance.is_importing else self._timeout)
        # A library's first import takes far longer here than on a teacher's computer.
        if not side or shared_chance.is_importing:
            return
        side.seconds_left -= elapsed
        if side.seconds_left < -SLACK_SECONDS and not self._error and _is_in_a_bot(frame):
            self._error = OutOfTimeError()
            self._raise_on_every_line()
            raise self._error

    def _raise_on_every_line(self) -> None:
        """Keep a bare `except:` from going on with its loop."""

        def refuse(code: CodeType, _line: int) -> None:
            if self.side and not is_library(code.co_filename):
                raise OutOfTimeError

        monitoring.use_tool_id(MONITOR_ID, "rps_widgets")
        monitoring.register_callback(MONITOR_ID, monitoring.events.LINE, refuse)
        monitoring.set_events(MONITOR_ID, monitoring.events.LINE)


def _is_in_a_bot(frame: FrameType | None) -> bool:
    """Return whether a bot's own code is on the stack, above the side that has called it."""
    callers = LimitedSide.load.__code__, LimitedSide.throw.__code__
    while frame and frame.f_code not in callers:
        if not is_library(frame.f_code.co_filename):
            return True
        frame = frame.f_back
    return False


@contextmanager
def _as_in_a_worker() -> Iterator[None]:
    """Let a bot's try-outs do nothing, and keep JupyterLite from answering its `input()`."""
    with ExitStack() as restore:
        restore.callback(os.environ.pop, WORKER_FLAG, None)
        restore.callback(setattr, builtins, "input", input)
        os.environ[WORKER_FLAG], builtins.input = "1", no_input
        yield


@contextmanager
def _in_own_folder(entrant: Entrant) -> Iterator[Entrant]:
    """Yield the entrant with a new copy of its files, so that none lasts to its next match."""
    with temporary_folder() as folder:
        if entrant.cells:
            copy_files(entrant, folder)
            entrant = entrant._replace(folder=str(folder))
        yield entrant


watchdog = Watchdog()
