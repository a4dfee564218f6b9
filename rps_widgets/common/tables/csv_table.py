"""A CSV file, which keeps its encoding, separator, quotes and line ends when cells change."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice, tee
from typing import NamedTuple

from rps_widgets.common.tables.table import Changes, DataTable, Row
from rps_widgets.common.text import number

SEPARATORS = ",;\t"
# Excel shows neither the byte-order mark nor a first line such as "sep=;".
PREAMBLE = re.compile(r'\ufeff?(?:"?sep=(?P<separator>[^"\r\n ])"?[,;\t ]*(?:\r\n|\r|\n))?', re.I)
DECIMAL = re.compile(r"-?\d+([.,])(?!\d{3}$)\d+")  # three digits may be thousands
# The bytes that tell encodings apart: all of a file in UTF-16, or else the first and the non-ASCII.
TELLING_BYTES = re.compile(rb"\A(?:\xff\xfe|\xfe\xff).*|\A[\x01-\x7f]|[\x80-\xff]+", re.DOTALL)


def encoding_of(data: bytes) -> str:
    """Return the encoding that reads these bytes and writes them again, byte-order mark and all."""
    from charset_normalizer import from_bytes  # it is slow to load, and `check` does not need it

    # A list of names is too short to judge by its letters. With so small a sample, the first of
    # these encodings that fits is taken.
    match = from_bytes(
        b" ".join(dict.fromkeys(found[0] for found in TELLING_BYTES.finditer(data))),
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        preemptive_behaviour=False,
    ).best()
    if match and match.encoding == "utf_16" and "\0" not in str(match):
        return "utf_16_be" if data.startswith(codecs.BOM_UTF16_BE) else "utf_16_le"
    if match is None or b"\0" in data:
        raise ValueError(
            "it has a password, or an unknown format or encoding. "
            'Remove any password, and save it as .xlsx or as "CSV UTF-8"'
        )
    return match.encoding


def csv_tables(source: str | bytes) -> list[DataTable]:
    """Return a text or a file's bytes as a table for each separator that it may have."""
    data = source.encode() if isinstance(source, str) else source
    encoding = "utf_8" if isinstance(source, str) else encoding_of(data)
    found = PREAMBLE.match(_opened(data, encoding).readline())
    assert found  # all of its parts are optional
    csv.field_size_limit(max(csv.field_size_limit(), len(data)))  # a cell may hold an essay
    separators = dict.fromkeys((found["separator"] or "") + SEPARATORS)
    return [CsvTable(found[0], data, separator, encoding) for separator in separators]


def _opened(data: bytes, encoding: str) -> io.TextIOWrapper:
    """Decode bit by bit, since a file's whole text can take four times the memory of its bytes."""
    return io.TextIOWrapper(io.BytesIO(data), encoding, newline="")


class CsvRecord(NamedTuple):
    cells: list[str]
    lines: list[str]  # several, if a cell has a line break in it


class CsvTable(DataTable):
    suffix = ".csv"

    def __init__(self, preamble: str, data: bytes, separator: str, encoding: str) -> None:
        self._preamble, self._data = preamble, data
        self._separator, self._encoding = separator, encoding

    def __iter__(self) -> Iterator[Row]:
        return (Row(record.cells) for record in self._records())

    def check(self, heading_row: int) -> None:
        headings = self.top[heading_row].values
        width = len(headings)
        for index, (cells, lines) in enumerate(self._records()):
            if len(lines) > 1 and not self._has_paired_quotes(lines):
                raise ValueError(f'row {index + 1} has a " that opens a cell and does not close it')
            # A file that was joined to this one may have the same headings and then some more.
            if len(cells) > width > 1 and cells[1 : len(headings)] == list(headings[1:]):
                width = len(cells)
            if index > heading_row and "".join(cells[width:]).strip():
                raise ValueError(
                    f"row {index + 1} has more cells than there are headings. "
                    f"Put quotes around any cell with {self._separator!r} in it"
                )

    def changed(self, changes: Changes) -> bytes:
        mark, by_row = self._decimal_mark(), dict[int, dict[int, str]]()
        for (index, column), value in changes.items():
            text = value if isinstance(value, str) else number(value).replace(".", mark)
            by_row.setdefault(index, {})[column] = text
        records = enumerate(self._records())
        rows = (self._written(record, by_row.get(index, {})) for index, record in records)
        # Only the heading of a new column can have a letter that Windows-1252 lacks.
        return (self._preamble + "".join(rows)).encode(self._encoding, errors="replace")

    def _records(self) -> Iterator[CsvRecord]:
        file = _opened(self._data, self._encoding)
        file.read(len(self._preamble))
        lines, copies = tee(chain(file, [""]))  # a quote that is left open takes in this last line
        reader = csv.reader(lines, delimiter=self._separator, skipinitialspace=True)
        start = 0
        for cells in reader:
            yield CsvRecord(cells, list(islice(copies, reader.line_num - start)))
            start = reader.line_num

    def _has_paired_quotes(self, lines: list[str]) -> bool:
        try:
            list(csv.reader(lines, delimiter=self._separator, skipinitialspace=True, strict=True))
        except csv.Error:
            return False
        return True

    def _written(self, record: CsvRecord, changes: dict[int, str]) -> str:
        """Return a row with some cells changed. `csv.writer` would change the others' quotes."""
        separator, whole = self._separator, "".join(record.lines)
        line = whole.rstrip("\r\n")
        # As it is written, a cell has just as many separators in it as its value has.
        pieces = iter(line.split(separator))
        cells = [separator.join(islice(pieces, cell.count(separator) + 1)) for cell in record.cells]
        for column, text in changes.items():
            cells += [""] * (column + 1 - len(cells))
            needs_quotes = cells[column].startswith('"') or {separator, *'"\r\n'} & {*text}
            cells[column] = '"{}"'.format(text.replace('"', '""')) if needs_quotes else text
        return separator.join(cells) + whole[len(line) :]

    def _decimal_mark(self) -> str:
        values = (value for row in self.rows for value in row.values)
        marks = [found[1] for value in values if (found := DECIMAL.fullmatch(value))]
        # A spreadsheet separates by semicolons where it writes decimal commas.
        return max(",.", key=marks.count) if marks else "," if self._separator == ";" else "."
