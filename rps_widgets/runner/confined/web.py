"""The portable sandbox on the site: each hand-in plays in a web worker of its own.

This runs in the marker's worker, whose script `marker-worker.js` gives it `marker_host`.
"""

from asyncio import Future
from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager
from threading import Event
from typing import Any

import marker_host
from pyodide.ffi import create_once_callable, run_sync, to_js

from rps_widgets.common.signals import temporary_folder
from rps_widgets.runner.confined.allowance import Allowance
from rps_widgets.runner.confined.process import MAX_DISK_MB, EntrantProcess
from rps_widgets.runner.confined.side import Pool
from rps_widgets.runner.confined.worker.in_pyodide import SLOWDOWN, introduction
from rps_widgets.runner.confined.worker.main import OWN_COPY
from rps_widgets.runner.confined.worker.matches import Answer, Matches
from rps_widgets.runner.faults import OUT_OF_TIME
from rps_widgets.runner.records import Entrant, MatchSettings
from rps_widgets.runner.snapshot import copy_files
from rps_widgets.runner.submissions.limited import OverLimitError, calling_through, min_seconds

READING_SLOWDOWN = 3  # parsing is mostly in C, which WebAssembly slows less than it does Python


class WebPool(Pool):
    """It needs no watchdog: each order says how long its answer may take."""

    def __init__(self, settings: MatchSettings, stop: Event) -> None:
        super().__init__(settings, stop)
        self.silences = 0
        """How many workers have fallen silent. Each may have crashed the process that all share."""

    def processes_for(self, entrants: Collection[Entrant]) -> list[EntrantProcess]:
        for entrant in entrants:
            if entrant.name not in self._processes:
                kind = WebWorker if entrant.cells else BuiltIn
                self._processes[entrant.name] = kind(entrant, self)
        return [self._processes[entrant.name] for entrant in entrants]

    def end(self, names: Iterable[str]) -> None:
        for name in names:
            if isinstance(worker := self._processes.pop(name, None), WebWorker):
                worker.link.end()


class WebWorker(EntrantProcess):
    """A browser tells nobody a worker's processor time, so the time of its answers counts."""

    slowdown = SLOWDOWN

    def __init__(self, entrant: Entrant, pool: WebPool) -> None:
        super().__init__(entrant, pool.settings)
        self._pool, self._unread = pool, b""
        self._orders: list[bytes] = []  # its introduction, and all since its matches were loaded
        self._start()
        self._allowance = Allowance(self)
        with temporary_folder() as folder:
            copy_files(entrant, folder / OWN_COPY)
            self.order(introduction(entrant, self.settings, folder, MAX_DISK_MB * 10**6))
        self.wait_until_ready()

    def order(self, *order: object) -> None:
        if order[0] == "load":
            del self._orders[1:]
        super().order(*order)

    def send(self, data: bytes) -> None:
        if self._silences != self._pool.silences:
            self._replace()
        own = (allowance for allowance in self._pool.allowances if allowance.process is self)
        self._allowance = next(own, self._allowance)
        self._orders.append(data)
        self.link.send(to_js(data), self._allowance.seconds_left())

    def read(self, size: int) -> bytes:
        if not self._unread:
            self._unread = AwaitedReply(self.link).wait()
            if self.link.wasInterrupted:
                self.verdict = self._allowance.disk_fault() or OUT_OF_TIME
                self._pool.silences += not self.link.hasReported
        data, self._unread = self._unread[:size], self._unread[size:]
        return data

    def _start(self) -> None:
        """Take a fresh worker, and bring it to where this one is. Its first reply is a greeting."""
        self.link, self._silences = run_sync(marker_host.takeWorker()), self._pool.silences
        for data in (b"", *self._orders):
            self.link.send(to_js(data), SLOWDOWN * self.settings.load_limit)
            AwaitedReply(self.link).wait()

    def _replace(self) -> None:
        old = self.link
        old.end()
        self._start()
        self.link.seconds = old.seconds

    def cpu_seconds(self) -> float:
        return float(self.link.seconds)

    def memory_bytes(self) -> int:
        return int(self.link.memory)

    def disk_growth(self) -> tuple[int, int]:
        return int(self.link.files), int(self.link.fileBytes)


class AwaitedReply(Future[None]):
    """A worker's next reply. It bypasses the event loop, which costs more than a round of bots."""

    def __init__(self, link: Any) -> None:
        super().__init__()
        self._link, self._data = link, b""

    def wait(self) -> bytes:
        run_sync(self)
        return self._data

    def add_done_callback(self, callback: Callable[[Any], object], /, **_context: object) -> None:
        def arrive(data: Any) -> None:
            self._data = data.to_bytes()
            self.set_result(None)
            callback(self)

        self._link.onReply(create_once_callable(arrive))


class BuiltIn(EntrantProcess):
    """A built-in bot is our own code, so it plays right here, while the hand-in thinks."""

    def __init__(self, entrant: Entrant, pool: WebPool) -> None:
        super().__init__(entrant, pool.settings)
        self._matches = Matches(entrant, pool.settings._replace(max_prints=0), "")
        self._answer: Answer = b""

    def order(self, *order: Any) -> None:
        self._answer = (
            self._matches.load(order[1]) if order[0] == "load" else self._matches.finish()
        )

    def send(self, data: bytes) -> None:
        self._answer = self._matches.step(data)

    def answer(self, hands: int = 0) -> Answer:
        return self._answer

    def read(self, size: int) -> bytes:
        return b""

    def cpu_seconds(self) -> float:
        return 0

    def memory_bytes(self) -> int:
        return 0

    def disk_growth(self) -> tuple[int, int]:
        return 0, 0


def watched_reading(settings: MatchSettings) -> AbstractContextManager[None]:
    """Have the page time the reading of each student's file, which only this worker can see.

    If a file hangs or crashes this worker, the page starts the job again, and refuses that file.
    """

    def call(function: Callable[[], Any]) -> Any:
        seconds = READING_SLOWDOWN * max(settings.load_limit, min_seconds.get())
        if reason := marker_host.beginReading(seconds):
            raise OverLimitError(f"reading {reason}")
        try:
            return function()
        except MemoryError:
            raise OverLimitError("reading it took too much memory") from None
        finally:
            marker_host.endReading()

    return calling_through(call)
