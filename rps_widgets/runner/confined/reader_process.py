"""The worker that reads students' files, under the limits that hold for playing them."""

import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

from rps_widgets.runner.confined.allowance import Allowance
from rps_widgets.runner.confined.pool import ProcessPool
from rps_widgets.runner.confined.process import CRASHED, ProcessEndedError
from rps_widgets.runner.faults import OUT_OF_TIME
from rps_widgets.runner.records import Entrant, MatchSettings
from rps_widgets.runner.submissions.limited import OverLimitError, calling_through, min_seconds

READER = Entrant("reader", "")
MAX_IDLE_MB = 100  # a reader that has grown is replaced, or the next file would get the blame

Result = TypeVar("Result")


@contextmanager
def reading_in_a_worker(settings: MatchSettings) -> Iterator[None]:
    """Make `within_limits` use a worker until the block ends."""
    with closing(Reader(settings)) as reader, calling_through(reader.call):
        yield


class Reader:
    """Its process starts at the first call."""

    def __init__(self, settings: MatchSettings) -> None:
        self._settings = settings
        self._pool: ProcessPool | None = None

    def call(self, function: Callable[[], Result]) -> Result:
        pool = self._pool = self._pool or ProcessPool(self._settings, threading.Event())
        (process,) = pool.processes_for([READER])
        file = Path(process.folder.path, "result")
        allowance = Allowance(process)
        allowance.begin(seconds := max(self._settings.load_limit, min_seconds.get()))
        pool.watchdog.awaited, pool.watchdog.allowances = allowance, [allowance]
        try:
            process.order("call", function, str(file))
            process.answer()
        except ProcessEndedError as ended:
            pool.keep_only(())
            raise OverLimitError(_reason(ended.fault.cause, seconds)) from None
        finally:
            pool.watchdog.awaited, pool.watchdog.allowances = None, []
        result: Result
        result, error = pickle.loads(file.read_bytes())  # no student's code has run in that process
        if process.verdict or process.memory_bytes() > MAX_IDLE_MB * 10**6:
            pool.keep_only(())
        if error:
            raise error
        return result

    def close(self) -> None:
        if self._pool:
            self._pool.close()


def _reason(cause: str, seconds: float) -> str:
    reasons = {
        OUT_OF_TIME.cause: f"it took over {round(seconds, 1):g} s",
        CRASHED.cause: "it crashed Python",
    }
    return f"reading {reasons.get(cause, cause)}"
