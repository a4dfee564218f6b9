"""Plays the hand-ins, and makes a scorecard of each."""

from collections.abc import Callable, Sequence

from rps_widgets.grading.downloads.hand_in import HandIn
from rps_widgets.grading.marking import Marking
from rps_widgets.grading.results import task_result
from rps_widgets.grading.rubric import Rubric
from rps_widgets.grading.scorecard import Scorecard
from rps_widgets.text import printable


def mark_all(
    hand_ins: Sequence[HandIn], rubric: Rubric, on_progress: Callable[[int], object]
) -> list[Scorecard]:
    played = Marking([one.bot for one in hand_ins], rubric).run(on_progress)
    # In a plain folder a bot can import a classmate's, whose lines must stay out of its feedback.
    private = {one.bot.path for one in hand_ins if not one.folder}
    scorecards = []
    for hand_in, series in zip(hand_ins, played, strict=True):
        bot, shut = hand_in.bot, () if hand_in.folder else private
        results = [task_result(one, series[one.against.name], bot, shut) for one in rubric.tasks]
        notes = [
            *hand_in.notes,
            *hand_in.doubts,
            bot.problem,
            bot.played and f"Played {bot.played}.",
        ]
        scorecards.append(Scorecard(rubric, results, [printable(note) for note in notes if note]))
    return scorecards
