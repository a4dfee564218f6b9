"""Google Classroom's files have a student's name before or after a dash, or have none."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps_widgets import tournament
from rps_widgets.course.systems.student_names import NameFinder
from tests.grading.files import ROCK, notes, points, zipped
from tests.grading.test_downloads import WITH_HELPER
from tests.grading.test_gradebook import open_book, with_mark
from tests.runner.files import PAPER, write

EXPORT = (
    "Last Name,First Name,Email Address,Quiz,Bot homework\n"
    "Date,,,01-Jan-2027,02-Jan-2027\nPoints,,,100,2.5\n"
    "Quill,Ada,ada@x.example,7,@\nMarsh,Ben,ben@x.example,,\nDate,Cy,cy@x.example,,@\n"
)
BOOK = with_mark(EXPORT, "")
CLASS = {
    "Week 3/Ada Quill - bot.py": WITH_HELPER,
    "Week 3/tools - Ada Quill.py": "MOVE = 'paper'",
    "Week 3/Ben Marsh - tools.py": "MOVE = 'rock'",
    "Week 3/Ben Marsh - bot(1).py": WITH_HELPER,
    "Week 3/Bot Homework - Cy Date.zip": zipped({"bot.py": PAPER}),
}


def by_name(marks):
    return {row.name: row.points for row in marks.rows}


@pytest.mark.parametrize("book", [BOOK, None])
def test_a_name_stands_before_or_after_the_dash(graded, book):
    marks = graded(CLASS, gradebook=book)
    assert by_name(marks) == {"Ada Quill": 2.5, "Ben Marsh": 0, "Cy Date": 2.5}
    assert "Read as Google Classroom's download" in repr(marks)


def test_the_export_keeps_its_rows_of_dates_and_points(graded, tmp_path):
    marks = graded({name: CLASS[name] for name in CLASS if "Ben" not in name}, gradebook=BOOK)
    marks.save(tmp_path / "out")
    assert (tmp_path / "out/gradebook.csv").read_bytes() == with_mark(EXPORT, "2.5")


@pytest.mark.parametrize(("row", "maximum"), [("Points,,,100,20", 20), ("Punkte,,,1,", None)])
def test_the_row_of_points_gives_the_maximum(tmp_path, row, maximum):
    book = open_book(tmp_path, EXPORT.replace("Points,,,100,2.5", row))
    assert (book.max_points, len(book.students)) == (maximum, 3)


def test_the_gradebook_tells_a_name_from_a_title(graded):
    files = {"Sly Fox - ada quill.py": PAPER, "Sly Fox - Marsh, Ben.py": ROCK}
    marks = graded(files | {"Cy Date - report.pdf": "%PDF"}, gradebook=BOOK)
    assert by_name(marks) == {"Ada Quill": 2.5, "Ben Marsh": 0, "Cy Date": None}
    assert "Nothing" not in repr(marks)


def test_without_a_gradebook_two_bots_are_not_put_together(graded):
    marks = graded({"Team Red - ada.py": PAPER, "Team Red - ben.py": ROCK})
    assert points(marks) == {"Team Red - ada": 2.5, "Team Red - ben": 0}


def test_of_two_versions_none_is_entered(graded):
    marks = graded({"Ada Quill - bot.py": PAPER, "Ada Quill - bot(1).py": ROCK}, gradebook=BOOK)
    assert points(marks)["ada@x.example"] is None
    assert "all seem to be from Ada Quill" in notes(marks)["Ada Quill - bot"]


@pytest.mark.parametrize("second", ["bot(1)", "rps"])
@pytest.mark.parametrize("book", [BOOK, None])
def test_files_without_a_name_stay_apart_and_are_nobodys(graded, book, second):
    marks = graded({"Week 3/bot.py": PAPER, f"Week 3/{second}.py": ROCK}, gradebook=book)
    marked = {id: mark for id, mark in points(marks).items() if mark is not None}
    assert marked == {"bot": 2.5, second: 0}
    assert all(notes(marks)[id].count("has no student's name") == 1 for id in marked)
    assert "Nothing was handed in." not in notes(marks).values()


def test_a_helper_without_a_name_is_shared_only_if_there_is_one(graded):
    files = {"Ada Quill - bot.py": WITH_HELPER, "Ben Marsh - bot.py": WITH_HELPER}
    files |= {"Ben Marsh - report.pdf": "%PDF", "tools.py": "MOVE = 'paper'"}
    assert by_name(graded(files)) == {"Ada Quill": 2.5, "Ben Marsh": 2.5}
    marks = graded(files | {"tools(1).py": "MOVE = 'rock'"})
    assert (by_name(marks)["Ada Quill"], by_name(marks)["Ben Marsh"]) == (None, None)
    assert "uses tools.py, and several files of that name" in notes(marks)["Ben Marsh"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (CLASS, {"Ada Quill", "Ben Marsh", "Cy Date"}),
        ({"Week 3/bot.py": PAPER, "Week 3/bot(1).py": ROCK}, {"bot", "bot(1)"}),
    ],
)
def test_a_tournament_reads_the_folder_too(tmp_path, files, expected):
    results = tournament(write(tmp_path / "class", files), throws=10, repeats=1)
    assert ({row.name for row in results.standings}, results.errors) == (expected, {})


@given(
    st.from_regex(r"[A-ZÉ][a-zë'-]{1,6} [A-Z][a-z]{1,6}\.?", fullmatch=True),
    st.from_regex(r"[a-z_]{1,8}( - v\d)?", fullmatch=True),
    st.sampled_from(["{0} - {1}", "{1} - {0}", "{0} - {1} (2)", "{1} - {0}(1)"]),
    st.sampled_from([".py", ".ipynb", ".py.txt", ".tar.gz"]),
)
def test_a_name_is_read_back(student, stem, form, ending):
    named = NameFinder([student], "").named(form.format(student, stem) + ending)
    assert named == (student, stem + ending)
