"""Finds the headings and the students' rows in a gradebook, and writes marks into a copy."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rps_widgets.common.tables.reading import read_tables
from rps_widgets.common.tables.table import DataTable, Row
from rps_widgets.common.text import folded, printable
from rps_widgets.course.choices import ChoiceError
from rps_widgets.course.gradebook.headings import PERSON_HEADINGS

MAX_GRADEBOOK_MB = 20


@dataclass
class Sheet:
    table: DataTable
    heading_row: int

    @property
    def rows(self) -> list[Row]:
        return self.table.rows

    @cached_property
    def headings(self) -> list[str]:
        return self.table.top[self.heading_row].values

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
        self.table.check(self.heading_row)

    def with_column(self, column: int, heading: str, points: dict[int, float]) -> bytes:
        """Return the file with `points` in their rows. A column beyond the last is added."""
        cells: dict[int, str | float] = {}
        if column == len(self.headings):
            cells = {**dict.fromkeys(self.body, ""), self.heading_row: heading}
        return self.table.changed({(row, column): value for row, value in (cells | points).items()})


def as_number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if re.fullmatch(r"-?\d+([.,]\d+)?", cell) else None


@contextmanager
def naming(file: str, row: int | None = None) -> Iterator[None]:
    """Add the file's name, and the row if there is one, to an error's message."""
    try:
        yield
    except ValueError as error:
        cause = f"in row {row}, {error}" if row else error
        named = error if isinstance(error, ChoiceError) else ValueError()
        named.args = (printable(f"{file} cannot be used: {cause}"),)
        raise named from None


def readings_of(path: Path) -> list[Sheet]:
    """Parse the file with every separator and every possible row of headings, likeliest first."""
    tables = read_tables(path, MAX_GRADEBOOK_MB, _names_people)
    readings = (Sheet(table, place) for table in tables for place in table.top)
    return sorted(readings, key=_likelihood, reverse=True)


def _names_people(row: Row) -> bool:
    return not PERSON_HEADINGS.isdisjoint(map(folded, row.values))


def _likelihood(sheet: Sheet) -> tuple[int, bool, int]:
    # A title such as "Name:,Python 1" has a colon, and a heading seldom has.
    has_colon = sheet.headings[0].endswith(":")
    return len(sheet.columns(PERSON_HEADINGS)), not has_colon, len(sheet.headings)
