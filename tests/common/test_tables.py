"""A table reads the same however a spreadsheet saved it, and goes back in that form."""

import csv
import io
import subprocess
import sys
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font

from rps_widgets.common.tables import workbook
from rps_widgets.common.tables.csv_table import csv_tables, encoding_of
from rps_widgets.common.tables.reading import read_tables
from tests.common.workbooks import book_of, saved

ENCODINGS = [
    ("", "utf-8"),
    ("\ufeff", "utf-8"),
    ("\ufeff", "utf-16-le"),
    ("\ufeff", "utf-16-be"),
    ("", "cp1252"),
]
NAMES = ["Zoë", "José Müller", "Søren", "Ñuñez", "O’Neil", "Šimon", "Þór", "ÉÉ", "€ 5", "Li"]


def decoded(data):
    encoding = encoding_of(data)
    return data.decode(encoding), encoding


@pytest.fixture
def table_of(tmp_path):
    def read(content):
        (tmp_path / "file").write_bytes(content)
        return read_tables(tmp_path / "file", 1, lambda row: "Name" in row.values)[0]

    return read


def values(table):
    return [row.values for row in table if any(row.values)]


def rewritten(file, old, new):
    """Return a workbook with a change in its XML, such as openpyxl would not write."""
    with zipfile.ZipFile(io.BytesIO(file)) as source:
        parts = {name: source.read(name) for name in source.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(copy := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target:
        for name, part in parts.items():
            target.writestr(name, part.replace(old, new))
    return copy.getvalue()


@given(st.lists(st.sampled_from(NAMES), min_size=1, max_size=4), st.sampled_from(ENCODINGS))
def test_a_few_western_names_are_decoded_right_and_encoded_back(names, form):
    text = form[0] + "Name;Points\r\n" + "".join(f"{name};\r\n" for name in names)
    found, encoding = decoded(text.encode(form[1]))
    assert (found, found.encode(encoding)) == (text, text.encode(form[1]))


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf_8_is_never_taken_for_anything_else(text):
    assert decoded(text.encode()) == (text, "utf_8")


def test_one_accent_at_the_end_of_a_long_file_decides():
    text = "Name\n" + "Li\n" * 10_000 + "Zoë\n"
    assert decoded(text.encode("cp1252"))[0] == decoded(text.encode())[0] == text


@pytest.mark.parametrize(("start", "encoding"), ENCODINGS)
@pytest.mark.parametrize("line_end", ["\r\n", "\n", "\r"])
def test_a_csv_file_goes_back_in_its_form(table_of, start, encoding, line_end):
    text = start + 'sep=|\nClass 5\n"Name"|Quiz|Points\n "Zoë|Z" |1,5|{}\nLi'
    text = text.replace("\n", line_end)
    table = table_of(text.format("").encode(encoding))
    assert values(table) == [["Class 5"], ["Name", "Quiz", "Points"], ["Zoë|Z", "1,5", ""], ["Li"]]
    assert table.changed({(2, 2): 2.5}) == text.format("2,5").encode(encoding)


@given(st.text(',;"\r\n a'))
def test_any_text_goes_back_as_it_came(text):
    assert {table.changed({}) for table in csv_tables(text)} == {text.encode()}


CELLS = st.text(',;"\n aë').map(str.strip)


@given(st.lists(st.lists(CELLS, min_size=2, max_size=4), min_size=1, max_size=4), CELLS, st.data())
def test_cells_are_read_and_changed_as_the_csv_module_writes_them(rows, new, data):
    csv.writer(file := io.StringIO()).writerows(rows)
    table = csv_tables(file.getvalue())[0]
    assert [row.values for row in table][:-1] == rows
    row, column = data.draw(st.integers(0, len(rows) - 1)), data.draw(st.integers(0, 1))
    rows[row][column] = new
    assert list(csv.reader(io.StringIO(table.changed({(row, column): new}).decode()))) == rows


def test_a_cell_may_hold_an_essay(table_of):
    assert values(table_of(b"Name,Text\nLi," + b"a" * 200_000))[1] == ["Li", "a" * 200_000]


def test_a_workbook_keeps_its_other_sheets_formulas_and_formats(table_of):
    rows = [["Class 5"], ["Name", "ID", "Points", "Double"], ["Zoë", 101.0, None, "=C3*2"]]
    book = book_of(Notes=[["Bring dice"]], Marks=rows)
    book["Marks"].merge_cells("A1:D1")
    book["Marks"]["C3"].font, book["Marks"]["C3"].number_format = Font(bold=True), "0.00"
    book["Marks"].column_dimensions["A"].width = 33
    table = table_of(saved(book))
    assert values(table)[2] == ["Zoë", "101", "", "=C3*2"]
    copy = openpyxl.load_workbook(io.BytesIO(table.changed({(2, 2): 2.5, (1, 4): "=1+1"})))
    marks = copy["Marks"]
    assert [cell.value for cell in marks[3]] == ["Zoë", 101, 2.5, "=C3*2", None]
    assert (marks["C3"].font.bold, marks["C3"].number_format) == (True, "0.00")
    assert (marks.column_dimensions["A"].width, str(marks.merged_cells)) == (33, "A1:D1")
    assert (copy["Notes"]["A1"].value, marks["E2"].data_type) == ("Bring dice", "s")
    with pytest.raises(ValueError, match="B1 is merged"):
        table.changed({(0, 1): 1})


@pytest.mark.parametrize("result", ["Li", ""])
def test_a_formula_counts_as_the_result_that_excel_stored(table_of, result):
    file = saved(book_of(Marks=[["Name", "ID"], ["=Z1", 1]]))
    file = rewritten(file, b'<c r="A2"><f>Z1</f>', b'<c r="A2" t="str"><f>Z1</f>')
    file = rewritten(file, b"</f>", f"</f><v>{result}</v>".encode())
    assert values(table_of(file))[1] == [result, "1"]


def test_the_open_sheet_is_read_and_no_other_is_guessed(table_of):
    book = book_of(Notes=[["Bring dice"]], A=[["Name"], ["Al"]], B=[["Name"], ["Bo"]])
    with pytest.raises(ValueError, match=r"several sheets could be meant \('A', 'B'\)"):
        table_of(saved(book))
    book.active = 2
    assert table_of(saved(book)).title == "B"
    book.active, book["B"].sheet_state = 0, "hidden"
    assert table_of(saved(book)).title == "A"


def test_a_wrongly_stated_size_hides_no_row(table_of):
    file = saved(book_of(Marks=[["Name", "ID"], ["Li", 1]]))
    assert values(table_of(rewritten(file, b'"A1:B2"', b'"A1:A1"')))[1] == ["Li", "1"]


@pytest.mark.parametrize(
    "xml",
    [
        b"</sheetData>" + b" " * 2 * 10**6,
        b'<row r="999999999"><c r="A999999999"><v>1</v></c></row></sheetData>',
        b'<row r="900"><c r="ZZ900"><v>1</v></c></row></sheetData>',
        b'</sheetData><mergeCells><mergeCell ref="A2:XFD1048576"/></mergeCells>',
    ],
    ids=["bomb", "long", "wide", "merged"],
)
def test_a_huge_workbook_is_refused(table_of, monkeypatch, xml):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_MB", 1)
    monkeypatch.setattr(workbook, "MAX_CELLS", 10_000)
    with pytest.raises(ValueError, match="over 10,000 cells or 1 MB"):
        table_of(rewritten(saved(book_of(Marks=[["Name"]])), b"</sheetData>", xml))


def test_check_needs_neither_library():
    code = "import sys; from rps_widgets import check; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "rps_widgets.common.tables.reading" in modules
    assert {"openpyxl", "charset_normalizer"}.isdisjoint(modules)
