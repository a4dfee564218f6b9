"""The name in a download from the workshop tells whose it is, and changes nothing else."""

import ast
import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rps_widgets import tournament
from rps_widgets.course.signature import file_name, name_in, signed, unsigned
from rps_widgets.course.starter import default_starter
from rps_widgets.hands import THREE
from tests.grading.files import ROCK, feedback, notes, points
from tests.runner.files import PAPER, write

BOOK = "ID,Name\n101,Ada Quill\n102,Ben Marsh\n"


@settings(derandomize=True, max_examples=200)
@given(
    st.text(max_size=20) | st.sampled_from(["coding: utf-7", 'a"\nimport os', "Łucja\\"]),
    st.sampled_from(["", "x = 1", PAPER, f"# coding: ascii\n{PAPER}", f"{PAPER}\n\n"]),
)
def test_no_name_changes_what_python_reads(name, code):
    download = signed(code, name)
    tree, original = ast.parse(download.encode()), ast.parse(code)
    assert ast.dump(tree, include_attributes=True) == ast.dump(original, include_attributes=True)
    assert unsigned(download).removesuffix("\n") == code.removesuffix("\n")
    assert signed(signed(code, "Ben"), name) == download


@pytest.mark.parametrize("name", ['Zoë "Z" O\\Neil', "राम", "coding=utf-7"])
def test_the_name_is_read_back_after_an_edit_on_windows(tmp_path, name):
    edited = (signed(PAPER, name) + "x = 1\n").replace("\n", "\r\n").encode("utf-8-sig")
    (tmp_path / "bot.py").write_bytes(edited)
    assert name_in(tmp_path / "bot.py") == name


def test_a_renamed_download_is_still_its_pupils(graded, tmp_path):
    files = {
        "bot(7).py": signed(PAPER, "Ada Quill"),
        "bot.py": signed("def play(:", "Ben Marsh"),
        file_name("=../Cy"): signed(ROCK, "=../Cy"),
        "bot(2).py": signed(default_starter(THREE), "Di"),
    }
    marks = graded(files)
    assert points(marks) == {"Ada Quill": 2.5, "Ben Marsh": 0, "=../Cy": 0, "Di": None}
    assert notes(marks)["Ada Quill"] == notes(marks)["=../Cy"] == ""
    assert {"Ada-Quill.html", "Cy.html"} < feedback(marks, tmp_path / "out").keys()
    with (tmp_path / "out/marks.csv").open(encoding="utf-8-sig") as file:
        assert "'=../Cy" in {row["name"] for row in csv.DictReader(file)}


def test_the_gradebook_finds_the_name_however_it_was_typed(graded):
    files = {"bot(7).py": signed(PAPER, "ada quill"), "sly_fox.py": signed(ROCK, "Marsh Ben")}
    rows = graded(files, gradebook=BOOK).rows
    assert [(row.name, row.points, row.note) for row in rows] == [
        ("Ada Quill", 2.5, ""),
        ("Ben Marsh", 0, ""),
    ]


@pytest.mark.parametrize(
    ("adas", "bens"),
    [
        ("quillada_101_1_bot.py", "marshben_102_2_bot.py"),
        ("Ada-Q-bot - Ada Quill.py", "Ada-Q-bot - Ben Marsh.py"),
        ("Ada Quill.py", "Ben Marsh.py"),
    ],
)
def test_a_systems_own_name_comes_first_and_a_disagreement_is_noted(graded, adas, bens):
    files = {adas: signed(ROCK, "Ada Q."), bens: signed(PAPER, "Ada Q.")}
    ada, ben = graded(files, gradebook=BOOK).rows
    assert (ada.points, ada.note, ben.name, ben.points) == (0, "", "Ben Marsh", 2.5)
    assert "The name inside the file is 'Ada Q.'" in ben.note


def test_two_files_of_one_name_stay_apart_and_are_noted(graded):
    marks = graded({"bot.py": signed(ROCK, "Ada"), "bot(1).py": signed(PAPER, "ada")})
    assert points(marks) == {"bot": 0, "bot(1)": 2.5}
    assert all("Another hand-in has the same name" in note for note in notes(marks).values())


def test_a_tournament_names_downloads_after_their_pupils(tmp_path):
    folder = write(tmp_path, {file_name(name): signed(PAPER, name) for name in ("Ada Q", "Ben")})
    table = csv.reader(tournament(folder, throws=5, repeats=1).to_csv().splitlines())
    assert {"Ada Q", "Ben"} <= {cell for row in table for cell in row}
