"""What a CSV file and a sheet of a workbook have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice

MAX_ROWS_ABOVE = 30  # a title, a date and the like may stand above the headings

Changes = Mapping[tuple[int, int], str | float]  # new values by row and column, counted from 0


class Row:
    """The text of each cell, without the spaces around it."""

    def __init__(self, cells: Iterable[str]) -> None:
        self.values = [cell.strip() for cell in cells]

    def __getitem__(self, column: int) -> str:
        """Return a cell's text. A short row has empty cells at its end."""
        return self.values[column] if column < len(self.values) else ""


class DataTable(ABC):
    suffix: str  # of the file that `changed` returns
    title = ""  # only the sheets of a workbook have one

    @abstractmethod
    def __iter__(self) -> Iterator[Row]: ...

    @abstractmethod
    def changed(self, changes: Changes) -> bytes:
        """Return the file with new values in these cells, and otherwise as it came."""

    @abstractmethod
    def check(self, heading_row: int) -> None:
        """Raise a ValueError if cells have slipped out of their rows or columns."""

    @cached_property
    def rows(self) -> list[Row]:
        return list(self)

    @cached_property
    def top(self) -> dict[int, Row]:
        """The rows that could hold the headings, by their indexes."""
        rows = enumerate(islice(self, MAX_ROWS_ABOVE + 1))
        return {index: row for index, row in rows if any(row.values)}
