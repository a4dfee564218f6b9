"""The worker that reads students' files, under the limits that hold for playing them."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from threading import Event

from rps_widgets.runner.confined.allowance import Allowance
from rps_widgets.runner.confined.pool import ProcessPool
from rps_widgets.runner.confined.process import CRASHED, ProcessEndedError
from rps_widgets.runner.faults import OUT_OF_TIME
from rps_widgets.runner.records import Entrant, MatchSettings
from rps_widgets.runner.submissions.limited import OverLimitError, calling_through, min_seconds

READER = Entrant("reader", "")
MAX_IDLE_MB = 100  # a reader that has grown is replaced, or the next file would get the blame


@contextmanager
def reading_in_a_worker(settings: MatchSettings) -> Iterator[None]:
    """Make `within_limits` use a worker until the block ends."""
    with ExitStack() as block:

        @cache  # it starts at the first call, since there may be nothing to read
        def pool() -> ProcessPool:
            return block.enter_context(closing(ProcessPool(settings, Event())))

        with calling_through(lambda function: _call(pool(), function)):
            yield


def _call(pool: ProcessPool, function: Callable[[], object]) -> object:
    (process,) = pool.processes_for([READER])
    file, allowance = process.folder / "result", Allowance(process)
    allowance.begin(seconds := max(pool.settings.load_limit, min_seconds.get()))
    pool.awaited, pool.allowances = allowance, [allowance]
    try:
        process.order("call", function, str(file))
        process.answer()
    except ProcessEndedError as ended:
        pool.keep_only(())
        raise OverLimitError(_reason(ended.fault.cause, seconds)) from None
    finally:
        pool.awaited, pool.allowances = None, []
    result, error = pickle.loads(file.read_bytes())  # no student's code has run in that process
    if process.verdict or process.memory_bytes() > MAX_IDLE_MB * 10**6:
        pool.keep_only(())
    if error:
        raise error
    return result


def _reason(cause: str, seconds: float) -> str:
    reasons = {
        OUT_OF_TIME.cause: f"it took over {round(seconds, 1):g} s",
        CRASHED.cause: "it crashed Python",
    }
    return f"reading {reasons.get(cause, cause)}"
