"""Reads the rows of a room's CSV file, in whichever form a spreadsheet has saved it."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from rps_widgets.common.tables import table
from rps_widgets.common.tables.csv_table import csv_tables
from rps_widgets.common.tables.reading import read_tables

if TYPE_CHECKING:
    from pandas import DataFrame

NEEDED = ("round", "player", "hand", "opponent_hand")
OPTIONAL = (
    *("room", "game", "player_id", "group", "time"),
    *("result", "points", "missed", "opponent_missed", "removed"),
)
COLUMNS = (*NEEDED, *OPTIONAL)
MAX_FILE_MB = 100
NAME_THE_ROOMS = "give each room its name in a column 'room'"

Source: TypeAlias = "str | os.PathLike[str] | DataFrame"
Row = dict[str, str]


def read_rows(source: Source) -> Iterator[tuple[int, Row]]:
    """Yield each row that is not empty, with its number in a spreadsheet. It has all `COLUMNS`."""
    tables = _tables(source)
    candidates = [(sheet, place, row) for sheet in tables for place, row in sheet.top.items()]
    if not candidates:
        return
    chosen, start, first = min(candidates, key=lambda candidate: len(_missing(candidate[2])))
    if missing := _missing(first):
        raise ValueError(f"the CSV has no column {missing[0]!r}: it needs {', '.join(NEEDED)}")
    headings, is_joined = _checked_headings(first), False
    chosen.check(start)
    empty = dict.fromkeys(COLUMNS, "")
    for line, row in islice(enumerate(chosen, start=1), start + 1, None):
        if _repeats_headings(row, first):
            headings, is_joined = _checked_headings(row), True
        elif any(row.values):
            cells = empty | dict(zip(headings, row.values, strict=False))
            if is_joined and not cells["room"]:
                raise ValueError(f"row {line} of the CSV comes from another file: {NAME_THE_ROOMS}")
            yield line, cells


def unquoted(cell: str) -> str:
    """Undo the apostrophe that keeps a spreadsheet from running a text."""
    return cell[cell.startswith(("'=", "'+", "'-", "'@")) :]


def _tables(source: Source) -> list[table.DataTable]:
    if isinstance(source, str) and "\n" in source:
        return csv_tables(source)
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "columns"):
            raise TypeError(f"analyse takes a file, its text or a DataFrame, not {source!r:.60}")
        return csv_tables(source.to_csv(index=any(source.index.names)))
    path = Path(source).expanduser()
    try:
        return read_tables(path, MAX_FILE_MB, lambda row: not _missing(row))
    except ValueError as error:
        raise ValueError(f"{path.name!r} cannot be used: {error}") from None


def _repeats_headings(row: table.Row, first: table.Row) -> bool:
    """Files that were joined repeat their headings, and a later version's may have more."""
    is_likely = row.values[1:] == first.values[1:] or "opponent_hand" in row.values
    return is_likely and not _missing(row)


def _checked_headings(row: table.Row) -> list[str]:
    headings = _headings(row)
    if twice := [column for column in COLUMNS if headings.count(column) > 1]:
        raise ValueError(f"the CSV has two columns called {twice[0]!r}")
    return headings


def _headings(row: table.Row) -> list[str]:
    # A file that was joined to another brings its byte-order mark along.
    return ["_".join(heading.strip('\ufeff"').lower().split()) for heading in row.values]


def _missing(row: table.Row) -> list[str]:
    headings = _headings(row)
    return [column for column in NEEDED if column not in headings]
