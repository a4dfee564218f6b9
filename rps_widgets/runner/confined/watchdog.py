"""Ends the workers that go beyond their allowance, together with all that they started.

The limits are enforced from outside, where no bot can switch them off.
"""

import threading
from itertools import count

from rps_widgets.runner.confined import usage
from rps_widgets.runner.confined.allowance import Allowance
from rps_widgets.runner.confined.side import Pool
from rps_widgets.runner.confined.system_process import SystemProcess

CHECK_SECONDS = 0.05
CHECKS_PER_SCAN = 10  # a scan of all processes takes many milliseconds
GRACE_SECONDS = 0.5  # an interrupted worker gets this long to report its line
# Where a wait for a core cannot be seen, only a longer pause counts as waiting.
MIN_IDLE_CHECKS = 1 if usage.CAN_SEE_RUNNING else 20


class Watchdog:
    """A thread that watches the processes of one pool."""

    def __init__(self, pool: Pool) -> None:
        self._last_seen: object = None
        self._idle_checks = 0
        self._grace_ends: dict[Allowance[SystemProcess], float] = {}
        self._pool, self._closing = pool, threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _watch(self) -> None:
        last_request = None
        for checks in count(1):
            if self._closing.wait(CHECK_SECONDS):
                return
            awaited = self._pool.awaited
            request = awaited and (awaited, awaited.requests)
            is_slow, last_request = request == last_request, request
            if awaited and self._pool.stop.is_set():
                awaited.process.kill()
            elif checks % CHECKS_PER_SCAN == 0:
                self._scan()
            if awaited and usage.is_waiting_alone(awaited.process.pid):
                awaited.waited += CHECK_SECONDS  # on average, this counts short waits too
            elif awaited and is_slow:
                self._count_waiting(awaited)
            if awaited and is_slow:  # memory can grow fast within one move
                self._judge(awaited)

    def _scan(self) -> None:
        allowances = self._pool.allowances
        find_families([allowance.process for allowance in allowances])
        for allowance in allowances:
            self._judge(allowance)

    def _count_waiting(self, awaited: Allowance[SystemProcess]) -> None:
        """Add this check's time if the worker has neither answered nor had anything to compute."""
        process = awaited.process
        seen = awaited, awaited.requests, process.cpu_seconds()
        is_idle, self._last_seen = seen == self._last_seen, seen
        if is_idle and not usage.is_running(process.family):
            find_families([process])  # it may be waiting for a new child
        is_idle = is_idle and not usage.is_running(process.family) and not process.has_answered()
        self._idle_checks = self._idle_checks + 1 if is_idle else 0
        if self._idle_checks >= MIN_IDLE_CHECKS:
            awaited.waited += CHECK_SECONDS

    def _judge(self, allowance: Allowance[SystemProcess]) -> None:
        process = allowance.process
        if process.verdict:
            # An interrupted worker ends by itself, unless it is stuck or a child holds its pipe.
            used = process.cpu_seconds() + allowance.waited
            if used > self._grace_ends.setdefault(allowance, used + GRACE_SECONDS):
                process.kill()
        elif fault := allowance.exceeded() or allowance.disk_fault():
            process.interrupt(fault)


def find_families(processes: list[SystemProcess]) -> None:
    found = usage.families([process.pid for process in processes]) if processes else {}
    for process in processes:
        # On Windows, a child whose parent has ended is no longer found as a descendant.
        orphans = (member for member in process.family if member not in found[process.pid])
        process.family = [
            *found[process.pid],
            *(orphan for orphan in orphans if orphan.is_running()),
        ]
