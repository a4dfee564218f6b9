"""Plays a block of fixtures, in as few groups in step as its entrants allow."""

from collections import Counter
from collections.abc import Mapping, Sequence

from rps_widgets.runner.confined.lockstep import Lockstep
from rps_widgets.runner.confined.side import Pool
from rps_widgets.runner.interface import OnProgress, Report
from rps_widgets.runner.records import Entrant, Fixture
from rps_widgets.runner.seeds import Seeds

# The first limit keeps a step within the 512 bytes that every system's pipe delivers in one piece.
# The second bounds the memory that a bot needs for the histories of its matches.
MAX_MATCHES_IN_STEP, MAX_THROWS_IN_STEP = 200, 1_000_000  # for one entrant


class ConfinedRunner:
    def __init__(self, pool: Pool, seeds: Seeds, workers: int) -> None:
        self._pool, self._seeds, self._workers = pool, seeds, workers
        self._in_step = min(MAX_MATCHES_IN_STEP, MAX_THROWS_IN_STEP // pool.settings.throws)
        self._singly: set[str] = set()  # the entrants that take their matches one at a time

    def play(
        self, entrants: Mapping[str, Entrant], fixtures: Sequence[Fixture], on_progress: OnProgress
    ) -> list[Report]:
        self._pool.keep_only(entrants)
        reports: list[Report] = []
        waiting = list(fixtures)

        def show(matches_in_group: float) -> None:
            on_progress(len(reports) + matches_in_group)

        while waiting:
            group = Lockstep(self._pool, entrants, self._group(waiting), self._seeds, self._workers)
            new = group.play(show)
            self._singly |= group.must_play_singly
            reports += new
            played = {report.fixture for report in new}
            failed = {name for report in new for name in report.faults}
            waiting = [
                match for match in waiting if match not in played and not match.involves(failed)
            ]
        return reports

    def close(self) -> None:
        self._pool.close()

    def _group(self, waiting: list[Fixture]) -> list[Fixture]:
        """Return the earliest fixtures that can be played in step."""
        group, counts = [], Counter[str]()
        for fixture in waiting:
            names = fixture.first, fixture.second
            if all(counts[name] < (1 if name in self._singly else self._in_step) for name in names):
                group.append(fixture)
                counts.update(names)
        return group
