"""Teams' folder has every assignment of a class, and every version of each."""

import pytest

from rps_widgets import tournament
from tests.grading.files import ROCK, notes, points
from tests.runner.files import PAPER, write

CLASS = {
    "Ada Quill/Bot homework/Version 9/old.py": ROCK,
    "Ada Quill/Bot homework/Version 10/bot.py": PAPER,
    "Ben Marsh/Bot homework/Version 1/old.py": PAPER,
    "Ben Marsh/Bot homework/Version 2/bot.py": ROCK,
    "Ben Marsh/Week 1.1/Version 3/bot.py": PAPER,
    "Cy Dunn/Week 11/Version 1/bot.py": PAPER,
}


def under(folder, files=CLASS):
    return {f"{folder}{name}": text for name, text in files.items()}


@pytest.mark.parametrize(
    "files",
    [
        CLASS,
        under("Submitted files/"),
        under("7b/Student Work/Submitted files/")
        | {"7b/Student Work/Working files/Cy Dunn/Bot homework/bot.py": PAPER},
        under("Ingeleverd/", {name.replace("Version", "Versie"): CLASS[name] for name in CLASS}),
    ],
)
def test_only_this_assignment_counts_and_only_its_last_version(graded, files):
    marks = graded(files, gradebook=b"Name\nAda Quill\nBen Marsh\nCy Dunn\n")
    assert [row[1:3] for row in marks.rows] == [
        ("Ada Quill", 2.5),
        ("Ben Marsh", 0),
        ("Cy Dunn", None),
    ]
    assert "Read as Microsoft Teams" in repr(marks)


def test_an_assignment_is_never_guessed(graded):
    assert points(graded(CLASS, assignment="Week 11")) == {"Cy Dunn": 2.5}
    with pytest.raises(ValueError, match=r"'Bot homework', 'Week 1\.1', 'Week 11': pick one"):
        graded(CLASS, assignment="week11")


def test_a_class_of_one_and_an_assignment_without_versions(graded):
    files = {"Al/Bot homework/bot.py": ROCK, "Al/Loops/bot.py": PAPER}
    assert points(graded(under("Submitted files/", files))) == {"Al": 0}


def test_one_students_own_versions_do_not_make_a_plain_folder_teams(graded):
    marks = graded({"al/project/Version 1/bot.py": PAPER, "bo.py": ROCK})
    assert (points(marks), notes(marks)["al"]) == ({"al": 2.5, "bo": 0}, "")


def test_a_tournament_reads_the_folder_too(tmp_path):
    folder = write(tmp_path / "class", under("Submitted files/"))
    results = tournament(folder, assignment="Bot homework", throws=10, repeats=1)
    assert (len(results.standings), results.margin("Ada Quill", "Ben Marsh")) == (2, 10)
