"""Writes the CSV files that people open in a spreadsheet."""

import csv
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    file = io.StringIO()
    csv.writer(file).writerows(map(_cell, row) for row in rows)
    return file.getvalue()


def as_csv(records: Sequence[Mapping[str, object]]) -> str:
    """Return the records under the keys of the first."""
    return csv_text([records[0], *(record.values() for record in records)])


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula.

    >>> spreadsheet_text("=1+1"), spreadsheet_text("ada")
    ("'=1+1", 'ada')
    """
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def timestamp(seconds: float) -> str:
    """Write a time for a CSV file.

    >>> timestamp(86400.25)
    '1970-01-02T00:00:00.250+00:00'
    """
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:z.2f}"
    return spreadsheet_text(value) if isinstance(value, str) else value
