"""Hands a tournament's fixtures out to workers, in batches."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from queue import SimpleQueue
from typing import NamedTuple

from rps_widgets.arena.match_runner import MatchRunner, play_elsewhere
from rps_widgets.arena.records import Entrant, Fixture, MatchSettings, Report
from rps_widgets.arena.results import Results
from rps_widgets.arena.schedule import Schedule

# A batch on a user's executor has to start its own worker, so it is given more to do.
LOCAL_BATCH, REMOTE_BATCH = 30, 200  # matches
REMOTE_BATCHES_AT_ONCE = 32

Reports = list[Report]
Submit = Callable[[MatchSettings, dict[str, Entrant], list[Fixture]], Future[Reports]]


class Pool(NamedTuple):
    submit: Submit
    batches_at_once: int
    largest_batch: int


class Tournament:
    """One run. `stop` may be set from any thread."""

    def __init__(
        self,
        entrants: Sequence[Entrant],
        opponents: Sequence[Entrant],
        settings: MatchSettings,
        repeats: int,
    ) -> None:
        self.stop = threading.Event()
        self.schedule = Schedule(entrants, opponents, repeats)
        self._settings, self._repeats = settings, repeats
        self._names = [entrant.name for entrant in entrants]
        self._opponents = [opponent.name for opponent in opponents] or self._names
        self._everyone = {entrant.name: entrant for entrant in (*entrants, *opponents)}

    def run(
        self,
        on_progress: Callable[[int], object],
        workers: int | None = None,
        executor: Executor | None = None,
    ) -> Results:
        with self._pool(workers, executor) as pool:
            forfeits, missing = self.schedule.settle()
            while missing:
                self._play(missing, pool, on_progress)
                forfeits, missing = self.schedule.settle()
        played = {
            fixture: report.throws
            for fixture, report in self.schedule.reports.items()
            if not fixture.involves(forfeits)
        }
        return Results(
            self._names, self._opponents, played, forfeits, self._settings, self._repeats
        )

    def _play(
        self, fixtures: list[Fixture], pool: Pool, on_progress: Callable[[int], object]
    ) -> None:
        size = min(pool.largest_batch, len(fixtures) // (2 * pool.batches_at_once) + 1)
        size = max(size, pool.largest_batch // 10)
        waiting = self.schedule.worth_playing(fixtures)
        running: set[Future[Reports]] = set()
        try:
            while True:
                while len(running) < pool.batches_at_once and (
                    batch := list(islice(waiting, size))
                ):
                    names = {name for fixture in batch for name in (fixture.first, fixture.second)}
                    entrants = {name: self._everyone[name] for name in names}
                    running.add(pool.submit(self._settings, entrants, batch))
                if not running:
                    return
                # The timeout lets Ctrl-C through on Windows.
                done, running = wait(running, timeout=0.5, return_when=FIRST_COMPLETED)
                for future in done:
                    self.schedule.record(future.result())
                on_progress(self.schedule.finished)
        finally:
            for future in running:
                future.cancel()

    @contextmanager
    def _pool(self, workers: int | None, executor: Executor | None) -> Iterator[Pool]:
        if executor is not None:
            at_once = workers or REMOTE_BATCHES_AT_ONCE
            yield Pool(
                lambda *batch: executor.submit(play_elsewhere, *batch), at_once, REMOTE_BATCH
            )
            return
        workers = workers or usable_cores()
        runners = [MatchRunner(self.stop) for _ in range(workers)]
        idle: SimpleQueue[MatchRunner] = SimpleQueue()
        for runner in runners:
            idle.put(runner)

        def play(
            settings: MatchSettings, entrants: dict[str, Entrant], fixtures: list[Fixture]
        ) -> Reports:
            runner = idle.get()
            try:
                return runner.play(settings, entrants, fixtures)
            finally:
                idle.put(runner)

        # The threads only wait on pipes. The playing is done by the runners' processes.
        threads = ThreadPoolExecutor(workers)
        try:
            yield Pool(lambda *batch: threads.submit(play, *batch), workers, LOCAL_BATCH)
        finally:
            self.stop.set()
            threads.shutdown()
            for runner in runners:
                runner.close()


def usable_cores() -> int:
    # A container, as on Binder, may show far more cores than its memory has room for workers.
    return min(os.cpu_count() or 1, 8)
