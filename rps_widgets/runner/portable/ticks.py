"""Gives Python a signal under Pyodide, which has no timer or thread that could interrupt a loop.

Pyodide keeps reading an "interrupt buffer" for signals, so a buffer that looks at the clock ticks.
"""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

TICK_MS = 20
TICKING_BUFFER = f"""({{
  due: 0,
  get 0() {{
    if (Date.now() < this.due) return 0;
    this.due = Date.now() + {TICK_MS};
    return {signal.SIGTERM:d};
  }},
  set 0(_cleared) {{}},
}})"""


@contextmanager
def ticking(on_tick: Callable[[FrameType | None], object]) -> Iterator[None]:
    """Call `on_tick` with the running frame, again and again. A loop in C prevents that."""
    # These hold JavaScript's objects, which a snapshot cannot.
    from pyodide.code import run_js
    from pyodide_js import setInterruptBuffer

    with ExitStack() as restore:
        restore.callback(signal.signal, signal.SIGTERM, signal.getsignal(signal.SIGTERM))
        restore.callback(setInterruptBuffer, None)
        restore.callback(setattr, time, "sleep", time.sleep)
        time.sleep = _sleep_with_ticks  # type: ignore[assignment]
        signal.signal(signal.SIGTERM, lambda _number, frame: on_tick(frame))
        setInterruptBuffer(run_js(TICKING_BUFFER))
        yield


def _sleep_with_ticks(seconds: float, /) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass
