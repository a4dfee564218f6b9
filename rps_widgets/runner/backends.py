"""Chooses the back end: confined processes, web workers, or the caller's own Python.

Each is imported only when it is used, because it needs modules that exist only where it runs.
"""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from threading import Event

from rps_widgets.runner.fatal_lines import RetryingRunner
from rps_widgets.runner.interface import Runner
from rps_widgets.runner.proof import SandboxError, prove
from rps_widgets.runner.records import MatchSettings, Sandbox
from rps_widgets.runner.seeds import Seeds
from rps_widgets.runner.submissions.limited import reading_for

HAS_PROCESSES = sys.platform != "emscripten"
PROTECTION: dict[Sandbox, str] = {
    True: (
        "Each submission ran in Linux's sandbox, which was tested first. None could change your "
        "files, read your documents or another's work, use the network or stop other programs."
    ),
    "wasm": (
        "Each submission ran in the portable sandbox, which was tested first. None could read or "
        "change your files or another's work, use the network, or start or stop other programs."
    ),
    False: "The sandbox was off: submissions ran with all your rights.",
}


def has_web_workers() -> bool:
    """Return whether this is the marker's worker on the site, which can start others."""
    return not HAS_PROCESSES and find_spec("marker_host") is not None


def open_runner(settings: MatchSettings, seeds: Seeds, workers: int, stop: Event) -> Runner:
    """Return a runner, which raises `StoppedError` soon after `stop` is set."""
    if not HAS_PROCESSES and not has_web_workers():
        from rps_widgets.runner.pyodide_runner import PyodideRunner

        return RetryingRunner(PyodideRunner(settings, seeds, stop))
    from rps_widgets.runner.confined.runner import ConfinedRunner

    if HAS_PROCESSES:
        from rps_widgets.runner.confined.pool import ProcessPool

        runner = ConfinedRunner(ProcessPool(settings, stop), seeds, workers)
    else:
        from rps_widgets.runner.confined.web import WebPool

        runner = ConfinedRunner(WebPool(settings, stop), seeds, workers)
    if settings.needs_proof:
        with ExitStack() as on_failure:
            on_failure.callback(runner.close)
            prove(runner, settings.sandbox)
            on_failure.pop_all()
    return RetryingRunner(runner)


def for_others_code(settings: MatchSettings, has_files: bool = True) -> MatchSettings:
    """Return the settings with a sandbox that this computer has, or raise `SandboxError`.

    Settings that have not been through this are for one's own bot. Where the kernel has no sandbox,
    only the audit hook then stops its accidents.
    """
    if not (settings.sandbox and has_files):  # built-in bots and the caller's functions need none
        return settings._replace(sandbox=False)
    if has_web_workers():
        return settings._replace(sandbox="wasm", needs_proof=True)
    if not HAS_PROCESSES:
        raise SandboxError.because("Python in a browser has none. Use Python on your computer.")
    from rps_widgets.runner.confined.sandbox import has_kernel_sandbox

    if settings.sandbox is True and has_kernel_sandbox():
        return settings._replace(needs_proof=True)
    from rps_widgets.runner.portable.image import image
    from rps_widgets.runner.portable.runtime import SetupError, deno

    try:
        deno()
        image()
    except (SetupError, OSError) as error:
        raise SandboxError.because(str(error)) from None
    return settings._replace(sandbox="wasm", needs_proof=True)


@contextmanager
def limited_reading(settings: MatchSettings) -> Iterator[None]:
    """Read submissions for these hands, under the limits that hold for playing them."""
    with ExitStack() as block:
        block.enter_context(reading_for(settings.hands.names))
        if HAS_PROCESSES:
            from rps_widgets.runner.confined.reader_process import reading_in_a_worker

            # Reading only parses. It runs nobody's code, and so it needs no sandbox.
            block.enter_context(reading_in_a_worker(settings._replace(sandbox=False)))
        elif has_web_workers():
            from rps_widgets.runner.confined.web import watched_reading

            block.enter_context(watched_reading(settings))
        yield
