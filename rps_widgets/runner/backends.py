"""Chooses the back end: confined processes, or the caller's own where Python can start none.

Each is imported only when it is used, because it needs what the other's Python lacks.
"""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Event

from rps_widgets.runner.fatal_lines import RetryingRunner
from rps_widgets.runner.interface import Runner
from rps_widgets.runner.records import MatchSettings, Sandbox
from rps_widgets.runner.seeds import Seeds
from rps_widgets.runner.submissions.limited import reading_for

HAS_PROCESSES = sys.platform != "emscripten"


def open_runner(settings: MatchSettings, seeds: Seeds, workers: int, stop: Event) -> Runner:
    """Return a runner, which raises `StoppedError` soon after `stop` is set."""
    if not HAS_PROCESSES:
        from rps_widgets.runner.pyodide_runner import PyodideRunner

        return RetryingRunner(PyodideRunner(settings, seeds, stop))
    from rps_widgets.runner.confined.runner import ConfinedRunner

    return RetryingRunner(ConfinedRunner(settings, seeds, workers, stop))


@contextmanager
def limited_reading(settings: MatchSettings) -> Iterator[None]:
    """Read submissions for these hands, under the limits that hold for playing them."""
    with ExitStack() as block:
        block.enter_context(reading_for(settings.hands.names))
        if HAS_PROCESSES:
            from rps_widgets.runner.confined.reader_process import reading_in_a_worker

            block.enter_context(reading_in_a_worker(settings))
        yield


def protection(sandbox: Sandbox) -> str:
    """Return a sentence that says what kept submissions from doing harm."""
    if not HAS_PROCESSES:
        return "This Python cannot start processes: submissions ran with no sandbox."
    if not sandbox:
        return "The sandbox was off: submissions ran with all your rights."
    from rps_widgets.runner.confined.sandbox import describe_sandbox

    return describe_sandbox()
