"""How one bot did in each task, with the match that shows it."""

import math
from collections.abc import Container
from typing import NamedTuple

from rps_widgets.common.text import printable
from rps_widgets.grading.rubric import Task
from rps_widgets.grading.series import TaskSeries, uncertainty
from rps_widgets.grading.tracebacks import traceback_text
from rps_widgets.hands import Hands
from rps_widgets.runner.interface import Report, pairs
from rps_widgets.runner.records import Entrant, Printed


class Example(NamedTuple):
    """The match in which a bot failed, or else its worst."""

    codes: bytes
    hands: Hands
    prints: list[Printed]
    traceback: str
    line: int = 0  # where the bot's own file failed

    @property
    def throws(self) -> list[tuple[int, int]]:
        return pairs(self.codes)


class TaskResult(NamedTuple):
    task: Task
    fault: str = ""
    margin: float | None = None  # None if it failed, or was not played
    uncertainty: float = 0
    matches: int = 0
    is_sure: bool = True
    example: Example | None = None

    @property
    def passed(self) -> bool:
        return self.margin is not None and self.margin >= self.task.margin

    @property
    def points(self) -> float:
        if self.passed or self.margin is None:
            return self.task.points if self.passed else 0
        # Hundredths are rounded down, so that only a pass earns all the points.
        return math.floor(round(100 * self.task.points * self.task.share(self.margin), 9)) / 100


def task_result(
    task: Task, series: TaskSeries, bot: Entrant, private: Container[str]
) -> TaskResult:
    if failure := series.failure:
        return TaskResult(
            task,
            _fault(failure, bot, private),
            example=_example(failure, series.hands, bot, private),
        )
    if not series.reports or series.missing():
        return TaskResult(task)
    played = series.played
    worst = series.reports[played.margins.index(min(played.margins))]
    return TaskResult(
        task,
        margin=played.margin,
        uncertainty=uncertainty(played),
        matches=len(played.margins),
        is_sure=series.is_sure(task),
        example=_example(worst, series.hands, bot, private),
    )


def _example(report: Report, hands: Hands, bot: Entrant, private: Container[str]) -> Example:
    name = report.fixture.first
    prints = [Printed(number, printable(text)) for number, text in report.prints.get(name, [])]
    if _classmates_files(bot, private):  # a print may come from a classmate's file
        prints = []
    frames = report.causes[name].frames if name in report.causes else ()
    line = next((frame.line for frame in reversed(frames) if frame.file == bot.origin), 0)
    return Example(report.throws, hands, prints, traceback_text(frames, bot, private), line)


def _fault(report: Report, bot: Entrant, private: Container[str]) -> str:
    """Return the fault's message, unless it would quote a classmate's error."""
    name = report.fixture.first
    if (file := report.causes[name].file) in _classmates_files(bot, private):
        return printable(f"It failed within {file}, which another student has handed in.")
    return report.faults[name]


def _classmates_files(bot: Entrant, private: Container[str]) -> list[str]:
    return [file for file in bot.files if file != bot.path and file in private]
