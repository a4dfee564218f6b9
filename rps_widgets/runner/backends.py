"""Chooses the back end: confined processes, or the caller's own where Python can start none.

`confined/` is imported only when it is used, because Pyodide lacks what it needs.
"""

import sys
from contextlib import AbstractContextManager, nullcontext
from threading import Event

from rps_widgets.runner.in_process import InProcessRunner
from rps_widgets.runner.interface import Runner
from rps_widgets.runner.records import MatchSettings
from rps_widgets.runner.seeds import Seeds

HAS_PROCESSES = sys.platform != "emscripten"


def open_runner(settings: MatchSettings, seeds: Seeds, workers: int, stop: Event) -> Runner:
    """Return a runner, which raises `StoppedError` soon after `stop` is set."""
    if not HAS_PROCESSES:
        return InProcessRunner(settings, seeds, stop)
    from rps_widgets.runner.confined.runner import ConfinedRunner

    return ConfinedRunner(settings, seeds, workers, stop)


def limited_reading(settings: MatchSettings) -> AbstractContextManager[None]:
    """Return a block in which submissions are read under the limits that hold for playing them."""
    if not HAS_PROCESSES:
        return nullcontext()
    from rps_widgets.runner.confined.reader_process import reading_in_a_worker

    return reading_in_a_worker(settings)


def protection(sandbox: bool) -> str:
    """Return a sentence that says what kept submissions from doing harm."""
    if not HAS_PROCESSES:
        return "This Python cannot start processes: submissions ran with no sandbox and no limits."
    if not sandbox:
        return "The sandbox was off: submissions ran with all your rights."
    from rps_widgets.runner.confined.sandbox import describe_sandbox

    return describe_sandbox()
