"""The sheets of an .xlsx file. Import this only for such a file, since openpyxl is slow to load."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell import MergedCell
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange

from rps_widgets.common.tables.table import Changes, DataTable, Row

MAX_UNPACKED_MB, MAX_CELLS = 50, 2_000_000
# openpyxl makes an object for every cell of these ranges, though the file names only two corners.
RANGE = re.compile(rb'[<:](?:mergeCell|hyperlink) [^<>]*?\bref="([A-Z]+\d+:[A-Z]+\d+)"')


class HugeWorkbookError(ValueError):
    def __init__(self) -> None:
        super().__init__(
            f"it holds over {MAX_CELLS:,} cells or {MAX_UNPACKED_MB} MB: save its sheet as CSV"
        )


class WorkbookTable(DataTable):
    suffix = ".xlsx"

    def __init__(self, file: bytes, title: str, rows: list[Row]) -> None:
        self._file, self.title, self.rows = file, title, rows

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def check(self, heading_row: int) -> None:
        """In a workbook every cell has its address, so none can slip."""

    def changed(self, changes: Changes) -> bytes:
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(BytesIO(self._file), rich_text=True)
        for (row, column), value in changes.items():
            cell = book[self.title].cell(row + 1, column + 1)
            if value == "" and cell.value is None:
                continue
            if isinstance(cell, MergedCell):
                raise ValueError(f"the cell {cell.coordinate} is merged with another: unmerge it")
            cell.value = value
            if isinstance(value, str):
                cell.data_type = "s"  # text stays text, even if it looks like a formula
        book.save(file := BytesIO())
        return file.getvalue()


def worksheets(file: bytes) -> list[DataTable]:
    """Return the visible sheets, first the one that was open when the file was saved."""
    try:
        _check_size(file)
        # openpyxl warns of each feature that it does not know, and none of them holds a value.
        with warnings.catch_warnings(action="ignore"):
            return _visible_sheets(file)
    except HugeWorkbookError:
        raise
    except Exception as error:  # a damaged file raises many kinds, from several libraries
        raise ValueError(
            "it is damaged or is not an .xlsx file: save it as .xlsx or CSV"
        ) from error


def _check_size(file: bytes) -> None:
    with ZipFile(BytesIO(file)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_MB * 10**6:
            raise HugeWorkbookError
        parts = (archive.open(entry).read(entry.file_size) for entry in archive.infolist())
        sizes = (CellRange(span.decode()).size for part in parts for span in RANGE.findall(part))
        if sum(size["rows"] * size["columns"] for size in sizes) > MAX_CELLS:
            raise HugeWorkbookError


def _visible_sheets(file: bytes) -> list[DataTable]:
    # openpyxl gives either the formulas or the results that Excel has stored for them.
    with (
        closing(load_workbook(BytesIO(file), read_only=True, data_only=True)) as results,
        closing(load_workbook(BytesIO(file), read_only=True)) as formulas,
    ):
        tables: list[DataTable] = []
        cells_left = MAX_CELLS
        for sheet in sorted(results.worksheets, key=lambda sheet: sheet is not results.active):
            if sheet.sheet_state == "visible":
                rows, cells = _rows(sheet, formulas[sheet.title], cells_left)
                tables.append(WorkbookTable(file, sheet.title, rows))
                cells_left -= cells
        return tables


def _rows(results: Any, formulas: Any, max_cells: int) -> tuple[list[Row], int]:
    """Return the rows, all equally wide, and how many cells were read or added for them."""
    for sheet in (results, formulas):
        sheet.reset_dimensions()  # some programs state a wrong size, which would cut rows off
    filled: dict[int, list[str]] = {}
    read = 0
    formula_rows = enumerate(formulas.values)
    for index, cells in enumerate(results.rows):
        if (read := read + max(1, len(cells))) > max_cells:
            raise HugeWorkbookError
        row_formulas = [None] * len(cells)
        # Reading the formulas doubles the time, so it goes only as far as they are needed.
        if any(map(_lacks_result, cells)):
            row_formulas = next(row for number, row in formula_rows if number == index)
        texts = list(map(_text, cells, row_formulas))
        while texts and not texts[-1]:
            texts.pop()
        if texts:
            filled[index] = texts
    height, width = max(filled, default=-1) + 1, max(map(len, filled.values()), default=0)
    if height * width > max_cells:
        raise HugeWorkbookError
    rows = [Row([*filled.get(index, ()), *[""] * width][:width]) for index in range(height)]
    return rows, max(read, height * width)


def _lacks_result(cell: Any) -> bool:
    return cell is not EMPTY_CELL and cell.value is None and cell.data_type == "n"


def _text(cell: Any, formula: object) -> str:
    if cell.value is None:
        # A formula that no spreadsheet has computed yet must not pass for an empty cell.
        return formula if isinstance(formula, str) and _lacks_result(cell) else ""
    return f"{cell.value:.15g}" if isinstance(cell.value, float) else unescape(str(cell.value))
