import csv
import io
import re

import openpyxl


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_xlsx(text):
    """Return a CSV file's text as Excel saves it: what looks like a number becomes one."""
    rows = [
        [float(cell) if re.fullmatch(r"\d+(\.\d+)?", cell) else cell or None for cell in row]
        for row in csv.reader(io.StringIO(text))
    ]
    return saved(book_of(Sheet1=rows))


# Each of these saves the text of a CSV file in another way.
FORMS = {
    "xlsx": as_xlsx,
    "xlsx with a title": lambda text: as_xlsx(f"Class 5b\n\n{text}"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "sep line": lambda text: f"sep=,\r\n{text}".encode(),
    "title": lambda text: f"Class 5b; spring; 2027\r\n\r\n{text}".encode(),
}
