"""Hands a tournament's fixtures out to workers, in batches."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from queue import SimpleQueue
from typing import NamedTuple

from rps_widgets.arena.court import Court, play_elsewhere
from rps_widgets.arena.ledger import Ledger
from rps_widgets.arena.results import Results
from rps_widgets.arena.terms import Entrant, Fixture, Report, Rules

# A batch on a user's executor has to start its own worker, so it is given more to do.
LOCAL_BATCH, REMOTE_BATCH = 30, 200  # matches
REMOTE_BATCHES_AT_ONCE = 32

Reports = list[Report]
Submit = Callable[[Rules, dict[str, Entrant], list[Fixture]], Future[Reports]]


class Venue(NamedTuple):
    submit: Submit
    batches_at_once: int
    largest_batch: int


class Tournament:
    """One run. `stop` may be set from any thread."""

    def __init__(
        self, entrants: Sequence[Entrant], opponents: Sequence[Entrant], rules: Rules, repeats: int
    ) -> None:
        self.stop = threading.Event()
        self.ledger = Ledger(entrants, opponents, repeats)
        self._rules, self._repeats = rules, repeats
        self._names = [entrant.name for entrant in entrants]
        self._opponents = [opponent.name for opponent in opponents] or self._names
        self._everyone = {entrant.name: entrant for entrant in (*entrants, *opponents)}

    def run(
        self,
        on_progress: Callable[[int], object],
        workers: int | None = None,
        executor: Executor | None = None,
    ) -> Results:
        with self._venue(workers, executor) as venue:
            forfeits, missing = self.ledger.settle()
            while missing:
                self._play(missing, venue, on_progress)
                forfeits, missing = self.ledger.settle()
        played = {
            fixture: report.throws
            for fixture, report in self.ledger.reports.items()
            if not fixture.involves(forfeits)
        }
        return Results(self._names, self._opponents, played, forfeits, self._rules, self._repeats)

    def _play(
        self, fixtures: list[Fixture], venue: Venue, on_progress: Callable[[int], object]
    ) -> None:
        size = min(venue.largest_batch, len(fixtures) // (2 * venue.batches_at_once) + 1)
        size = max(size, venue.largest_batch // 10)
        waiting = self.ledger.worth_playing(fixtures)
        running: set[Future[Reports]] = set()
        try:
            while True:
                while len(running) < venue.batches_at_once and (
                    batch := list(islice(waiting, size))
                ):
                    names = {name for fixture in batch for name in (fixture.first, fixture.second)}
                    entrants = {name: self._everyone[name] for name in names}
                    running.add(venue.submit(self._rules, entrants, batch))
                if not running:
                    return
                # The timeout lets Ctrl-C through on Windows.
                done, running = wait(running, timeout=0.5, return_when=FIRST_COMPLETED)
                for future in done:
                    self.ledger.record(future.result())
                on_progress(self.ledger.finished)
        finally:
            for future in running:
                future.cancel()

    @contextmanager
    def _venue(self, workers: int | None, executor: Executor | None) -> Iterator[Venue]:
        if executor is not None:
            at_once = workers or REMOTE_BATCHES_AT_ONCE
            yield Venue(
                lambda *batch: executor.submit(play_elsewhere, *batch), at_once, REMOTE_BATCH
            )
            return
        workers = workers or usable_cores()
        courts = [Court(self.stop) for _ in range(workers)]
        idle: SimpleQueue[Court] = SimpleQueue()
        for court in courts:
            idle.put(court)

        def play(rules: Rules, entrants: dict[str, Entrant], fixtures: list[Fixture]) -> Reports:
            court = idle.get()
            try:
                return court.play(rules, entrants, fixtures)
            finally:
                idle.put(court)

        # The threads only wait on pipes. The playing is done by the courts' processes.
        threads = ThreadPoolExecutor(workers)
        try:
            yield Venue(lambda *batch: threads.submit(play, *batch), workers, LOCAL_BATCH)
        finally:
            self.stop.set()
            threads.shutdown()
            for court in courts:
                court.close()


def usable_cores() -> int:
    # A container, as on Binder, may show far more cores than its memory has room for workers.
    return min(os.cpu_count() or 1, 8)
