"""A gradebook's students, and the column for their marks."""

import re
from collections.abc import Iterator, Mapping

from rps_widgets.common.csv_text import csv_text, spreadsheet_text
from rps_widgets.common.text import folded, number
from rps_widgets.course.choices import ChoiceError
from rps_widgets.course.downloads.hand_in import HandIn, System
from rps_widgets.course.gradebook.headings import ID_HEADINGS, PERSON_HEADINGS
from rps_widgets.course.gradebook.matching import Owners, by_id, by_id_or_name
from rps_widgets.course.gradebook.sheet import Sheet, as_number
from rps_widgets.course.gradebook.students import ROUNDED, Student, student_in
from rps_widgets.runner.entrants import tidy

MARK_HEADINGS = {"grade", "mark", "marks", "points", "score", "pointsawarded"}
OTHER_HEADINGS = {"section", "integrationid", "rootaccount", "githubid", "groupname", ""}
MAXIMUM_HEADINGS = {"maximumgrade", "maxscore", "pointsavailable"}


def as_maximum(cell: str) -> float | None:
    """Read a column's maximum, which may have a mark after its thousands.

    >>> [as_maximum(cell) for cell in ("2,50", "1,000", "1.000,00", "10.000", "10.00000")]
    [2.5, 1000.0, 1000.0, 10.0, 10.0]
    """
    return as_number(re.sub(r"(?<=^\d)(,(?=\d{3}$)|[.,\s](?=\d{3}[.,]))", "", cell))


class Gradebook:
    """A plain list of students. Each learning system has a subclass that overrides what differs."""

    system = System.PLAIN
    id_headings: tuple[str, ...] = ("id", "githubusername")  # the first one found has the ids
    ids_match_download = False  # whether the same system's download uses these ids too
    may_add_column = True
    mark_heading = re.compile(".")  # this matches the heading of a column for marks
    # This matches what surrounds the title in a heading. Its group "maximum" is the top mark.
    title_affixes = re.compile(r"^Assignment: |\s*\((\d+|Real)\)$", re.IGNORECASE)
    blank_cell = re.compile("-?")  # what the column holds before there is a mark
    # Where importing the whole file can do harm, these are all that the marks need beside them.
    upload_headings: frozenset[str] = frozenset()

    def __init__(self, sheet: Sheet, assignment: str) -> None:
        self.sheet = sheet
        # A list may have a row for each student and assignment, as nbgrader's has.
        assignment_columns = sheet.columns({"assignment"}) if assignment else []
        self.students = [
            student
            for student in self._students()
            if all(
                folded(sheet.rows[student.row][n]) == folded(assignment) for n in assignment_columns
            )
        ]
        if not self.students:
            whose = f" of {assignment!r}" if assignment_columns else ""
            raise ValueError(f"no row below its headings names a student{whose}")
        if self.ids_match_download and any(
            ROUNDED.fullmatch(student.id) for student in self.students
        ):
            raise ValueError("a spreadsheet has rounded its ids, as in 2.026E+11: export it again")
        sheet.check_widths()

    def use_column(self, title: str, column: str | None) -> None:
        """Choose where the marks go. The students can be read without that."""
        self._column = self._choose_column(title, column)
        self.heading = tidy([*self.sheet.headings, spreadsheet_text(title)][self._column])
        self.max_points = self._maximum()

    @staticmethod
    def recognises(sheet: Sheet) -> bool:
        return bool(sheet.columns(PERSON_HEADINGS))

    def owners_of(self, hand_in: HandIn) -> Owners:
        is_exact = self.ids_match_download and hand_in.system == self.system
        return (by_id if is_exact else by_id_or_name)(hand_in, self.students)

    def under_other_names(self, owners: Mapping[HandIn, Owners]) -> list[HandIn]:
        """Return the hand-ins that were matched by their id, although their name does not fit."""
        return []

    def why_dropped(self, student: Student, points: float) -> str:
        """Return why the learning system will ignore this mark when it is uploaded, or ""."""
        return ""

    def entry(self, student: Student) -> str:
        """Return what the column holds for a student already."""
        cell = self.sheet.rows[student.row][self._column]
        return "" if self.blank_cell.fullmatch(cell) else cell

    def is_other_column(self, heading: str) -> bool:
        """Return whether it heads another column. One that is gone may just have been renamed."""
        return heading != self.heading and heading in map(tidy, filter(None, self.sheet.headings))

    def is_scaled(self, total: float) -> bool:
        return bool(total and self.max_points and self.max_points != total)

    def scaled(self, points: float, total: float) -> float:
        """Turn points out of `total` into the same share of the column's maximum."""
        if not (self.max_points and self.is_scaled(total)):
            return points
        return min(self.max_points, round(points * self.max_points / total, 2))

    def for_upload(self, points: dict[Student, float]) -> bytes:
        """Return only the new marks, with the columns that say whose they are."""
        columns = sorted([*self.sheet.columns(set(self.upload_headings)), self._column])
        headings, rows = [*self.sheet.headings, self.heading], self.sheet.rows
        marked = (
            [number(mark) if n == self._column else rows[student.row][n] for n in columns]
            for student, mark in points.items()
        )
        return csv_text([[headings[n] for n in columns], *marked]).encode()

    def filled_in(self, points: dict[Student, float]) -> bytes:
        by_row = {student.row: value for student, value in points.items()}
        return self.sheet.with_column(self._column, self.heading, by_row)

    def _id_column(self) -> int | None:
        preferred = [n for heading in self.id_headings for n in self.sheet.columns({heading})]
        return next(iter(preferred + self.sheet.columns(ID_HEADINGS)), None)

    def _students(self) -> Iterator[Student]:
        for place in self.sheet.body:
            student = student_in(self.sheet, place, self._id_column())
            if student.id if self.ids_match_download else student.name:
                yield student

    def _choices(self) -> list[int]:
        """Return the columns that can take marks."""
        others = self.sheet.columns(PERSON_HEADINGS | OTHER_HEADINGS)
        return [
            column for column in self.sheet.columns_like(self.mark_heading) if column not in others
        ]

    def _default_columns(self) -> list[int]:
        """Return the columns to use if none has the title. A list of names gets a new column."""
        if self.may_add_column and not self._choices():
            return [len(self.sheet.headings)]
        return [column for column in self.sheet.columns(MARK_HEADINGS) if column in self._choices()]

    def _maximum(self) -> float | None:
        """Return the column's maximum points, if the gradebook states them."""
        parts = self.title_affixes.search(self.sheet.rows[self.sheet.heading_row][self._column])
        if parts and parts.groupdict().get("maximum"):
            return as_maximum(parts["maximum"])
        rows = [self.sheet.rows[student.row] for student in self.students]
        numbers = {as_maximum(row[n]) for n in self.sheet.columns(MAXIMUM_HEADINGS) for row in rows}
        return numbers.pop() if len(numbers) == 1 else None

    def _choose_column(self, title: str, wanted: str | None) -> int:
        fitting = self._titled(wanted or title) or ([] if wanted else self._default_columns())
        if len(fitting) == 1:
            return fitting[0]
        problem = "several columns could be" if fitting else "no column is called"
        choices = [self.sheet.headings[n] for n in fitting or self._choices()]
        listed = ", ".join(map(repr, choices)) or "none"
        problem = f"{problem} {wanted or title!r}. The choices are {listed}"
        raise ChoiceError(problem, "column", choices)

    def _titled(self, name: str) -> list[int]:
        headings = {column: self.sheet.headings[column] for column in self._choices()}
        titles = {column: self.title_affixes.sub("", text) for column, text in headings.items()}
        whole = [column for column in headings if folded(headings[column]) == folded(name)]
        return whole or [column for column in titles if folded(titles[column]) == folded(name)]
