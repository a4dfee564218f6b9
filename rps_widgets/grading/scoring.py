"""Plays the hand-ins, and makes a scorecard of each."""

from collections.abc import Callable, Container, Iterator, Sequence

from rps_widgets.common.text import printable
from rps_widgets.grading.downloads.hand_in import HandIn
from rps_widgets.grading.marking import ByOpponent, Marking
from rps_widgets.grading.match_cache import MatchCache
from rps_widgets.grading.omissions import omissions
from rps_widgets.grading.results import TaskResult, task_result
from rps_widgets.grading.rubric import Rubric
from rps_widgets.grading.scorecard import Scorecard
from rps_widgets.runner.records import Entrant


def mark_all(
    hand_ins: Sequence[HandIn],
    rubric: Rubric,
    cache: MatchCache,
    on_progress: Callable[[int], object],
) -> list[Scorecard]:
    """Play every candidate of each hand-in, and make the best one its `bot`."""
    fields = [one.bot.candidates or (one.bot,) for one in hand_ins]
    bots = [bot for field in fields for bot in field]
    marking = Marking(bots, rubric, cache)
    played = iter(marking.run(lambda done: on_progress(done * len(hand_ins) // len(bots))))
    # In a plain folder a bot can import a classmate's, whose lines must stay out of its feedback.
    private = {one.bot.path for one in hand_ins if not one.folder}
    scorecards = []
    for hand_in, field in zip(hand_ins, fields, strict=True):
        shut = () if hand_in.folder else private
        own = [(bot, next(played)) for bot in field]
        marked = [(bot, series, _results(bot, series, rubric, shut)) for bot, series in own]
        hand_in.bot, series, results = max(marked, key=lambda one: _merit(one[2]))
        hand_in.doubts += _doubts_of_starter(hand_in)
        if not all(result.passed for result in results):
            hand_in.omissions = omissions(hand_in.bot)
            hand_in.doubts += _remarks(series)[:1]
        scorecards.append(Scorecard(rubric, results, _notes(hand_in)))
    return scorecards


def _results(
    bot: Entrant, series: ByOpponent, rubric: Rubric, private: Container[str]
) -> list[TaskResult]:
    return [task_result(task, series[task.against.name], bot, private) for task in rubric.tasks]


def _merit(results: Sequence[TaskResult]) -> tuple[float, int]:
    """Return the points, and for a tie the number of tasks that were played without a fault."""
    return round(sum(r.points for r in results), 6), sum(r.margin is not None for r in results)


def _remarks(series: ByOpponent) -> list[str]:
    """Return what the worker noticed of the bot, such as a refusal that it caught."""
    reports = (report for one in series.values() for report in one.reports)
    return [remark for one in reports if (remark := one.remarks.get(one.fixture.first))]


def _doubts_of_starter(hand_in: HandIn) -> Iterator[str]:
    if (path := hand_in.bot.path) in hand_in.common_files:
        yield (
            f"Most of the class has this very {path}. "
            "If it is starter code, name it as the rubric's `starter` and grade again."
        )


def _notes(hand_in: HandIn) -> list[str]:
    played = hand_in.bot.played and f"Played {hand_in.bot.played}."
    notes = [*hand_in.notes, *hand_in.doubts, hand_in.bot.problem, played, hand_in.omissions]
    return [printable(note) for note in notes if note]
