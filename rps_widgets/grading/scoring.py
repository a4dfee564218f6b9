"""Plays the hand-ins, and makes a scorecard of each."""

from collections.abc import Callable, Container, Sequence

from rps_widgets.common.text import printable
from rps_widgets.course.downloads.hand_in import HandIn
from rps_widgets.grading.changes import ChangeWatch
from rps_widgets.grading.marking import ByOpponent, Marking, OpponentError
from rps_widgets.grading.match_cache import MatchCache
from rps_widgets.grading.omissions import omissions
from rps_widgets.grading.results import TaskResult, task_result
from rps_widgets.grading.rubric import Rubric
from rps_widgets.grading.scorecard import Scorecard
from rps_widgets.runner.interface import Report
from rps_widgets.runner.lacking import Lacking, lacking_imports, listed, why_not_played
from rps_widgets.runner.records import Entrant
from rps_widgets.runner.submissions.notes import STARTER, which_played


def mark_all(
    hand_ins: Sequence[HandIn],
    rubric: Rubric,
    watch: ChangeWatch,
    cache: MatchCache,
    on_progress: Callable[[Marking], object],
) -> dict[HandIn, Scorecard]:
    """Play every candidate of each hand-in. A hand-in whose files change meanwhile gets no mark."""
    watch.add_copies(hand_ins)
    is_portable = rubric.settings.sandbox == "wasm"
    for opponent in rubric.opponents.values():
        if is_portable and (packages := lacking_imports(opponent).needed):
            raise OpponentError(
                f"the rubric's opponent {opponent.origin} needs {listed(packages)}, "
                "which the portable sandbox lacks"
            )
    for hand_in in hand_ins:
        if (bot := hand_in.bot).is_starter:
            hand_in.bot = Entrant(bot.name, bot.origin, problem=f"{bot.origin}: {STARTER}")
    candidates = {hand_in: hand_in.bot.candidates or (hand_in.bot,) for hand_in in hand_ins}
    bots = [bot for own in candidates.values() for bot in own]
    marking = Marking(bots, rubric, cache)
    marking.run(lambda: on_progress(marking))
    series = iter(marking.played)
    # In a plain folder a bot can import a classmate's, whose lines must stay out of its feedback.
    loose_files = {hand_in.bot.path for hand_in in hand_ins if not hand_in.folder}
    scorecards = {}
    for hand_in, own in candidates.items():
        played = [(bot, next(series)) for bot in own]
        imports = lacking_imports(hand_in.bot) if is_portable else None
        card = _score(hand_in, played, rubric, () if hand_in.folder else loose_files)
        # With every task passed, no package could have raised the mark.
        if imports and not card.passed and (why := _why_unmarked(imports, played)):
            card = Scorecard(rubric, [], [why], why_unmarked=why)
        scorecards[hand_in] = card
    for hand_in, message in watch.changed_hand_ins().items():
        cache.clear()  # no later run may rely on matches with files that changed
        hand_in.bot = Entrant(hand_in.bot.name, hand_in.bot.origin, problem=message)
        scorecards[hand_in] = Scorecard(rubric, [*map(TaskResult, rubric.tasks)], [message])
    return scorecards


def _why_unmarked(imports: Lacking, played: list[tuple[Entrant, ByOpponent]]) -> str:
    packages = set(imports.needed)
    for _, series in played:
        for report in _reports(series):
            packages |= imports.after([report], report.fixture.first)
    return why_not_played(packages) if packages else ""


def _score(
    hand_in: HandIn,
    played: list[tuple[Entrant, ByOpponent]],
    rubric: Rubric,
    private: Container[str],
) -> Scorecard:
    """Make the best candidate the hand-in's `bot`, and return its scorecard."""
    marked = []
    for bot, series in played:
        results = [
            task_result(task, series[task.against.name], bot, private) for task in rubric.tasks
        ]
        marked.append((bot, series, results))
    hand_in.bot, series, results = max(marked, key=lambda entry: _rank(entry[2]))
    if hand_in.bot.path in hand_in.common_files:
        hand_in.doubts.append(
            f"Most of the class has an identical {hand_in.bot.path}. "
            "If it is starter code, name it as the rubric's `starter` and grade again."
        )
    remark = _remark(series)
    if all(result.passed for result in results):
        hand_in.omissions = remark
        hand_in.notes += filter(None, [omissions(hand_in.bot, with_replaced=False)])
    else:
        hand_in.omissions = omissions(hand_in.bot)
        hand_in.doubts += [remark] if remark else []
    return Scorecard(rubric, results, _notes(hand_in))


def _rank(results: Sequence[TaskResult]) -> tuple[float, int]:
    """Rank by points, and break a tie by the number of tasks that were played without a fault."""
    return round(sum(result.points for result in results), 6), sum(
        result.margin is not None for result in results
    )


def _remark(series: ByOpponent) -> str:
    """Return what the worker noticed, such as a statement that failed or a wrong spelling."""
    remarks = (report.remarks.get(report.fixture.first, "") for report in _reports(series))
    return max(remarks, key=len, default="")


def _reports(series: ByOpponent) -> list[Report]:
    return [report for against in series.values() for report in against.reports]


def _notes(hand_in: HandIn) -> list[str]:
    played = which_played(hand_in.bot)
    notes = [*hand_in.notes, *hand_in.doubts, hand_in.bot.problem, played, hand_in.omissions]
    return [printable(note) for note in notes if note]
