import csv
import io
import zipfile

import pytest
from msgspec import msgpack

from rps_widgets import grade
from rps_widgets.course.signature import signed
from rps_widgets.grading.assignment import RUBRIC_FILE, Assignment
from rps_widgets.teach import jobs
from rps_widgets.teach.school_class import (
    A_CLASS,
    Answer,
    Change,
    Choose,
    MarkClass,
    SchoolClass,
    UnclearArchives,
    UnusableChange,
)

RUBRIC = b'id = "one"\ntitle = "Bots"\n[[task]]\nagainst = "constant"\nmargin = 500\npoints = 4\n'
ASSIGNMENT = Assignment({RUBRIC_FILE: RUBRIC})


def bot(hand):
    return f'def play(mine, theirs):\n    return "{hand}"\n'.encode()


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def answer_for(school_class):
    request = msgpack.encode(MarkClass(ASSIGNMENT.files, school_class))
    return msgpack.decode(jobs.run(request, lambda *progress: None), type=Answer)


def marked(school_class):
    answer = answer_for(school_class)
    school_class.output, school_class.inputs.changes = answer.output, []
    return answer.overview


def points(overview):
    return {pupil.name: pupil.points for pupil in overview.pupils}


def test_a_late_file_joins_a_download_and_keeps_the_changes():
    download = zipped({"class/Ada.py": bot("paper"), "class/Bo.py": bot("rock")})
    school_class = SchoolClass(hand_ins={"class.zip": download})
    school_class.inputs.changes = [Change("Bo", 1.5, "Nearly")]
    assert points(marked(school_class)) == {"Ada": 4, "Bo": 1.5}
    school_class.hand_ins["Cy.py"] = bot("scissors")
    assert answer_for(school_class) == UnclearArchives({"class.zip": ["Ada.py", "Bo.py"]})
    school_class.inputs.choices["class.zip"] = A_CLASS
    overview = marked(school_class)
    assert points(overview) == {"Ada": 4, "Bo": 1.5, "Cy": 0}
    assert overview.warnings == ["Bots played because their code, tasks or seed are new: 1."]
    assert overview.pupils[1].code == {"Bo.py": bot("rock").decode()}


def test_the_output_is_what_the_command_writes_with_that_secret(tmp_path):
    school_class = SchoolClass(hand_ins={"Ada.py": bot("paper"), "Bo.py": bot("rock")})
    marked(school_class)
    for folder, files in {"in": school_class.hand_ins, "out": school_class.output}.items():
        (tmp_path / folder).mkdir()
        for name, content in files.items():
            (tmp_path / folder / name).write_bytes(content)
    marks = grade(tmp_path / "in", rubric=ASSIGNMENT.write(tmp_path), marks=tmp_path / "out")
    marks.save(tmp_path / "again")
    assert {file.name: file.read_bytes() for file in (tmp_path / "again").iterdir()} == (
        school_class.output
    )


def test_a_nameless_file_takes_its_change_to_its_pupil():
    book = b"Name,Week 1,Week 2\nAda Quill,,\nBo Reed,,\n"
    files = {"bot.py": bot("rock"), "Bo Reed.py": bot("paper")}
    school_class = SchoolClass(hand_ins=files, gradebook={"class.csv": book})
    assert answer_for(school_class) == Choose("column", ["Week 1", "Week 2"])
    school_class.inputs.choices["column"] = "Week 2"
    school_class.inputs.changes = [Change("bot", 3, "")]
    assert marked(school_class).pupils[-1].file == "bot.py"
    school_class.inputs.names["bot.py"] = "Ada Quill"
    assert points(marked(school_class)) == {"Ada Quill": 3, "Bo Reed": 4}
    rows = csv.reader(school_class.output["gradebook.csv"].decode().splitlines())
    assert [row[2] for row in rows] == ["Week 2", "3", "4"]


def test_a_change_never_passes_to_a_classmate_with_the_same_code():
    school_class = SchoolClass(hand_ins={"Ada.py": bot("rock"), "Bo.py": bot("rock")})
    school_class.inputs.changes = [Change("Bo", 2, "")]
    marked(school_class)
    del school_class.hand_ins["Bo.py"]
    assert answer_for(school_class) == UnusableChange(3, "Bo", 2, "")


def test_a_second_download_replaces_only_files_whose_names_say_whose_they_are():
    first = {"quillada_11_501_bot.py": bot("rock"), "reedbo_12_502_bot.py": bot("rock")}
    second = first | {"reedbo_12_502_bot.py": bot("paper")}
    canvas = SchoolClass(hand_ins={"a.zip": zipped(first), "b.zip": zipped(second)})
    assert [pupil.points for pupil in marked(canvas).pupils] == [0, 4]
    first = {"bot.py": bot("rock"), "bot(1).py": bot("rock"), "bot(2).py": bot("rock")}
    second = first | {"bot.py": bot("paper")}
    nameless = SchoolClass(hand_ins={"a.zip": zipped(first), "b.zip": zipped(second)})
    nameless.inputs.choices = dict.fromkeys(nameless.hand_ins, A_CLASS)
    assert sorted(pupil.points for pupil in marked(nameless).pupils) == [0, 0, 0, 4]


def test_a_change_whose_hand_in_is_gone_is_dropped_only_when_asked():
    school_class = SchoolClass(hand_ins={"Ada.py": bot("paper"), "Bo.py": bot("rock")})
    school_class.inputs.changes = [Change("Bo", 2, ""), Change("Ada", 3, "=Good")]
    marked(school_class)
    del school_class.hand_ins["Bo.py"]
    assert answer_for(school_class) == UnusableChange(3, "Bo", 2, "")
    school_class.inputs.dropped_rows = [3]
    [ada] = marked(school_class).pupils
    assert (ada.points, ada.comment) == (3, "=Good")


@pytest.mark.parametrize(
    "download",
    [
        {"Submitted files/Ada Quill/Bots/Version 1/bot.py": bot("rock")},
        {
            "submitted/Ada Quill/Bots/bot.py": bot("rock"),
            "submitted/Ada Quill/Bots/timestamp.txt": b"2030-01-01 10:00:00 UTC",
            "nbgrader_config.py": b"c = get_config()",
        },
    ],
)
def test_a_late_file_beside_a_courses_folders_is_marked(download):
    school_class = SchoolClass(
        hand_ins={"class.zip": zipped(download), "Cy Dunn.py": bot("paper")},
        gradebook={"class.csv": b"Name,Bots\nAda Quill,\nCy Dunn,\n"},
    )
    assert points(marked(school_class)) == {"Ada Quill": 0, "Cy Dunn": 4}


def test_a_pupils_zip_with_a_helper_and_a_report_stays_one_hand_in():
    def work(hand):
        script = b"from helper import HAND\ndef play(mine, theirs):\n    return HAND\n"
        return zipped({"bot.py": script, "helper.py": f"HAND = {hand!r}", "report.txt": "Hello"})

    hand_ins = {"Ada Quill.zip": work("paper"), "Bo Reed.zip": work("rock")}
    assert points(marked(SchoolClass(hand_ins=hand_ins))) == {"Ada Quill": 4, "Bo Reed": 0}


@pytest.mark.parametrize(
    "names",
    [
        ["first.py", "second.py"],
        ["bot.py", "bot (1).py"],
        ["first.py", "second.py", "third.py"],
        ["old/bot.py", "new/bot.py"],
    ],
)
@pytest.mark.parametrize(
    "other", [{"Bo.py": bot("rock")}, {"Bo.zip": zipped({"bot.py": bot("rock")})}]
)
def test_a_zip_with_several_bots_among_other_files_is_never_guessed_at(names, other):
    work = zipped(dict.fromkeys(names, bot("paper")))
    answer = answer_for(SchoolClass(hand_ins={"Ada.zip": work} | other))
    assert answer == UnclearArchives({"Ada.zip": sorted(name.split("/")[0] for name in names)})


def test_zips_of_workshop_files_keep_their_own_helpers():
    def work(name, hand):
        script = "from helper import HAND\ndef play(mine, theirs):\n    return HAND\n"
        return zipped({"bot.py": signed(script, name), "helper.py": f"HAND = {hand!r}"})

    hand_ins = {"Ada.zip": work("Ada", "paper"), "Bo.zip": work("Bo", "rock")}
    assert points(marked(SchoolClass(hand_ins=hand_ins))) == {"Ada": 4, "Bo": 0}
