"""A teacher changes marks and adds comments, and no bot is played twice."""

import csv
import io
import shutil
from pathlib import Path

import pytest

from rps_widgets import grade
from rps_widgets.runner.confined.runner import ConfinedRunner
from tests.grading.files import ROCK, RUBRIC, feedback, notes, points, tasks
from tests.runner.files import PAPER, bot, write

FAILING = bot("print('\\ud800'); return 1 / 0")
CLASS = {"class/007.py": PAPER, "class/101.py": ROCK, "class/102.py": FAILING}
BOOK = "ID,Name,Grade\n007,Ada,\n101,Bob,\n102,Cy,\n103,Di,\n"
HEADINGS = "id,name,points,late,note,rubric_points,comment,version\n"


def run(**options):
    return grade("class", **{"rubric": "r.toml", "gradebook": "book.csv"} | options)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("run"), CLASS | {"r.toml": RUBRIC, "book.csv": BOOK})
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        run().save("out")
    return folder


@pytest.fixture
def played(first_run, tmp_path, monkeypatch):
    """Work in a copy of a graded course, and return the bots that are played from now on."""
    monkeypatch.chdir(shutil.copytree(first_run, tmp_path / "course"))
    names, play = set(), ConfinedRunner.play

    def noting(runner, entrants, fixtures, on_progress):
        names.update(entrants[one.first].origin for one in fixtures)
        return play(runner, entrants, fixtures, on_progress)

    monkeypatch.setattr(ConfinedRunner, "play", noting)
    return names


def again(rows=None):
    if rows is not None:
        write(Path(), {"out/marks.csv": HEADINGS + rows})
    return run(marks="out/marks.csv")


def edit(id, **cells):
    rows = list(csv.DictReader(io.StringIO(saved()["marks.csv"].decode("utf-8-sig"))))
    writer = csv.DictWriter(text := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(row | cells if row["id"] == id else row for row in rows)
    write(Path(), {"out/marks.csv": text.getvalue().encode()})


def saved():
    return {file.name: file.read_bytes() for file in Path("out").iterdir()}


def test_without_changes_the_same_files_are_saved_and_no_bot_is_played(played):
    before = saved()
    again().save("out")
    assert (saved(), played) == (before, set())


def test_marks_from_a_spreadsheet_reach_the_gradebook_and_the_feedback(played, caplog):
    rows = list(csv.reader(io.StringIO(saved()["marks.csv"].decode("utf-8-sig"))))
    rows[1][0], rows[1][2], rows[1][5], rows[1][6] = "7", "2,50", "2,50", "Neat; <b>\r\n\t=short"
    rows[2][0], rows[2][2] = "101.0", "1,5"
    rows[4][2] = "2"
    csv.writer(text := io.StringIO(), delimiter=";").writerows([rows[0], *reversed(rows[1:])])
    write(Path(), {"out/marks.csv": text.getvalue().encode()})

    for _ in range(2):  # the second run reads the marks.csv that the first has saved
        marks = again()
        pages = feedback(marks, Path("out"))
        assert saved()["gradebook.csv"].split()[1:] == [
            *(b"007,Ada,2.5", b"101,Bob,1.5", b"102,Cy,0", b"103,Di,2")
        ]
        assert ">1.5 of 2.5 points<" in pages["101.html"]
        assert "Your teacher set this mark. The tasks below add up to 0." in pages["101.html"]
        assert "Neat; &lt;b&gt;\n    =short" in pages["007.html"]
        assert "set this mark" not in pages["007.html"] + pages["102.html"]
        assert "no feedback page" in notes(marks)["103"]
    assert (len(saved()), played, caplog.text) == (4, set(), "")


@pytest.mark.parametrize("cells", [{"note": "Ask him"}, {"points": "1", "rubric_points": "1"}])
def test_what_is_not_read_back_is_kept(played, caplog, cells):
    edit("101", **cells)
    written = saved()["marks.csv"]
    again().save("out")
    assert saved()["marks-old-1.csv"] == written
    assert "marks.csv was changed" in caplog.text


@pytest.mark.parametrize(
    ("id", "before", "after"),
    [
        ("101", {}, {"class/101.py": PAPER}),
        ("101", {"class/101.py": "def play(:"}, {"class/101.py": "def play(a, b:"}),
        ("103", {}, {"class/103.py": PAPER}),
        ("101", {}, {"r.toml": RUBRIC.replace("2.5", "25")}),
    ],
)
def test_a_change_for_other_work_is_listed_until_it_is_confirmed(played, id, before, after):
    write(Path(), before)
    again().save("out")
    edit(id, points="1", comment="Hm")
    write(Path(), after)
    for _ in range(2):
        (marks := again()).save("out")
        assert points(marks)[id] == 1
        assert "made for an earlier hand-in or rubric: 1." in repr(marks)
    marks.change(id, comment="Well")
    assert "no longer the same" in notes(marks)[id]
    marks.change(id, points=1, comment="Well")
    assert "earlier hand-in" not in repr(marks)
    edit(id, version="")
    again().save("out")
    marks = again()
    assert (points(marks)[id], "earlier hand-in" in repr(marks)) == (1, False)


def test_a_change_outlasts_a_rubric_that_gives_the_same_points(played):
    edit("101", points="2.5")
    for rubric in (RUBRIC, RUBRIC.replace("900", "0"), RUBRIC):
        write(Path(), {"r.toml": rubric})
        (marks := again()).save("out")
    assert (points(marks)["101"], notes(marks)["101"]) == (
        2.5,
        "The teacher set 2.5 in place of 0.",
    )


def test_changes_from_a_notebook_outlast_a_run_that_ignores_them(played, caplog):
    marks = again()
    marks.change("101", points=1)
    marks.save("out")
    marks.change("101", points=2)
    marks.save("out")
    marks.change(101, comment="-0.5 for style")
    marks.save("out")
    assert (points(marks)["101"], len(saved()), caplog.text) == (2, 4, "")
    write(Path(), {"out/none.csv": HEADINGS})
    run(marks="out/none.csv").save("out")
    assert "marks-old-1.csv has marks or comments of yours" in caplog.text
    marks = run(marks="out/marks-old-1.csv")
    assert notes(marks)["101"] == "The teacher set 2 in place of 0. Comment: -0.5 for style"
    marks.change("101", points=0, comment="")
    assert (points(marks)["101"], notes(marks)["101"], played) == (0, "", set())


def test_only_a_changed_bot_is_played_and_its_old_points_are_not_the_teachers(played):
    write(Path(), {"class/101.py": PAPER})
    marks = again()
    assert (points(marks)["101"], notes(marks)["101"], played) == (2.5, "", {"101.py"})
    assert "Bots that were played now" in repr(marks)


def test_other_points_need_no_match_and_another_seed_does(played):
    write(Path(), {"r.toml": tasks(("constant", 0))})
    assert (points(again())["101"], played) == (1, set())
    write(Path(), {"r.toml": f"seed = 2\n{RUBRIC}"})
    again()
    assert len(played) == 3


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("101,Bob,good,,,0,", "row 2.*'good': write a number"),
        ("101,Bob,,,,0,", "row 2.*'': write a number"),
        ('101,Bob,"1,000",,,0,', "row 2.*'1,000'"),
        ("101,Bob,25,,,0,", "row 2.*from 0 to 2.5, not 25"),
        ("101,Bob,-1,,,0,", "row 2.*from 0 to 2.5, not -1"),
        ("101,Bob,1,5,,,0,,", "row 2.*more cells"),
        ("101,Bob,0,,,0,Good, but,v1", "row 2.*more cells"),
        ("102,Cy,0,,,0,\n999,Bob,1,,,0,", "row 3.*no student has the id '999'"),
        ("101,Team Blue,1,,,0,", "row 2.*'101' belongs to 'Bob', not to 'Team Blue'"),
        ("101,Bob,1,,,0,\n101,Bob,2,,,0,", "row 3.*row 2 is for the same student"),
        pytest.param(f"101,Bob,0,,,0,{'x' * 5001}", "row 2.*over 5,000", id="long"),
    ],
)
def test_a_bad_row_is_refused_with_its_number_and_the_cause(played, rows, cause):
    with pytest.raises(ValueError, match=rf"'marks\.csv' cannot be used: .*{cause}"):
        again(rows)


def test_marks_without_their_columns_or_their_summary_are_refused(played):
    with pytest.raises(
        ValueError, match=r"columns id, name, points, rubric_points, .*Grade without it"
    ):
        run(marks="book.csv")
    with pytest.raises(ValueError, match=r"keep the marks beside the summary\.html"):
        run(marks=shutil.copy("out/marks.csv", "."))
    assert not played


def test_a_stored_run_still_opens(played):
    marks = run(marks=Path(__file__).with_name("stored_run") / "marks.csv")
    assert (points(marks), played) == ({"007": 2.5, "101": 1, "102": 0, "103": None}, set())
    assert notes(marks)["101"] == "The teacher set 1 in place of 0. Comment: Nearly."


def test_a_groups_page_shows_only_what_holds_for_every_member(graded, tmp_path):
    book = "Identifier,Full name,Group,Status,Grade,Maximum Grade\n" + "".join(
        f"Participant {id},{name},Red,Submitted,,2.50\n" for id, name in ((1, "Ada"), (2, "Bob"))
    )
    marks = graded({"Red_9_assignsubmission_file/bot.py": ROCK}, gradebook=book)
    marks.change(1, points=2, comment="Private")
    (page,) = feedback(marks, tmp_path / "out").values()
    assert ("Private" in page, "not the same for every member" in page) == (False, True)
    assert "page does not show" in notes(marks)["1"]
    marks.change(2, points=2, comment="Private")
    (page,) = feedback(marks, tmp_path / "out").values()
    assert ("Private" in page, ">2 of 2.5 points<" in page) == (True, True)
