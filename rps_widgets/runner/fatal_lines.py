"""Plays on without a top-level statement that used up the loading time or ended its process.

The loader goes on by itself after any other failure. After these, only a new start helps.
"""

from collections.abc import Mapping, Sequence

from rps_widgets.runner.faults import Fault
from rps_widgets.runner.interface import OnProgress, Report, Runner
from rps_widgets.runner.records import Entrant, FatalLine, Fixture

MAX_FATAL_LINES = 3  # each may cost a whole loading time


def without_fatal_line(entrant: Entrant, fault: Fault) -> Entrant | None:
    """Return the entrant without the statement that was running, if that is worth another try."""
    if not (fault.is_fatal and fault.frames and entrant.bot):
        return None
    label, line, function = fault.frames[0]
    is_top_level = function == "<module>" and any(cell.label == label for cell in entrant.cells)
    if not is_top_level or len(entrant.fatal_lines) >= MAX_FATAL_LINES:
        return None
    fatal = FatalLine(fault.cause, fault.hint, label, line)
    return entrant._replace(fatal_lines=(*entrant.fatal_lines, fatal))


class RetryingRunner:
    """Wraps another runner, and remembers each entrant's fatal lines."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._mended: dict[str, Entrant] = {}

    def play(
        self, entrants: Mapping[str, Entrant], fixtures: Sequence[Fixture], on_progress: OnProgress
    ) -> list[Report]:
        reports: list[Report] = []

        def show(matches: float) -> None:
            on_progress(len(reports) + matches)

        while fixtures:
            entrants = {name: self._mended.get(name, bot) for name, bot in entrants.items()}
            new = self._runner.play(entrants, fixtures, show)
            mended = {
                name: entrant
                for report in new
                for name, fault in report.causes.items()
                if (entrant := without_fatal_line(entrants[name], fault))
            }
            self._mended |= mended
            reports += (report for report in new if not report.fixture.involves(mended))
            played = {report.fixture for report in reports}
            fixtures = [
                match for match in fixtures if match.involves(mended) and match not in played
            ]
        return reports

    def close(self) -> None:
        self._runner.close()
