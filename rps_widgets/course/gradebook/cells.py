"""Splits a CSV file without loss. The `csv` module would change its quotes and line ends."""

import re
from dataclasses import dataclass


@dataclass
class Row:
    written: list[str]  # with their quotes and spaces
    line_end: str

    def __getitem__(self, column: int) -> str:
        """Return a cell's value. A short row has empty cells at its end."""
        cell = self.written[column].strip() if column < len(self.written) else ""
        is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
        return cell[1:-1].replace('""', '"').strip() if is_quoted else cell

    @property
    def values(self) -> list[str]:
        return [self[column] for column in range(len(self.written))]

    def put(self, column: int, value: str, separator: str) -> None:
        self.written += [""] * (column + 1 - len(self.written))
        was_quoted = self.written[column].startswith('"')
        needs_quotes = was_quoted or separator in value or '"' in value
        self.written[column] = '"{}"'.format(value.replace('"', '""')) if needs_quotes else value


def split(text: str, separator: str) -> list[Row]:
    """Return the rows, which `joined` turns back into exactly the same text.

    >>> [row.values for row in split('a;"b;""c"" d"\\r\\n1,5;', ";")]
    [['a', 'b;"c" d'], ['1,5', '']]
    """
    cell = re.compile(rf'( *"(?:[^"]|"")*+" *|[^{separator}\r\n]*)({separator}|\r\n|\r|\n|\Z)')
    rows, cells = [], []
    for found in cell.finditer(text):
        cells.append(found[1])
        if found[2] != separator:
            rows.append(Row(cells, found[2]))
            cells = []
        if not found[2]:
            break
    return rows


def joined(rows: list[Row], separator: str) -> str:
    return "".join(separator.join(row.written) + row.line_end for row in rows)
