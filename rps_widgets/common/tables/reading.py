"""Opens a gradebook, a marks.csv or a room's file, in whichever form a spreadsheet saved it."""

from collections.abc import Callable
from pathlib import Path

from rps_widgets.common.tables.csv_table import csv_tables
from rps_widgets.common.tables.table import DataTable, Row

ZIP_START = b"PK\x03\x04"  # endings mislead: Blackboard's .xls is text


def read_tables(
    path: Path, max_megabytes: int, is_headings: Callable[[Row], bool]
) -> list[DataTable]:
    """Return the ways to read a file: a CSV file with each separator, or a workbook's sheet.

    That is the sheet that was left open or, if that has no headings, the one that has.
    """
    if path.stat().st_size > max_megabytes * 10**6:
        raise ValueError(f"it is over {max_megabytes} MB")
    if not (data := path.read_bytes()).startswith(ZIP_START):
        return csv_tables(data)
    from rps_widgets.common.tables.workbook import worksheets

    sheets = worksheets(data)
    fitting = [sheet for sheet in sheets if any(map(is_headings, sheet.top.values()))]
    if len(fitting) > 1 and fitting[0] is not sheets[0]:
        titles = ", ".join(repr(sheet.title) for sheet in fitting)
        raise ValueError(f"several sheets could be meant ({titles}): open the right one and save")
    return fitting[:1] or sheets
