"""Chooses who plays the final: by mark, then by margin over the tasks, then by lot."""

from collections.abc import Sequence
from typing import NamedTuple

from rps_widgets.runner.seeds import fingerprint
from rps_widgets.teach.desk import MarkedPupil

PLACES = 8


class Tie(NamedTuple):
    """Pupils who were level, and for not all of whom there was a place."""

    chosen: list[MarkedPupil]
    left_out: list[MarkedPupil]


class Lineup(NamedTuple):
    finalists: list[MarkedPupil]  # by name, since the order must give no mark away
    on_marks: Tie | None  # which the margins settled
    on_margins: Tie | None  # which the lot settled


def line_up(pupils: Sequence[MarkedPupil]) -> Lineup:
    """The lot depends on the whole class, so no pupil can aim for it and no reload redraws it."""
    everyone = sorted(pupil.entry for pupil in pupils)
    ranked = sorted(pupils, key=lambda p: (-p.mark, -p.margin, fingerprint(p.entry, *everyone)))
    best, rest = ranked[:PLACES], ranked[PLACES:]
    if not rest or rest[0].mark != best[-1].mark:
        return Lineup(_by_name(best), None, None)
    last = best[-1]
    level = [[pupil for pupil in group if pupil.mark == last.mark] for group in (best, rest)]
    drawn = [[pupil for pupil in group if pupil.margin == last.margin] for group in level]
    on_margins = Tie(*map(_by_name, drawn)) if all(drawn) else None
    on_marks = Tie(*map(_by_name, level)) if level != drawn else None
    return Lineup(_by_name(best), on_marks, on_margins)


def _by_name(pupils: Sequence[MarkedPupil]) -> list[MarkedPupil]:
    return sorted(pupils, key=lambda pupil: (pupil.name.casefold(), pupil.entry))
