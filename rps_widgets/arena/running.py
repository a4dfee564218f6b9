"""Splits a tournament's fixtures into blocks, and plays them here or on the user's executor."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import closing
from functools import partial
from itertools import islice

from rps_widgets.arena.results import Results
from rps_widgets.arena.schedule import Schedule
from rps_widgets.common.text import printable
from rps_widgets.runner.auditions import AUDITION_SEEDS, best_candidate, unwatched
from rps_widgets.runner.backends import for_others_code, limited_reading, open_runner
from rps_widgets.runner.interface import Report
from rps_widgets.runner.lacking import Lacking, lacking_imports, why_not_played
from rps_widgets.runner.records import Entrant, Fixture, MatchSettings
from rps_widgets.runner.seeds import Seeds
from rps_widgets.runner.settings import max_processes, usable_cores
from rps_widgets.runner.snapshot import CHANGED, Snapshot, files_of, source_paths

MAX_PENDING_TASKS = 32

Block = tuple[dict[str, Entrant], list[Fixture]]


class Tournament:
    """One run. `stop` may be set from any thread."""

    def __init__(
        self,
        entrants: Sequence[Entrant],
        opponents: Sequence[Entrant],
        settings: MatchSettings,
        repeats: int,
        seed: int,
    ) -> None:
        self.stop = threading.Event()
        self.schedule = Schedule(entrants, opponents, repeats)
        self._entrants, self._opponents = entrants, opponents
        private = (*settings.private_paths, *source_paths([*entrants, *opponents]))
        self._settings = settings._replace(private_paths=private)
        self._repeats = repeats
        self._seeds = Seeds(seed, is_grading=bool(opponents))
        self._everyone = {entrant.name: entrant for entrant in (*entrants, *opponents)}

    def run(
        self,
        on_progress: Callable[[int], object],
        workers: int | None = None,
        executor: Executor | None = None,
    ) -> Results:
        has_files = any(bot.cells for bot in self._everyone.values())
        self._settings = for_others_code(self._settings, has_files)
        lacking = self._lacking_imports()
        unranked = {
            name: why_not_played(needs.needed) for name, needs in lacking.items() if needs.needed
        }
        self.schedule.exclude(unranked)
        snapshots = {name: Snapshot(files_of(bot)) for name, bot in self._everyone.items()}
        self._hold_auditions(workers or usable_cores(), executor)
        forfeits, missing = self.schedule.settle()
        while missing:
            if executor is None:
                self._play_here(missing, workers or usable_cores(), on_progress)
            else:
                self._play_on(executor, missing, workers or MAX_PENDING_TASKS, on_progress)
            for name, imports in lacking.items():
                if packages := imports.after(self.schedule.reports.values(), name):
                    unranked[name] = why_not_played(packages)
            self.schedule.exclude(
                unranked
                | {
                    name: printable(f"{changed[0].name} {CHANGED}, so none of its matches count.")
                    for name, snapshot in snapshots.items()
                    if (changed := snapshot.changed())
                }
            )
            forfeits, missing = self.schedule.settle()
        reports = [
            report
            for report in self.schedule.reports.values()
            if not report.fixture.involves(forfeits)
        ]
        return Results(
            [self._everyone[entrant.name] for entrant in self._entrants],
            [self._everyone[opponent.name] for opponent in self._opponents],
            reports,
            {name: why for name, why in forfeits.items() if name not in unranked},
            unranked,
            self._settings,
            self._repeats,
            self._seeds.seed,
        )

    def _lacking_imports(self) -> dict[str, Lacking]:
        if self._settings.sandbox != "wasm":
            return {}
        with limited_reading(self._settings):
            return {name: lacking_imports(bot) for name, bot in self._everyone.items() if bot.cells}

    def _hold_auditions(self, workers: int, executor: Executor | None) -> None:
        """Let each hand-in that has several bots enter with its best."""
        settings = self._settings
        if not any(bot.candidates for bot in self._everyone.values()):
            return
        with closing(open_runner(settings, AUDITION_SEEDS, workers, self.stop)) as runner:
            play = partial(_play_and_wait, executor, settings) if executor else unwatched(runner)
            for name, entrant in self._everyone.items():
                self._everyone[name] = best_candidate(entrant, settings, play)

    def _play_here(
        self, fixtures: list[Fixture], workers: int, on_progress: Callable[[int], object]
    ) -> None:
        def show(matches_in_block: float) -> None:
            on_progress(self.schedule.finished + int(matches_in_block))

        with closing(open_runner(self._settings, self._seeds, workers, self.stop)) as runner:
            for block in self._blocks(fixtures, max_processes(self._settings)):
                self.schedule.record(runner.play(*block, show))
                show(0)

    def _play_on(
        self,
        executor: Executor,
        fixtures: list[Fixture],
        at_once: int,
        on_progress: Callable[[int], object],
    ) -> None:
        # An executor runs several tasks on one machine.
        blocks = self._blocks(fixtures, max_processes(self._settings) // 2)
        running: set[Future[list[Report]]] = set()
        try:
            while True:
                for block in islice(blocks, at_once - len(running)):
                    running.add(executor.submit(play_block, self._settings, self._seeds, *block))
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

    def _blocks(self, fixtures: list[Fixture], max_entrants: int) -> Iterator[Block]:
        """Group the bots, and yield the fixtures between each two groups.

        One block after another keeps one of its groups, whose processes can then stay alive.
        """
        names = {name for fixture in fixtures for name in (fixture.first, fixture.second)}
        size = max_entrants if len(names) <= max_entrants else max_entrants // 2
        ordered = [name for name in self._everyone if name in names]
        group = {name: place // size for place, name in enumerate(ordered)}
        blocks: dict[tuple[int, int], list[Fixture]] = defaultdict(list)
        for fixture in fixtures:
            blocks[group[fixture.first], group[fixture.second]].append(fixture)
        self.schedule.begin_pass(fixtures)
        for key in sorted(blocks):
            if block := self.schedule.worth_playing(blocks[key]):
                playing = {name for fixture in block for name in (fixture.first, fixture.second)}
                yield {name: self._everyone[name] for name in playing}, block


def _play_and_wait(
    executor: Executor,
    settings: MatchSettings,
    entrants: dict[str, Entrant],
    fixtures: list[Fixture],
) -> list[Report]:
    return executor.submit(play_block, settings, AUDITION_SEEDS, entrants, fixtures).result()


def play_block(
    settings: MatchSettings, seeds: Seeds, entrants: dict[str, Entrant], fixtures: list[Fixture]
) -> list[Report]:
    """Play a block as a task of the user's executor, perhaps on another machine."""
    with closing(open_runner(settings, seeds, 1, threading.Event())) as runner:
        return runner.play(entrants, fixtures, lambda _: None)
