"""One bot's matches against one opponent, and whether they are enough for a mark."""

import math
import statistics
from collections.abc import Sequence
from functools import cache

from rps_widgets import bots
from rps_widgets.grading.rubric import Task
from rps_widgets.hands import Hands
from rps_widgets.runner.interface import Report
from rps_widgets.runner.records import Entrant, Fixture
from rps_widgets.runner.series import Series, series, student_t

# A series grows through these lengths until each task's points are sure.
LENGTHS = (2, 5, 10, 40)
# With partial credit, the interval spans a share of the task's points. Matches are added until that
# share is at most the target, and the mark is only in doubt if it stays above the maximum.
TARGET_SHARE, MAX_UNCERTAIN_SHARE = 0.1, 0.5


class TaskSeries:
    """Match number n has the same seeds for every student, so each meets the same opponent."""

    def __init__(self, bot: str, opponent: Entrant, tasks: Sequence[Task], hands: Hands) -> None:
        self.hands = hands
        self._bot, self._opponent, self._tasks = bot, opponent.name, tasks
        self._reports: dict[int, Report] = {}
        self._length = LENGTHS[1] if _opens_at_random(opponent) else LENGTHS[0]

    def record(self, report: Report) -> None:
        self._reports[report.fixture.repeat] = report

    @property
    def reports(self) -> list[Report]:
        return [self._reports[repeat] for repeat in sorted(self._reports)]

    @property
    def failure(self) -> Report | None:
        """The first match in which the bot failed."""
        return next((report for report in self.reports if report.faults), None)

    @property
    def played(self) -> Series:
        reports = self.reports
        used_chance = any(report.used_chance for report in reports)
        return series([report.throws for report in reports], used_chance, self.hands)

    def missing(self) -> list[Fixture]:
        """Return the matches to play next, which are none once the series is settled."""
        if self.failure:
            return []
        settled = (self.is_sure(task, TARGET_SHARE) for task in self._tasks)
        if len(self._reports) == self._length and not all(settled):
            self._length = next(
                (length for length in LENGTHS if length > self._length), self._length
            )
        repeats = (repeat for repeat in range(self._length) if repeat not in self._reports)
        return [Fixture(self._bot, self._opponent, repeat) for repeat in repeats]

    def is_sure(self, task: Task, max_share: float = MAX_UNCERTAIN_SHARE) -> bool:
        played = self.played
        margin, error = played.margin, uncertainty(played)
        if task.partial_from is None:
            return not played.used_chance or abs(margin - task.margin) > error
        return task.share(margin + error) - task.share(margin - error) <= max_share


def uncertainty(played: Series) -> float:
    """Return half the 95% interval of a mean margin, with the arena's allowance for rare locks."""
    matches = len(played.margins)
    if not played.used_chance:
        return 0
    if matches == LENGTHS[0]:  # so few matches only show whether chance plays a part
        return math.inf
    spread = student_t(matches - 1) * statistics.stdev(played.margins) / math.sqrt(matches)
    return spread + played.outlier / matches


@cache
def _opens_at_random(opponent: Entrant) -> bool:
    """Return whether it is known beforehand that the shortest series will not be enough."""
    if not opponent.built_in:
        return False
    bot = bots.create(opponent.built_in, seed=0)
    bot.choose()
    return bot.has_used_chance
