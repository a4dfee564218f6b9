"""Chooses who plays the final: by mark, then by margin over the tasks, then by lot."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from rps_widgets.course.names import named_bots
from rps_widgets.grading.rubric import THROWS
from rps_widgets.grading.summary import Summary
from rps_widgets.runner.seeds import fingerprint
from rps_widgets.teach.school_class import MarkedPupil

PLACES = 8


class Tie(NamedTuple):
    """Pupils with equal results, of whom only some got a place."""

    chosen: list[MarkedPupil]
    left_out: list[MarkedPupil]


class Selection(NamedTuple):
    finalists: list[MarkedPupil]  # by name, since the order must give no mark away
    on_marks: Tie | None  # which the margins settled
    on_margins: Tie | None  # which the lot settled


def contenders(summary: Summary) -> list[MarkedPupil]:
    """Return all whose bot has finished a task. A group enters once, with its best mark."""
    hand_ins, found = summary.download.hand_ins, {}
    names = dict(zip(hand_ins, named_bots(hand_ins, summary.book), strict=True))
    for line in sorted(summary.lines, key=lambda line: line.points or 0):
        results = line.scorecard.results if line.scorecard else ()
        if line.hand_in and line.points is not None and any(result.matches for result in results):
            margin = fmean(
                -THROWS if result.margin is None else result.margin for result in results
            )
            name, checksum = names[line.hand_in].name, line.hand_in.checksum
            found[name] = MarkedPupil(name, checksum, line.points, margin)
    return list(found.values())


def line_up(pupils: Sequence[MarkedPupil], secret: str) -> Selection:
    """The lot comes from the class's secret, so no pupil can aim at it and no reload redraws it."""
    ranked = sorted(
        pupils, key=lambda pupil: (-pupil.mark, -pupil.margin, fingerprint(secret, pupil.name))
    )
    best, rest = ranked[:PLACES], ranked[PLACES:]
    if not rest or rest[0].mark != best[-1].mark:
        return Selection(_by_name(best), None, None)
    last = best[-1]
    level = [[pupil for pupil in group if pupil.mark == last.mark] for group in (best, rest)]
    drawn = [[pupil for pupil in group if pupil.margin == last.margin] for group in level]
    on_margins = Tie(*map(_by_name, drawn)) if all(drawn) else None
    on_marks = Tie(*map(_by_name, level)) if level != drawn else None
    return Selection(_by_name(best), on_marks, on_margins)


def _by_name(pupils: Sequence[MarkedPupil]) -> list[MarkedPupil]:
    return sorted(pupils, key=lambda pupil: (pupil.name.casefold(), pupil.name))
