"""The teacher's file comes back with one column filled in, and every other byte as it was."""

import pytest

from rps_widgets.course.systems.recognition import read_gradebook
from tests.grading.files import ROCK, feedback, notes, points
from tests.runner.files import PAPER

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (76),Bot homework (77),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,5.00,2.50,(read only)
"Doe, Jane",1,2,jd,A,4.50,@,90.00
"Doe, Jane",2,1,jd2,A,3.00,,60.00
"Mole, Max",3,,mm,A,,,
"Student, Test",9,,x,A,,,
"""
SEMICOLONS = CANVAS.replace(",", ";").replace("; ", ", ").replace(".", ",")
MOODLE = (
    '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade",Feedback\n'
    '"Participant 1","Jane Doe",j@x.example,"Submitted for grading - 2 days late",@,2.50,"a\nb"\n'
    '"Participant 3","Max Mole",m@x.example,"No submission - overdue by: 2 days",,2.50,\n'
)
GERMAN = (
    "ID;Vollständiger Name;Matrikelnummer;Status;Bewertung;Bestwertung;Kann geändert werden\r\n"
    "Teilnehmer/in1;Jane Doe;77;Zur Bewertung abgegeben - 2 Tage zu spät;@;2,50;Ja\r\n"
    "Teilnehmer/in3;Max Mole;78;Keine Abgabe;1,00;2,50;Ja\r\n"
)
JAPANESE = (
    "識別子,氏名,状態,評点,最大評点\n参加者1,Jane Doe,提出,@,2.50\n参加者3,Max Mole,なし,,2.50"
)

# Each has an @ where the first student's mark belongs, with the mark as it must be written.
SAVED_AS = {
    "canvas": (CANVAS, "2.5"),
    "windows": ("\ufeff" + CANVAS.replace("\n", "\r\n"), "2.5"),
    "semicolons": (SEMICOLONS, "2,5"),
    "tabs": (SEMICOLONS.replace(";", "\t"), "2,5"),
    "quoted decimal commas": ('Name,ID,Quiz,Points\nJane,1,"4,5",@\n', '"2,5"'),
    "extra rows": (f"sep=,\nPython 1, autumn\n\n{CANVAS}\n,,,,,,,\nAverage,,,,,3.75,,\n", "2.5"),
    "case and spaces": (CANVAS.upper().replace(",ID,", ", ID ,").replace(",1,2", ", 1,2"), "2.5"),
    "moodle": (MOODLE, "2.5"),
    "german": (GERMAN, "2,5"),
    "japanese": (JAPANESE, "2.5"),
}


def open_book(tmp_path, text, column=None):
    (tmp_path / "book.csv").write_bytes(
        text.replace(",@", ",").replace(";@", ";").replace("\t@", "\t").encode()
    )
    return read_gradebook(tmp_path / "book.csv", "Bot homework", column, "")


def with_mark(text, mark):
    return (
        text.replace(",@", f",{mark}")
        .replace(";@", f";{mark}")
        .replace("\t@", f"\t{mark}")
        .encode()
    )


@pytest.mark.parametrize("name", SAVED_AS)
def test_only_the_marks_cell_changes(tmp_path, name):
    text, mark = SAVED_AS[name]
    book = open_book(tmp_path, text)
    assert [student.id for student in book.students] in (["1", "2", "3"], ["1", "3"], ["1"])
    assert book.max_points == (None if "quoted" in name else 2.5)
    assert book.filled_in({book.students[0]: 2.5}) == with_mark(text, mark)


@pytest.mark.parametrize("text", [MOODLE, GERMAN])
def test_moodles_worksheet_tells_who_is_late(tmp_path, text):
    assert [student.late for student in open_book(tmp_path, text).students] == [True, False]


def test_a_mere_roster_gets_a_new_column(tmp_path):
    book = open_book(tmp_path, "identifier,github_username\nAda,ada\nBob,bob\n")
    filled = book.filled_in({book.students[1]: 2})
    assert filled == b"identifier,github_username,Bot homework\nAda,ada,\nBob,bob,2\n"


def test_an_unclear_column_is_refused_with_the_choices_and_the_option(tmp_path):
    text = CANVAS.replace("Bot homework", "Quiz")
    with pytest.raises(
        ValueError, match=r"are 'Quiz \(76\)', 'Quiz \(77\)': pick one with --column"
    ):
        open_book(tmp_path, text)
    with pytest.raises(ValueError, match="several columns could be 'quiz'"):
        open_book(tmp_path, text, "quiz")
    assert open_book(tmp_path, text, "quiz (77)").heading == "Quiz (77)"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", 'save it as .xlsx or as "CSV UTF-8"'),
        (b"PK\x03\x04", "damaged or is not an .xlsx file"),
        (b'Name,Points\n"Al,\n"Doe, Jane",\n', 'row 2 has a " that opens a cell'),
        (b'Name,Points\nBo,\n"Al,', 'row 3 has a " that opens a cell'),
        (b"", "no row of headings"),
        (b"Student,ID,SIS User ID\nAda,1.2E+11,\n", "a spreadsheet has rounded its ids"),
        (b"Name,Points\n", "no row below its headings"),
        (b"Name,ID,Points\nDoe, Jane,1,4\n", "row 2 has more cells"),
    ],
)
def test_a_gradebook_that_cannot_be_read_is_refused_with_the_cause(graded, content, cause):
    with pytest.raises(ValueError, match=f"the gradebook 'book.csv' cannot be used: .*{cause}"):
        graded({"ada.py": PAPER}, gradebook=content or b"\n")


def test_nobody_vanishes_and_two_of_one_name_are_told_apart_by_id(graded, tmp_path):
    files = {"doejane_1_5_a.py": PAPER, "doejane_2_6_a.py": ROCK, "molemax_4_7_a.py": PAPER}
    marks = graded(files, gradebook=with_mark(CANVAS, "1.00"), overwrite=True)
    assert marks.rows == [
        ("1", "Doe, Jane", 2.5, False, "The mark replaces 1.00 in the gradebook."),
        ("2", "Doe, Jane", 0, False, ""),
        ("3", "Mole, Max", None, False, "Nothing was handed in."),
        ("4", "molemax", 2.5, False, "No student in the gradebook has this id or name."),
    ]
    marks.save(tmp_path / "out")
    expected = with_mark(CANVAS.replace("3.00,,", "3.00,0,"), "2.5")
    assert (tmp_path / "out" / "gradebook.csv").read_bytes() == expected


@pytest.mark.parametrize(
    ("maximum", "full", "part"),
    [
        ("100.00", "100", "33.2"),
        ("1", "1", "0.33"),
        ('"1,000.00"', "1000", "332"),
        ("0", "2.5", "0.83"),
    ],
)
def test_marks_are_scaled_and_canvas_gets_a_file_of_only_them(
    graded, tmp_path, maximum, full, part
):
    book = with_mark(CANVAS.replace("2.50", maximum), "")
    marks = graded({"doejane_1_5_a.py": PAPER, "doejane_2_6_a.py": ROCK}, gradebook=book)
    marks.change(2, points=0.83)
    marks.save(tmp_path / "out")
    assert (tmp_path / "out" / "upload.csv").read_text().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Bot homework (77)",
        f'"Doe, Jane",1,2,jd,A,{full}',
        f'"Doe, Jane",2,1,jd2,A,{part}',
    ]
    assert f"4.50,{full},90.00" in (tmp_path / "out" / "gradebook.csv").read_text()
    assert ("are scaled" in (tmp_path / "out" / "summary.html").read_text()) == (maximum != "0")


def test_brightspace_gets_a_file_without_names(tmp_path):
    column = "Bot homework Points Grade <Numeric MaxPoints:10>"
    text = f"OrgDefinedId,Last Name,First Name,{column},End-of-Line Indicator\n#7,Doe,Jane,,#\n"
    book = open_book(tmp_path, text)
    upload = book.for_upload({book.students[0]: 2}).decode()
    assert upload.splitlines() == [f"OrgDefinedId,{column},End-of-Line Indicator", "#7,2,#"]


def test_a_name_is_matched_in_any_spelling_but_never_guessed(graded, tmp_path):
    book = "First name,Last name,Email,Points\n"
    book += "Zoë,Ito,z@x,\nAl,Li,a@x,\nAl,Li,b@x,\nBo,Ek,bo@x,\nCy,Um,c@x,EX\n"
    files = dict.fromkeys(["ito_zoe.py", "Al Li.py", "bo.py", "Bo Ek (1).py", "c.py"], PAPER)
    marks = graded(files, gradebook=book.encode())
    assert notes(marks)["Al Li"] == "It could be from Al Li (row 3) or Al Li (row 4)."
    assert notes(marks)["bo"] == "Bo Ek (1) and bo all seem to be from Bo Ek."
    assert notes(marks)["a@x"] == "No hand-in is clearly theirs: see Al Li."
    marks.save(tmp_path / "out")
    filled_in = (tmp_path / "out" / "gradebook.csv").read_text("utf-8")
    assert filled_in == book.replace("z@x,", "z@x,2.5")


def test_a_moodle_groups_mark_goes_to_its_members_and_not_to_its_id(graded, tmp_path):
    book = (
        "Identifier,Full name,Status,Group,Grade,Maximum Grade\n"
        "Participant 1,Al,,Red,,10\nParticipant 2,Bo,,Blue,,10\nParticipant 3,Cy,,Blue,,10\n"
    )
    marks = graded({"Blue_1_assignsubmission_file/bot.py": PAPER}, gradebook=book.encode())
    assert points(marks) == {"1": None, "2": 2.5, "3": 2.5}
    [(path, page)] = feedback(marks, tmp_path / "out").items()
    assert (path, "Blue" in page) == ("Blue_1_assignsubmission_file/feedback.html", True)
    assert "scaled from the rubric's 2.5 points to the 10 of the gradebook's column" in repr(marks)


def test_a_hand_in_goes_to_nobody_whose_id_or_mail_merely_fits(graded):
    marks = graded({"Red_1_assignsubmission_file/a.py": PAPER}, gradebook=with_mark(MOODLE, ""))
    assert [row.points for row in marks.rows] == [None, None, 2.5]
    book = b"Name,Email,Mark\nSam,s1@x,\nSamantha,sam@x,\n"
    assert notes(graded({"sam.py": PAPER}, gradebook=book))["sam"].startswith("It could be from")


@pytest.mark.parametrize(
    "text",
    [
        "Username,Name,Grade\nstudent01,A,\nstudent02,B,\nkdoe,C,\n",
        "Name\nStudent 1\nStudent 2\nStudent 3\n",
        "Name:,Python 1\nStudent,Grade\nA,\nB,\nC,\n",
    ],
)
def test_a_plain_list_keeps_all_its_students(tmp_path, text):
    book = open_book(tmp_path, text)
    assert (book.system, len(book.students)) == ("a plain folder", 3)
