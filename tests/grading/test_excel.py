"""A gradebook and a marks.csv give the same marks, however Excel saved them."""

import openpyxl
import pytest

from rps_widgets.course.systems.recognition import read_gradebook
from rps_widgets.grading.edits import read_edits
from tests.common.workbooks import FORMS
from tests.runner.files import PAPER

BOOKS = [
    "Student,ID,SIS Login ID,Section,Bots (77)\n Points Possible,,,,2.50\nZoë,101,z,A,{}\n",
    "ID,Vollständiger Name,Status,Bewertung,Bestwertung\nTeilnehmer/in101,Zoë,Abgegeben,{},2.50\n",
    "Name,ID,Points,Maximum Grade\nZoë,101,{},2.5\n",
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("text", BOOKS, ids=["canvas", "moodle", "plain"])
def test_a_gradebook_is_read_and_filled_in_in_any_form(tmp_path, text, form):
    (file := tmp_path / "book").write_bytes(FORMS[form](text.format("")))
    book = read_gradebook(file, "Bots", None, "")
    [student] = book.students
    assert (student.id, student.name, book.max_points) == ("101", "Zoë", 2.5)
    file.write_bytes(book.filled_in({student: 1.5}))
    assert read_gradebook(file, "Bots", None, "").entry(student) == "1.5"
    assert "xlsx" in form or file.read_bytes() == FORMS[form](text.format("1.5"))


@pytest.mark.parametrize("form", FORMS)
def test_the_teachers_changes_are_read_in_any_form(tmp_path, form):
    text = "id,name,points,rubric_points,comment,version\n1,Al,2,2,,v1\n2,Zoë,1.5,2,Très bien,v2\n"
    (tmp_path / "marks").write_bytes(FORMS[form](text))
    [row] = read_edits(tmp_path / "marks")
    assert (row.id, row.name, row.edit) == ("2", "Zoë", (1.5, "Très bien"))


def test_a_workbook_comes_back_as_one_and_replaces_the_last_runs_gradebook(graded, tmp_path):
    out, text = tmp_path / "out", "Name,ID\nAda,1\nBo,2\n"
    graded({"ada.py": PAPER}, gradebook=text.encode()).save(out)
    graded({"ada.py": PAPER}, gradebook=FORMS["xlsx"](text)).save(out)
    assert [file.name for file in out.glob("gradebook*")] == ["gradebook.xlsx"]
    rows = list(openpyxl.load_workbook(out / "gradebook.xlsx").active.values)
    assert rows[1:] == [("Ada", 1, 2.5), ("Bo", 2, None)]
