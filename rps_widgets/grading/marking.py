"""Plays a rubric's tasks for many bots, a few bots at a time on each core."""

import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing
from queue import SimpleQueue

from rps_widgets.grading.match_cache import MatchCache, cache_names
from rps_widgets.grading.rubric import Rubric
from rps_widgets.grading.series import TaskSeries
from rps_widgets.runner.backends import HAS_PROCESSES, has_web_workers, open_runner
from rps_widgets.runner.faults import OUT_OF_TIME
from rps_widgets.runner.interface import Report, Runner
from rps_widgets.runner.records import Entrant, Fixture
from rps_widgets.runner.seeds import Seeds
from rps_widgets.runner.settings import usable_cores

MAX_BATCH_SIZE = 10
MAX_PORTABLE_BOTS = 4  # in all batches together, unless there are more cores: each takes 180 MB
MIN_BATCHES_PER_CORE = 3  # so that one slow batch leaves no core idle for long

ByOpponent = dict[str, TaskSeries]
BatchQueue = SimpleQueue[list[Entrant] | None]


class OpponentError(ValueError):
    """One of the teacher's own opponents has failed, so its task has no fair mark."""


class Marking:
    """One run. Unlike in a tournament, a bot that fails against one opponent meets the others."""

    def __init__(self, bots: Sequence[Entrant], rubric: Rubric, cache: MatchCache) -> None:
        """The matches in `cache` are not played again, and the others are added to it."""
        names = cache_names(bots, rubric)
        self._bots = [bot._replace(name=name) for bot, name in zip(bots, names, strict=True)]
        self._rubric, self._cache, self._stop = rubric, cache, threading.Event()
        self._series = {bot.name: self._new_series(bot) for bot in self._bots}
        self._finished = {bot.name for bot in self._bots if bot.problem}

    @property
    def share_done(self) -> float:
        return len(self._finished) / len(self._bots)

    @property
    def played(self) -> list[ByOpponent]:
        """Each bot's series so far."""
        return list(self._series.values())

    def run(self, on_progress: Callable[[], object]) -> None:
        bots = [bot for bot in self._bots if not bot.problem]
        if HAS_PROCESSES:
            self._run_in_threads(bots, on_progress)
        else:
            self._run_bot_by_bot(bots, on_progress)

    def _run_bot_by_bot(self, bots: list[Entrant], on_progress: Callable[[], object]) -> None:
        """Do without threads, which Pyodide lacks. The workshop shows each task as it ends."""
        at_once = None if has_web_workers() else 1
        with closing(self._open_runner(workers=1)) as runner:
            for bot in bots:
                while fixtures := self._missing(bot.name):
                    self._play(runner, [bot], fixtures[:at_once])
                    on_progress()

    def _run_in_threads(self, bots: list[Entrant], on_progress: Callable[[], object]) -> None:
        cores = usable_cores()
        is_portable = self._rubric.settings.sandbox == "wasm"
        most = MAX_PORTABLE_BOTS // cores if is_portable else MAX_BATCH_SIZE
        size = min(most, math.ceil(len(bots) / cores / MIN_BATCHES_PER_CORE)) or 1
        batches = [bots[start : start + size] for start in range(0, len(bots), size)]
        threads = min(cores, len(batches)) or 1
        queue: BatchQueue = SimpleQueue()
        for batch in batches + [None] * threads:  # each None ends one thread
            queue.put(batch)
        with ThreadPoolExecutor(threads) as executor:
            running = {executor.submit(self._work, queue, cores // threads) for _ in range(threads)}
            try:
                while running:
                    done, running = wait(running, timeout=0.2, return_when=FIRST_EXCEPTION)
                    for thread in done:
                        thread.result()
                    on_progress()
            finally:
                self._stop.set()

    def _new_series(self, bot: Entrant) -> ByOpponent:
        tasks, hands = self._rubric.tasks, self._rubric.settings.hands
        return {
            name: TaskSeries(
                bot.name, opponent, [task for task in tasks if task.against.name == name], hands
            )
            for name, opponent in self._rubric.opponents.items()
        }

    def _work(self, queue: BatchQueue, workers: int) -> None:
        with closing(self._open_runner(workers)) as runner:
            for batch in iter(queue.get, None):
                while fixtures := [fixture for bot in batch for fixture in self._missing(bot.name)]:
                    self._play(runner, batch, fixtures)

    def _open_runner(self, workers: int) -> Runner:
        seeds = Seeds(self._rubric.seed, is_grading=True)
        return open_runner(self._rubric.settings, seeds, workers, self._stop)

    def _play(self, runner: Runner, bots: list[Entrant], fixtures: list[Fixture]) -> None:
        entrants = {bot.name: bot for bot in bots} | self._rubric.opponents
        cached = [self._cache[fixture] for fixture in fixtures if fixture in self._cache]
        for report in cached or runner.play(entrants, fixtures, lambda _: None):
            self._record(report)

    def _missing(self, bot: str) -> list[Fixture]:
        own = self._series[bot].values()
        is_out = any(map(_never_moved, own))
        fixtures = [] if is_out else [fixture for series in own for fixture in series.missing()]
        if not fixtures:
            self._finished.add(bot)
        return fixtures

    def _record(self, report: Report) -> None:
        bot, opponent, _ = report.fixture
        if opponent in report.faults:
            fault = report.faults[opponent].replace(bot, bot.rsplit("/", 2)[0])  # no cache name
            raise OpponentError(f"the rubric's opponent failed: {fault}")
        self._series[bot][opponent].record(report)
        self._cache[report.fixture] = report


def _never_moved(series: TaskSeries) -> bool:
    """Return whether the bot ran out of time before it saw a throw, as it would in every task."""
    if not (report := series.failure) or report.throws:
        return False
    return report.causes[report.fixture.first].cause == OUT_OF_TIME.cause
