"""Finds the gradebook's column for this homework."""

import re
from collections.abc import Sequence

from rps_widgets.grading.downloads.hand_in import System
from rps_widgets.grading.gradebook.sheet import PERSON_HEADINGS, Sheet, as_number
from rps_widgets.grading.gradebook.students import Student, moodles_maximum
from rps_widgets.text import folded

USUAL_HEADINGS = {"grade", "mark", "marks", "points", "score", "pointsawarded"}
OTHER_FACTS = PERSON_HEADINGS | {
    "section",
    "integrationid",
    "rootaccount",
    "githubid",
    "groupname",
    "",
}
MOST_HEADINGS = {"maximumgrade", "maxscore", "pointsavailable"}
# Canvas writes "Bot homework (77)", and Moodle's gradebook "Assignment: Bot homework (Real)".
AROUND_TITLE = re.compile(r"^Assignment: |\s*\((\d+|Real)\)$")
CANVAS_ASSIGNMENT = re.compile(r"\(\d+\)$")


def choose_column(sheet: Sheet, system: System, title: str, wanted: str | None) -> int:
    """Return the column's place. In a mere list of students it is a new one, after the last."""
    choices = _choices(sheet, system)
    fitting = _named(sheet, choices, wanted or title)
    if not (wanted or fitting):
        if not choices:
            return len(sheet.headings)
        fitting = [one for one in sheet.columns(USUAL_HEADINGS) if system != System.CANVAS]
        if system == System.MOODLE and not fitting and (maximum := moodles_maximum(sheet)):
            fitting = [maximum - 1]
    if len(fitting) == 1:
        return fitting[0]
    problem = "several columns could be" if fitting else "no column is called"
    listed = ", ".join(repr(sheet.headings[column]) for column in fitting or choices)
    raise ValueError(
        f"{problem} {wanted or title!r}. The choices are {listed or 'none'}: "
        "pick one with --column, or with column= in Python"
    )


def most_points(
    sheet: Sheet, system: System, students: Sequence[Student], column: int
) -> float | None:
    """Return what the gradebook says that the column is out of, if it says so."""
    if system == System.CANVAS:
        rows = (row for row in sheet.body.values() if folded(row[0]) == "pointspossible")
        return next((as_number(row[column]) for row in rows), None)
    places = [column + 1] if system == System.MOODLE else sheet.columns(MOST_HEADINGS)
    return next((_shared_number(sheet, students, place) for place in places), None)


def _choices(sheet: Sheet, system: System) -> list[int]:
    places = [n for n, heading in enumerate(sheet.headings) if folded(heading) not in OTHER_FACTS]
    if system != System.CANVAS:
        return places
    # Canvas works its totals out by itself. A column that a teacher has added has no number yet.
    return [
        n
        for n in places
        if not re.search("(Current|Final|Override) ", sheet.headings[n])
        or CANVAS_ASSIGNMENT.search(sheet.headings[n])
    ]


def _named(sheet: Sheet, choices: list[int], name: str) -> list[int]:
    headings = {column: sheet.headings[column] for column in choices}
    whole = [n for n, heading in headings.items() if folded(heading) == folded(name)]
    return whole or [
        n
        for n, heading in headings.items()
        if folded(AROUND_TITLE.sub("", heading)) == folded(name)
    ]


def _shared_number(sheet: Sheet, students: Sequence[Student], column: int) -> float | None:
    numbers = {as_number(sheet.rows[student.row][column]) for student in students}
    return numbers.pop() if len(numbers) == 1 else None
