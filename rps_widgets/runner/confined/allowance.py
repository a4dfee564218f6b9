"""What one worker may use, and whether it has used more.

Time is processor time, so a busy machine changes no result. Waiting is counted apart from it.
"""

import threading
from typing import Generic, TypeVar

from rps_widgets.runner.confined.process import MAX_DISK_MB, EntrantProcess
from rps_widgets.runner.faults import OUT_OF_TIME, Fault
from rps_widgets.runner.records import MAX_MEMORY_MB, SLACK_SECONDS

MAX_NEW_FILES = 10_000
# In several matches at once, a bot gets this share of each limit. If it needs more, it plays them
# one at a time, where the limits are exact. So a slow bot cannot use up many matches' time.
SHARE_OF_TIME, SHARE_OF_MEMORY = 0.5, 0.25

Process = TypeVar("Process", bound=EntrantProcess)


class Allowance(Generic[Process]):
    """The limits of one worker, in phases. The first phase is loading."""

    def __init__(self, process: Process, matches: int = 1) -> None:
        self.process, self._matches = process, matches
        self.requests = 0
        """How many answers it has been asked for in this phase."""
        self._lock = threading.Lock()  # the watchdog must not judge one phase by the next's limit
        self.begin(process.settings.load_limit)

    def begin(self, seconds: float, steps: int = 0) -> None:
        """Start a phase: loading, finishing, or playing so many steps."""
        with self._lock:
            self._cpu_at_start = self.process.cpu_seconds()
            self._last_seen = -1, self._cpu_at_start  # a request, and the time used before it
            self._limit, self.waited, self.requests = seconds, 0.0, 0
            self._bonus_per_step = steps and (self._matches - 1) * SHARE_OF_TIME * seconds / steps

    def exceeded(self) -> Fault | None:
        """Return the fault if it has used too much. A built-in bot has no limits."""
        if self.process.entrant.built_in:
            return None
        with self._lock:
            return self._memory_fault() or self._time_fault()

    def disk_fault(self) -> Fault | None:
        files, size = self.process.disk_growth()
        hint = "Look for a loop that keeps writing."
        if size >= MAX_DISK_MB * 10**6:
            return Fault(f"it wrote over {MAX_DISK_MB} MB", hint)
        return (
            Fault(f"it made over {MAX_NEW_FILES:,} files", hint) if files > MAX_NEW_FILES else None
        )

    def _memory_fault(self) -> Fault | None:
        share = 1 if self._matches == 1 else SHARE_OF_MEMORY
        if self.process.memory_bytes() <= MAX_MEMORY_MB * 10**6 * share:
            return None
        hint = "Look for a list or a string that keeps growing."
        return Fault(f"it took over {MAX_MEMORY_MB} MB of memory", hint)

    def seconds_left(self) -> float:
        """Return how much of its own time it may take for its next answer."""
        in_phase = self.process.cpu_seconds() - self._cpu_at_start
        used = max(0, in_phase - self.requests * self._bonus_per_step)
        return (self._limit + SLACK_SECONDS) * self._slowdown - used

    @property
    def _slowdown(self) -> int:
        return (
            self.process.slowdown if self._matches == 1 else 1
        )  # with several, it plays singly next

    def _time_fault(self) -> Fault | None:
        request, cpu = self.requests, self.process.cpu_seconds()
        if request != self._last_seen[0]:
            self._last_seen = request, cpu
        in_phase = cpu - self._cpu_at_start - request * self._bonus_per_step
        in_one_answer = cpu - self._last_seen[1]
        thought = max(in_phase, in_one_answer) / self._slowdown
        is_over = max(thought, self.waited) > self._limit + SLACK_SECONDS
        return OUT_OF_TIME if is_over else None
