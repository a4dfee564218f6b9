"""Each learning system is recognised by its own marks, and gets back what it can take."""

import pytest

from tests.grading.files import ROCK, feedback, notes, points, zipped
from tests.grading.test_gradebook import CANVAS, open_book, with_mark
from tests.runner.files import PAPER

WORKSHEET = "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed\n"
NBGRADER = (
    "assignment,duedate,student_id,last_name,first_name,raw_score,score,max_score\n"
    "ps1,,aquill,Quill,Ada,0.0,0.0,2.5\nps2,,aquill,Quill,Ada,0.0,0.0,2.5\n"
)


def test_nbgraders_export_is_no_worksheet_though_its_assignment_ends_in_a_digit(graded, tmp_path):
    files = {"submitted/aquill/ps1/bot.py": PAPER, "submitted/aquill/ps1/timestamp.txt": ""}
    marks = graded(files, gradebook=NBGRADER.encode())
    assert [row[:3] for row in marks.rows] == [("aquill", "Ada Quill", 2.5)]
    read_as = "Read as nbgrader's download and nbgrader's gradebook."
    assert repr(marks).splitlines()[0].endswith(read_as)
    marks.save(tmp_path / "out")
    assert (tmp_path / "out/gradebook.csv").read_text() == NBGRADER.replace("0.0,2.5", "2.5,2.5", 1)
    page = (tmp_path / "out/summary.html").read_text("utf-8")
    assert page.index("Read as nbgrader") < page.index("1 of 1 marked")


@pytest.mark.parametrize(
    "text",
    [
        "ID,Name,Grade,Max score\nstudent01,A,,10\nstudent02,B,,10\n",
        "ID,Name,Grade,Max,Sent\ns1,A,,10,2026-10-01 10:00\ns2,B,,10,2026-10-01 11:00\n",
        "Student,ID,Section,Grade\nA,1,S1,\nB,2,S1,\n",
    ],
)
def test_a_list_that_merely_resembles_a_systems_gradebook_is_plain(tmp_path, text):
    book = open_book(tmp_path, text)
    assert (book.system, book.heading, len(book.students)) == ("a plain folder", "Grade", 2)


def test_a_students_file_name_does_not_make_canvass_download_moodles(graded):
    marks = graded({"doejane_1_10_Jo_7_assignsubmission_file_bot.py": PAPER})
    assert points(marks) == {"1": 2.5}
    assert "Read as Canvas's download." in repr(marks)


def test_where_nothing_fits_the_warning_says_so(graded):
    marks = graded({"HW_1_2026_bot.py": PAPER, "ada.tar.gz": "?"}, gradebook=with_mark(CANVAS, ""))
    assert {"HW_1_2026_bot", "ada"} < points(marks).keys()
    assert "The download's layout is not recognised" in repr(marks)
    marks = graded({"doejane_1_10_bot.zip": zipped({"a.py": PAPER})}, gradebook=b"Name\nAl\n")
    assert "Its format is not recognised" in repr(marks)


def test_canvas_teammates_are_not_called_absent(graded):
    marks = graded({"teamred_1_10_bot.py": PAPER}, gradebook=with_mark(CANVAS, ""))
    assert points(marks) == {"1": 2.5, "2": None, "3": None}
    lists = ["Handed in under another name: 1", "Teammates may share a hand-in: 2"]
    assert repr(marks).splitlines()[1:] == lists
    assert notes(marks)["3"].startswith("They may share a teammate's hand-in")


@pytest.mark.parametrize("name", ["teamred", "reedcyandfenndi", "reedcy2"])
def test_one_group_among_single_students_is_enough_to_have_a_teammate(graded, name):
    book = "Student,ID,SIS Login ID,Bot homework (7)\nAl Fox,1,,\nCy Reed,2,,\nDi Fenn,3,,\n"
    marks = graded({"foxal_1_5_a.py": PAPER, f"{name}_2_6_a.py": PAPER}, gradebook=book.encode())
    assert notes(marks)["1"] == ""
    assert notes(marks)["3"].startswith("They may share a teammate's hand-in")


def test_moodles_groups_are_told_apart_by_every_character_that_a_folder_keeps(graded):
    groups = ["G 1.1", "G 11", "C#", "C++", "T 🦊", "T 🐍", "Zoë's_team", "1/2", "12"]
    book = "Identifier,Full name,Status,Group,Grade,Maximum grade\n" + "".join(
        f"Participant {id},Student {id},,{group},,2.5\n" for id, group in enumerate(groups, 1)
    )
    folders = ["G 11_21", "C++_22", "T 🐍_23", "Zoe\u0308s team_24", "12_25"]
    files = {f"{folder}_assignsubmission_file/a.py": PAPER for folder in folders}
    marks = graded(files, gradebook=book.encode())
    assert [id for id, mark in points(marks).items() if mark] == ["2", "4", "6", "7", "25"]
    assert notes(marks)["25"] == "It could be from 1/2 or 12."
    assert "4 of 9 marked" in repr(marks)
    assert "match no student, and are not counted above: 1." in repr(marks)


def test_a_moodle_scale_of_words_is_refused(tmp_path):
    text = 'ID,Name,Status,Bewertung,Skala,Geändert\nTeilnehmer/in1,Al,,Gut,"Schlecht\nGut",-\n'
    with pytest.raises(ValueError, match="on the scale Schlecht, Gut, and Moodle would drop"):
        open_book(tmp_path, text)


@pytest.mark.parametrize(
    ("limit", "mark", "why"),
    [
        ('"0\n1\n2",Yes', 2, ""),
        ('"0\n1\n2",Yes', 1.5, "Moodle's scale has no 1.5."),
        ("2.00,Yes", 2.5, "Moodle takes no mark above the maximum grade."),
    ],
)
def test_a_mark_that_moodle_would_drop_is_told(tmp_path, limit, mark, why):
    book = open_book(tmp_path, f"{WORKSHEET}Participant 1,Al,,,{limit}\n")
    assert book.why_dropped(book.students[0], mark) == why


def test_a_moodle_draft_and_a_locked_grade_get_notes(graded, tmp_path):
    book = f"{WORKSHEET}Participant 1,Al,Draft (not submitted),,2.5,Yes\nParticipant 2,Bo,,,2.5,No"
    files = {"Al_1_assignsubmission_file_a.py": PAPER, "Bo_2_assignsubmission_file/a.py": ROCK}
    marks = graded(files, gradebook=book.encode())
    assert notes(marks) == {
        "1": "It is a draft, which the student has not submitted.",
        "2": "The grade is locked in Moodle: unlock it before you upload.",
    }
    assert "Al_1_assignsubmission_file_/feedback.html" in feedback(marks, tmp_path / "out")


def test_a_worksheet_is_read_in_other_languages(tmp_path):
    blind = 'Tunniste,Tila,Arvosana,Maksimi,Voi muuttaa,Muokattu\nOsallistuja 7,Ok,,"10,00",Kyllä,-'
    assert [(student.id, student.name) for student in open_book(tmp_path, blind).students] == [
        ("7", "")
    ]
    late = f"{WORKSHEET}Teilnehmer/in1,Al,Abgegeben - 2 Stunden später,,10,Ja\n"
    assert open_book(tmp_path, late).students[0].late


@pytest.mark.parametrize(
    ("file", "book"),
    [
        ("al_101_5_bot.py", "Student,ID,SIS Login ID,Bot homework (7)\nAl,101.0,,\nBo,1010.0,,\n"),
        ("00101.py", "Name;Student ID;Points\nAl;101,0;\nBo;1010,0;\n"),
    ],
)
def test_an_id_is_found_after_a_spreadsheet_has_made_a_number_of_it(graded, file, book):
    marks = graded({file: PAPER}, gradebook=book.encode())
    assert [row[1:3] for row in marks.rows] == [("Al", 2.5), ("Bo", None)]
