"""Ends the processes that take too much time or memory, together with all that they started.

The limits are enforced from outside, where no bot can switch them off.
"""

import threading
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from time import perf_counter

import psutil

from rps_widgets.arena.faults import Fault
from rps_widgets.arena.process import OUT_OF_TIME, EntrantProcess

MAX_MEMORY_MB = 1000
CHECK_SECONDS = 0.05
CHECKS_A_SURVEY = 10  # a survey of all processes takes many milliseconds
CPU_SLACK = 1  # seconds; the count starts at a survey, which may fall within the loading


class Allowance:
    """What one process may use in the matches that it is playing now."""

    def __init__(self, process: EntrantProcess, memory_share: float) -> None:
        self.process, self.memory_share = process, memory_share
        self.cpu_limit = float("inf")
        """Seconds of processor time from now on, for it and all its threads and children."""
        self.cpu_before: float | None = None


class Watchdog:
    """A thread that watches the processes of one pool."""

    def __init__(self, stop: threading.Event) -> None:
        self.awaited: tuple[EntrantProcess, float] | None = None
        """The process that the tournament waits for, and the time by which it must answer."""
        self.allowances: list[Allowance] = []
        self._stop, self._closing = stop, threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _watch(self) -> None:
        checks, last_awaited = 0, None
        while not self._closing.wait(CHECK_SECONDS):
            checks += 1
            if awaited := self.awaited:
                process, deadline = awaited
                # An interrupted process ends by itself, but a child may hold its pipe open.
                if process.is_overdue or self._stop.is_set():
                    process.kill(families([process])[process.pid])
                elif not process.verdict and perf_counter() > deadline and self.awaited is awaited:
                    process.interrupt(OUT_OF_TIME)
            # Memory can grow fast within one move, so a slow answer is looked into at once.
            is_stalled, last_awaited = awaited and awaited is last_awaited, awaited
            if (is_stalled or checks % CHECKS_A_SURVEY == 0) and self.allowances:
                self._survey()

    def _survey(self) -> None:
        allowances = self.allowances
        by_worker = families(allowance.process for allowance in allowances)
        for allowance in allowances:
            process = allowance.process
            memory, cpu = _usage(by_worker[process.pid])
            if allowance.cpu_before is None or allowance.cpu_limit == float("inf"):
                allowance.cpu_before = cpu
            if process.is_overdue:
                process.kill(by_worker[process.pid])
            elif process.verdict:
                continue  # it still has time to tell its line
            elif memory > MAX_MEMORY_MB * 10**6 * allowance.memory_share:
                hint = "Look for a list or a string that keeps growing."
                process.interrupt(Fault(f"it took over {MAX_MEMORY_MB} MB of memory", hint))
            elif cpu - allowance.cpu_before > allowance.cpu_limit + CPU_SLACK:
                process.interrupt(OUT_OF_TIME)


def families(workers: Iterable[EntrantProcess]) -> dict[int, list[psutil.Process]]:
    """Return each worker's process with all its descendants, by the worker's id."""
    ancestor, found = {worker.pid: worker.pid for worker in workers}, defaultdict(list)
    for process in psutil.Process().children(recursive=True):  # a parent comes before its children
        with suppress(psutil.Error, KeyError):
            ancestor[process.pid] = ancestor.get(process.pid) or ancestor[process.ppid()]
            found[ancestor[process.pid]].append(process)
    return found


def _usage(family: list[psutil.Process]) -> tuple[int, float]:
    """Return the bytes of memory and the seconds of processor time that some processes use."""
    memory, cpu = 0, 0.0
    for process in family:
        with suppress(psutil.Error):
            memory += process.memory_info().rss
            cpu += sum(process.cpu_times()[:4])
    return memory, cpu
