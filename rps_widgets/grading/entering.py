"""Decides what each student's cell in the gradebook gets. A mark that the teacher gave stays."""

from collections.abc import Iterable
from dataclasses import replace

from rps_widgets.common.text import number
from rps_widgets.course.gradebook.book import Gradebook
from rps_widgets.course.gradebook.sheet import as_number
from rps_widgets.course.gradebook.students import id_key
from rps_widgets.grading.record import Entered
from rps_widgets.grading.register import Concern, Line

ROUNDING = 0.0051  # a learning system exports its marks in hundredths


def entered(line: Line, book: Gradebook, total: float, ours: Entered, overwrite: bool) -> Line:
    """Return the line with its mark for the gradebook, and a note on what stands there already."""
    if (student := line.student) is None or line.points is None:
        return line
    mark, standing = book.scaled(line.points, total), book.entry(student)
    line = replace(line, concerns=dict(line.concerns))
    if standing.upper() == "EX":
        line.concerns[Concern.ENTRY] = "The student is excused, and the gradebook keeps its EX."
        return line
    if standing and not _is_same(standing, mark):
        if not (overwrite or any(_is_same(standing, earlier) for earlier in _earlier(line, ours))):
            kept = f"The gradebook keeps its {standing[:40]}, in place of {number(mark)}."
            line.concerns[Concern.KEPT] = kept
            return line
        line.concerns[Concern.ENTRY] = f"The mark replaces {standing[:40]} in the gradebook."
    if why := book.why_dropped(student, mark):
        line.concerns[Concern.DROPPED] = why
    line.entry = mark
    return line


def remembered(ours: Entered, lines: Iterable[Line], book: Gradebook) -> Entered:
    """Add this run's marks to the earlier ones, any of which may be the last to be uploaded."""
    ours = dict(ours)
    for line in lines:
        if line.student and line.entry is not None:
            marks, standing = _earlier(line, ours), book.entry(line.student)
            # Older marks are forgotten: if one of them reappears, the teacher has typed it.
            places = [n for n, mark in enumerate(marks) if _is_same(standing, mark)]
            if places or not _is_same(standing, line.entry):  # an equal mark of theirs stays theirs
                possible = marks[min(places, default=0) :]
                ours[_key(line)] = [*(mark for mark in possible if mark != line.entry), line.entry]
    return ours


def _key(line: Line) -> str:
    return id_key((line.student and line.student.id) or line.name)


def _earlier(line: Line, ours: Entered) -> list[float]:
    # A folder of 0.3.0 knows a student only by the id in marks.csv.
    return ours.get(_key(line)) or ours.get(id_key(line.id), [])


def _is_same(cell: str, mark: float) -> bool:
    value = as_number(cell)
    return value is not None and abs(value - mark) < ROUNDING
