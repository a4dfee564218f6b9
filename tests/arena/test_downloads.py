import tempfile

import pytest
from click.testing import CliRunner

from rps_widgets import Arena, tournament
from rps_widgets.cli import main
from tests.arena.test_screen import run
from tests.grading.files import ROCK, zipped
from tests.runner.files import PAPER, bot, write
from tests.screens import click, words

CANVAS = {"quillada_101_5001_bot.py": PAPER, "marshben_LATE_102_5002_bot-1.py": ROCK}
# Neither assignment has the title that `grade` would look for.
CANVAS_BOOK = (
    "Student,ID,SIS User ID,Section,Essay (76),Bots (77)\n"
    '"Quill, Ada",101,,S1,,\n"Marsh, Ben",102,,S1,,\n"Quill, Ada",103,,S1,,\n'
)
MOODLE = "{}_assignsubmission_file/bot.py".format
BLACKBOARD = "HW_{}_attempt_2026-10-01-20-30-10_bot.py".format
BRIGHTSPACE = "{} - Oct 1, 2026 926 PM/bot.py".format
LIST = "Username,Name\naquill,Ada Quill\nbmarsh,Ben Marsh\n"
MOODLE_GROUPS = (
    "Identifier,Full name,Status,Group,Grade,Maximum grade\n"
    "Participant 1,Ada Quill,,Red,,10\nParticipant 2,Ben Marsh,,Red,,10\n"
    "Participant 3,Cy Reed,,Blue,,10\n"
)
NAMES = ["Ada Quill", "Ben Marsh"]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Return the folder in which temporary folders are made."""
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def play(tmp_path):
    def play_download(files, book=None, is_zipped=True, **options):
        write(tmp_path, {"class.zip": zipped(files), "book.csv": book or ""})
        source = tmp_path / "class.zip" if is_zipped else write(tmp_path / "class", files)
        gradebook = book and tmp_path / "book.csv"
        return tournament(source, gradebook=gradebook, throws=10, repeats=1, **options)

    return play_download


def names(results):
    return [row.name for row in results.standings]


@pytest.mark.parametrize("is_zipped", [True, False])
@pytest.mark.parametrize(
    ("paths", "book", "expected"),
    [
        (CANVAS, CANVAS_BOOK, NAMES),
        (CANVAS, None, ["quillada", "marshben"]),
        (["teamred_101_1_a.py", "group2_102_2_a.py"], CANVAS_BOOK, ["Team Red", "Group 2"]),
        ([MOODLE("Ada Quill_11"), MOODLE("Ben Marsh_12")], None, NAMES),
        ([MOODLE("Red_3"), MOODLE("Blue_1")], MOODLE_GROUPS, ["Red", "Blue"]),
        ([BLACKBOARD("aquill"), BLACKBOARD("bmarsh")], LIST, NAMES),
        ([BRIGHTSPACE("1-7 - Ada Quill"), BRIGHTSPACE("2-7 - Ben Marsh")], None, NAMES),
        (["hw-submissions/hw-aquill/a.py", "hw-submissions/hw-bmarsh/a.py"], LIST, NAMES),
        (["aquill.py", "bmarsh.py"], LIST, NAMES),
    ],
)
def test_a_download_gives_its_students_names(play, paths, book, expected, is_zipped):
    results = play(dict(zip(paths, [PAPER, ROCK], strict=True)), book, is_zipped)
    assert names(results) == expected
    assert results.margin(*expected) == 10


def test_one_of_nbgraders_assignments_is_picked(play):
    files = {f"submitted/{who}/ps1/timestamp.txt": "" for who in ("aquill", "bmarsh")}
    files |= {"submitted/aquill/ps1/a.py": PAPER, "submitted/bmarsh/ps1/a.py": ROCK}
    files["submitted/aquill/ps2/a.py"] = ROCK
    with pytest.raises(ValueError, match="pick one with --assignment"):
        play(files)
    assert names(play(files, LIST, is_zipped=False, assignment="ps1")) == NAMES


def test_namesakes_stay_apart_and_a_stranger_is_pointed_out(play):
    files = CANVAS | {"quillada_103_5003_bot.py": ROCK, "reedcy_104_5004_bot.py": ROCK}
    results = play(files, CANVAS_BOOK)
    assert names(results) == ["Ada Quill (1)", "Ada Quill (2)", "Ben Marsh", "reedcy"]
    assert "Its id is 103" in results.played["Ada Quill (2)"]
    assert "No student in the gradebook" in results.played["reedcy"]


def test_a_finale_hides_a_name_that_is_only_an_id(play):
    results = play({BLACKBOARD("20260001"): PAPER, BLACKBOARD("20260002"): ROCK})
    assert names(results) == ["20260001", "20260002"]
    finale = results.show()
    click(finale, "skip")
    assert "Mystery bot 1 wins" in words(finale)
    assert "2026" not in words(finale)
    finale.close()


def test_plain_folders_with_a_common_prefix_keep_their_names(play):
    files = {"team-a/bot.py": PAPER, "team-b/bot.py": ROCK}
    files |= {"team-a/README.md": "", "team-b/README.md": ""}
    assert names(play(files, is_zipped=False)) == ["team-a", "team-b"]


@pytest.mark.parametrize("private", ["book.csv", "class.zip"])
def test_no_bot_reads_the_teachers_files_and_no_folder_is_left(play, tmp_path, scratch, private):
    nosy = bot(f"open({str(tmp_path / private)!r}, 'rb').read()\nreturn 'rock'")
    results = play(CANVAS | {"quillada_103_5003_bot.py": nosy}, CANVAS_BOOK)
    assert list(results.errors) == ["Ada Quill (2)"]
    assert list(scratch.iterdir()) == []


def test_bad_input_names_its_cause_and_leaves_no_folder(play, tmp_path, scratch):
    with pytest.raises(ValueError, match=r"the gradebook 'book\.csv' cannot be used"):
        play(CANVAS, "1,2\n")
    with pytest.raises(ValueError, match="a gradebook was given, but no download"):
        tournament(["cycle", "constant"], gradebook=tmp_path / "book.csv")
    with pytest.raises(ValueError, match="is not a zip file"):
        tournament(write(tmp_path, {"cut.zip": b"PK"}) / "cut.zip")
    assert list(scratch.iterdir()) == []


def test_the_command_takes_a_gradebook(tmp_path):
    write(tmp_path, {"class.zip": zipped(CANVAS), "book.csv": CANVAS_BOOK})
    arguments = [str(tmp_path / "class.zip"), "--gradebook", str(tmp_path / "book.csv")]
    assert "1  Ada Quill" in CliRunner().invoke(main, ["tournament", *arguments]).output


def test_an_arena_keeps_one_copy_of_a_download_until_it_is_closed(tmp_path, scratch):
    write(tmp_path, {"class.zip": zipped(CANVAS), "book.csv": CANVAS_BOOK})
    arena = Arena(tmp_path / "class.zip", gradebook=tmp_path / "book.csv")
    assert names(run(arena)) == NAMES
    assert len(list(scratch.iterdir())) == 1
    arena.close()
    assert list(scratch.iterdir()) == []
