"""A gradebook that has been understood: its students and the column for their marks."""

from pathlib import Path

from rps_widgets.arena.entrants import tidy
from rps_widgets.grading.gradebook.columns import choose_column, most_points
from rps_widgets.grading.gradebook.sheet import read_sheet
from rps_widgets.grading.gradebook.students import Student, students_in, system_of
from rps_widgets.text import printable, spreadsheet_text


class Gradebook:
    def __init__(self, path: Path, title: str, column: str | None, assignment: str) -> None:
        self.path = path
        try:
            self._sheet = sheet = read_sheet(path)
            self.system = system_of(sheet)
            self.students = list(students_in(sheet, self.system, assignment))
            if not self.students:
                raise ValueError("no row below its headings names a student")
            self._column = choose_column(sheet, self.system, title, column)
            self._check_widths()
        except ValueError as error:
            raise ValueError(
                printable(f"the gradebook {path.name!r} cannot be used: {error}")
            ) from None
        self.heading = tidy([*sheet.headings, spreadsheet_text(title)][self._column])
        self.most_points = most_points(sheet, self.system, self.students, self._column)

    def entry(self, student: Student) -> str:
        """Return what the column holds for a student already."""
        return self._sheet.rows[student.row][self._column]

    def filled_in(self, points: dict[Student, float]) -> bytes:
        by_row = {student.row: value for student, value in points.items()}
        return self._sheet.with_column(self._column, self.heading, by_row)

    def _check_widths(self) -> None:
        """Refuse a row whose cells have slipped, since its mark would land in another column."""
        for place, row in self._sheet.body.items():
            if any(row.values[len(self._sheet.headings) :]):
                raise ValueError(
                    f"row {place + 1} has more cells than there are headings. "
                    f"Put quotes around any cell with {self._sheet.separator!r} in it"
                )
