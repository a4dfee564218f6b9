"""Finds the headings and the students' rows in a gradebook, and writes marks into a copy."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rps_widgets.common.text import folded, number, printable
from rps_widgets.course.gradebook import cells
from rps_widgets.course.gradebook.cells import Row
from rps_widgets.course.gradebook.headings import PERSON_HEADINGS

MAX_GRADEBOOK_MB, MAX_ROWS_ABOVE = 20, 30
BYTE_ORDER_MARK = "\ufeff"
SEPARATORS = ",;\t"

DECIMAL = re.compile(r"-?\d+([.,])(?!\d{3}$)\d+")  # three digits may be thousands


@dataclass
class Sheet:
    start: str  # its byte-order mark, if it has one
    separator: str
    rows: list[Row]
    heading_row: int

    @cached_property
    def headings(self) -> list[str]:
        return self.rows[self.heading_row].values

    @cached_property
    def _folded_headings(self) -> list[str]:
        return [folded(heading) for heading in self.headings]

    def columns(self, names: set[str]) -> list[int]:
        return [place for place, heading in enumerate(self._folded_headings) if heading in names]

    def columns_like(self, pattern: re.Pattern[str]) -> list[int]:
        return [place for place, heading in enumerate(self.headings) if pattern.search(heading)]

    @cached_property
    def body(self) -> dict[int, Row]:
        """The rows below the headings that are neither blank nor the headings again."""
        below = list(enumerate(self.rows))[self.heading_row + 1 :]
        return {n: row for n, row in below if any(row.values) and row.values != self.headings}

    def check_widths(self) -> None:
        """Refuse a row whose cells have slipped, since its mark would land in another column."""
        for place, row in self.body.items():
            if any(row.values[len(self.headings) :]):
                raise ValueError(
                    f"row {place + 1} has more cells than there are headings. "
                    f"Put quotes around any cell with {self.separator!r} in it"
                )

    def with_column(self, column: int, heading: str, points: dict[int, float]) -> bytes:
        """Return the file with `points` in their rows. A column beyond the last is added."""
        rows = deepcopy(self.rows)
        if column == len(self.headings):
            for place in self.body:
                rows[place].put(column, "", self.separator)
            rows[self.heading_row].put(column, heading, self.separator)
        mark = self._decimal_mark()
        for place, value in points.items():
            rows[place].put(column, number(value).replace(".", mark), self.separator)
        return (self.start + cells.joined(rows, self.separator)).encode()

    def _decimal_mark(self) -> str:
        values = (value for row in self.body.values() for value in row.values)
        marks = [found[1] for value in values if (found := DECIMAL.fullmatch(value))]
        # A spreadsheet separates by semicolons where it writes decimal commas.
        return max(",.", key=marks.count) if marks else "," if self.separator == ";" else "."


def as_number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if re.fullmatch(r"-?\d+([.,]\d+)?", cell) else None


@contextmanager
def naming(file: str, row: int | None = None) -> Iterator[None]:
    """Add the file's name, and the row if there is one, to an error's message."""
    try:
        yield
    except ValueError as error:
        cause = f"in row {row}, {error}" if row else error
        raise ValueError(printable(f"{file} cannot be used: {cause}")) from None


def readings_of(path: Path) -> list[Sheet]:
    """Parse the file with every separator and every possible row of headings, likeliest first."""
    if path.stat().st_size > MAX_GRADEBOOK_MB * 10**6:
        raise ValueError(f"it is over {MAX_GRADEBOOK_MB} MB")
    try:
        text = path.read_bytes().decode()
    except UnicodeError:
        raise ValueError('it is not a CSV file in UTF-8: save it as "CSV UTF-8"') from None
    start = BYTE_ORDER_MARK * text.startswith(BYTE_ORDER_MARK)
    readings: list[Sheet] = []
    for separator in SEPARATORS:
        rows = cells.split(text.removeprefix(start), separator)
        top = [n for n, row in enumerate(rows[: MAX_ROWS_ABOVE + 2]) if any(row.values)]
        readings += (Sheet(start, separator, rows, place) for place in top)
    return sorted(readings, key=_likelihood, reverse=True)


def _likelihood(sheet: Sheet) -> tuple[int, bool, int]:
    # A title such as "Name:,Python 1" has a colon, and a heading seldom has.
    has_colon = sheet.headings[0].endswith(":")
    return len(sheet.columns(PERSON_HEADINGS)), not has_colon, len(sheet.headings)
