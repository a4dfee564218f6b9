"""Which matches count, whatever the order in which workers finish them."""

from collections.abc import Sequence
from itertools import combinations, product

from rps_widgets.runner.interface import Report
from rps_widgets.runner.records import Entrant, Fixture


class Schedule:
    """The fixtures in their fixed order, and the reports that have come in.

    A bot is out from the first fixture in which it fails, and its later fixtures do not count,
    even if a worker has played them already. So the outcome is that of playing one by one.
    """

    def __init__(
        self, entrants: Sequence[Entrant], opponents: Sequence[Entrant], repeats: int
    ) -> None:
        names = [entrant.name for entrant in entrants]
        pairs = (
            product(names, [bot.name for bot in opponents]) if opponents else combinations(names, 2)
        )
        self.fixtures = [Fixture(*pair, repeat) for pair in pairs for repeat in range(repeats)]
        self.reports: dict[Fixture, Report] = {}
        self._unfit = {bot.name: bot.problem for bot in (*entrants, *opponents) if bot.problem}
        self._just_failed: set[str] = set()
        self._passed_over = 0

    def settle(self) -> tuple[dict[str, str], list[Fixture]]:
        """Return who is out and why, and the fixtures that are still to be played."""
        forfeits, missing = dict(self._unfit), []
        for fixture in self.fixtures:
            if fixture.involves(forfeits):
                continue
            if report := self.reports.get(fixture):
                forfeits |= report.faults
            else:
                missing.append(fixture)
        return forfeits, missing

    def exclude(self, reasons: dict[str, str]) -> None:
        """Let none of these bots' matches count."""
        self._unfit |= reasons

    def record(self, reports: list[Report]) -> None:
        for report in reports:
            self.reports[report.fixture] = report
            self._just_failed.update(report.faults)

    def begin_pass(self, missing: Sequence[Fixture]) -> None:
        """Start on the fixtures that `settle` has returned."""
        self._just_failed.clear()
        self._passed_over = len(self.fixtures) - len(missing) - len(self.reports)

    def worth_playing(self, fixtures: Sequence[Fixture]) -> list[Fixture]:
        """Return the fixtures, except those of bots that have failed in this pass.

        That failure may turn out not to count. The next `settle` then finds what is missing.
        """
        wanted = [fixture for fixture in fixtures if not fixture.involves(self._just_failed)]
        self._passed_over += len(fixtures) - len(wanted)
        return wanted

    @property
    def finished(self) -> int:
        """How many fixtures need no more work, for a progress bar."""
        return len(self.reports) + self._passed_over
