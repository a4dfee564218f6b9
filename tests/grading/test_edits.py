"""A teacher changes marks and adds comments, and no bot is played twice."""

import csv
import io
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from rps_widgets import grade
from rps_widgets.cli import main
from rps_widgets.runner.confined.runner import ConfinedRunner
from rps_widgets.runner.proof import PROOF
from tests.grading.files import ROCK, RUBRIC, SECRET, feedback, notes, points, tasks
from tests.runner.files import PAPER, bot, write

FAILING = bot("print('\\ud800'); return 1 / 0")
CLASS = {"class/007.py": PAPER, "class/101.py": ROCK, "class/102.py": FAILING}
BOOK = "ID,Name,Grade\n007,Ada,\n101,Bob,\n102,Cy,\n103,Di,\n"
STORED = Path(__file__).with_name("stored_runs")  # each was saved by the release of its name
HEADINGS = "id,name,points,late,note,rubric_points,comment,version\n"


def run(**options):
    return grade("class", **{"rubric": "r.toml", "gradebook": "book.csv"} | options)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("run"), CLASS | {"r.toml": RUBRIC, "book.csv": BOOK})
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("RPS_WIDGETS_DATA", str(write(tmp_path_factory.mktemp("data"), SECRET)))
        run().save("out")
    return folder


@pytest.fixture
def played(first_run, tmp_path, monkeypatch):
    """Work in a copy of a graded course, and return the bots that are played from now on."""
    monkeypatch.chdir(shutil.copytree(first_run, tmp_path / "course"))
    names, play = set(), ConfinedRunner.play

    def noting(runner, entrants, fixtures, on_progress):
        names.update(
            entrants[fixture.first].origin for fixture in fixtures if fixture.first != PROOF
        )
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
    assert (len(saved()), played, caplog.text) == (5, set(), "")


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


def test_changes_from_a_notebook_outlast_a_run_with_other_marks(played, caplog):
    marks = again()
    marks.change("101", points=1)
    marks.save("out")
    marks.change("101", points=2)
    marks.save("out")
    marks.change(101, comment="-0.5 for style")
    marks.save("out")
    assert (points(marks)["101"], len(saved()), caplog.text) == (2, 5, "")
    write(Path(), {"out/other.csv": HEADINGS + "101,Bob,1,,,0,"})
    (marks := run(marks="out/other.csv")).save("out")
    assert notes(marks)["101"] == "The teacher set 1 in place of 0. Comment: -0.5 for style"
    assert "marks-old-1.csv has marks or comments of yours" in caplog.text
    marks = run(marks="out/marks-old-1.csv")
    assert notes(marks)["101"] == "The teacher set 2 in place of 0. Comment: -0.5 for style"
    marks.change("101", points=0, comment="")
    assert (points(marks)["101"], notes(marks)["101"], played) == (0, "", set())


def test_only_a_changed_bot_is_played_and_its_old_points_are_not_the_teachers(played):
    write(Path(), {"class/101.py": PAPER})
    marks = again()
    assert (points(marks)["101"], notes(marks)["101"], played) == (2.5, "", {"101.py"})
    assert "Bots played because" in repr(marks)


def test_other_points_need_no_match_and_another_seed_does(played):
    write(Path(), {"r.toml": tasks(("constant", 0))})
    assert (points(again())["101"], played) == (1, set())
    write(Path(), {"r.toml": f"seed = 2\n{RUBRIC}"})
    again()
    assert not played
    run(marks="out/marks.csv", seed=2)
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


def test_marks_without_their_columns_are_refused(played):
    with pytest.raises(ValueError, match=r"columns id, name, points, rubric_points, .*Move it out"):
        run(marks="book.csv")
    assert not played


def command(*more):
    arguments = ["grade", "class", "--rubric=r.toml", "--gradebook=book.csv", "--out=out", *more]
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 0, result.output


def in_a_notebook():
    run().save("out")


def entered():
    return [row.decode().split(",")[2] for row in saved()["gradebook.csv"].splitlines()[1:]]


both_ways = pytest.mark.parametrize("grade_again", [command, in_a_notebook])


@both_ways
def test_changes_in_the_folder_are_kept_with_no_option(played, caplog, grade_again):
    edit("101", points="1", comment="Nearly.")
    grade_again()
    assert (entered(), len(saved()), caplog.text) == (["2.5", "1", "0", ""], 5, "")
    assert b"Nearly." in zipfile.ZipFile("out/feedback.zip").read("101.html")


def test_repeating_the_command_plays_only_the_bots_that_failed(played):
    before = saved()
    command()
    assert (saved(), played) == (before, {"102.py"})


def test_the_folder_and_a_notebook_may_both_be_changed_between_two_saves(played, caplog):
    edit("102", points="1")
    marks = again()
    marks.change("007", comment="Neat")
    edit("101", points="2")
    edit("102", points="0")
    marks.save("out")
    assert (entered(), caplog.text) == (["2.5", "2", "0", ""], "")
    assert notes(marks)["007"] == "Comment: Neat"


@pytest.mark.parametrize("version", sorted(folder.name for folder in STORED.iterdir()))
@both_ways
def test_a_stored_folder_opens_with_its_changes(played, caplog, version, grade_again):
    shutil.rmtree("out")
    shutil.copytree(STORED / version, "out")
    # The teacher has uploaded that run's marks, which were not scaled.
    book = "ID,Name,Grade,Max score\n007,Ada,2.5,10\n101,Bob,1,10\n102,Cy,7,10\n103,Di,,10\n"
    write(Path(), {"book.csv": book})
    grade_again()
    assert (entered(), len(saved()), caplog.text) == (["8", "4", "7", ""], 5, "")
    assert b"Comment: Late." in saved()["marks.csv"]
    assert b"<!-- SHA" not in saved()["summary.html"]
    assert b"earlier hand-in" not in saved()["summary.html"]


def save_as_workbook(id, **cells):
    rows = list(csv.DictReader(io.StringIO(saved()["marks.csv"].decode("utf-8-sig"))))
    (book := openpyxl.Workbook()).active.append(list(rows[0]))
    for row in rows:
        book.active.append(list((row | cells if row["id"] == id else row).values()))
    book.save("out/marks.xlsx")


def test_changes_that_excel_saved_as_a_workbook_count_once(played):
    save_as_workbook("101", points=1.5)
    command()
    assert (entered()[1], "marks-old-1.xlsx" in saved()) == ("1.5", True)
    edit("101", points="0")
    command()
    assert entered()[1] == "0"


def test_changes_in_both_files_are_joined_unless_they_disagree(played):
    save_as_workbook("101", points=1.5)
    edit("101", points="1", comment="Hm")
    with pytest.raises(ValueError, match=r"marks\.xlsx have different changes for 'Bob'"):
        run(marks="out")
    edit("101", points="0")
    assert notes(run(marks="out"))["101"] == "The teacher set 1.5 in place of 0. Comment: Hm"


def test_another_assignment_in_the_same_folder_gets_none_of_the_changes(played, caplog):
    edit("101", points="1")
    write(Path(), {name: f"{code}\n# week 2\n" for name, code in CLASS.items()})
    write(Path(), {"r.toml": f'title = "Week 2"\n{RUBRIC}'})
    command()
    assert entered()[1] == "0"
    assert "marks-old-1.csv has marks or comments of yours" in caplog.text


@pytest.mark.parametrize(("title", "bobs"), [("Week 2", "0"), ("Bot homework", "1")])
def test_the_same_bots_in_another_column_replace_no_mark_of_the_teachers(played, title, bobs):
    edit("101", points="1")
    book = "ID,Name,Week 2,Grade\n007,Ada,2.5,2.5\n101,Bob,,0\n102,Cy,,0\n103,Di,,\n"
    write(Path(), {"book.csv": book, "r.toml": f'title = "{title}"\n{RUBRIC}'})
    write(Path(), {"class/007.py": ROCK})
    command("--column=Week 2")
    assert entered() == ["2.5", bobs, "0", ""]


@pytest.mark.parametrize("id", ["103", ""])
def test_a_name_that_excel_saved_with_question_marks_is_found(played, id):
    write(Path(), {"book.csv": BOOK.replace("103,Di", f"{id},Łucja Zoë")})
    command()
    edit(id, points="1")
    write(Path(), {"out/marks.csv": saved()["marks.csv"].decode().encode("cp1252", "replace")})
    command()
    assert entered()[3] == "1"


def test_a_gradebook_that_has_lost_letters_is_named_as_the_cause(played):
    write(Path(), {"book.csv": BOOK.replace("Di", "?ucja"), "class/Łucja.py": PAPER})
    found = notes(run(marks="out"))
    assert found["103"] == "No hand-in is clearly theirs: see Łucja."
    assert '"CSV UTF-8"' in found["Łucja"]


def test_a_mark_typed_in_the_filled_in_gradebook_is_said_not_to_count(played, caplog):
    write(Path(), {"out/gradebook.csv": BOOK.replace("Bob,", "Bob,2")})
    command()
    assert b"Bob,2" in saved()["gradebook-old-1.csv"]
    assert "gradebook.csv do not count. Put them in marks.csv" in caplog.text


def test_a_change_follows_a_student_who_hands_in_late_under_their_name(played, caplog):
    edit("103", comment="Ill")
    write(Path(), {"class/Di.py": PAPER})
    command()
    assert (entered()[3], caplog.text) == ("2.5", "")
    assert b"Comment: Ill" in saved()["marks.csv"]


@pytest.mark.parametrize(
    ("content", "cause"), [('{"version": 2}', "a later version"), ('{"vers', "is damaged")]
)
def test_a_record_that_cannot_be_read_is_refused_before_any_match(played, content, cause):
    write(Path(), {"out/rps-grading.json": content})
    with pytest.raises(ValueError, match=cause):
        run(marks="out")
    assert not played


def test_a_standing_mark_is_replaced_only_if_it_is_ours_or_on_request(played):
    write(Path(), {"book.csv": "ID,Name,Grade\n007,Ada,2.50\n101,Bob,2\n102,Cy,ill\n103,Di,1\n"})
    edit("007", points="2")
    for _ in range(2):
        command()
        assert entered() == ["2", "2", "ill", "1"]
    assert b"The gradebook keeps its 2, in place of 0." in saved()["summary.html"]
    command("--overwrite")
    assert entered() == ["2", "0", "0", "1"]


def test_the_teachers_mark_stays_theirs_although_a_run_agreed_with_it(played):
    shutil.rmtree("out")
    write(Path(), {"book.csv": BOOK.replace("Bob,", "Bob,0")})
    command()
    write(Path(), {"class/101.py": PAPER})
    command()
    assert entered()[1] == "0"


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
