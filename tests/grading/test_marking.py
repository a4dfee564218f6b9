"""Rubrics, the marks that they give, and what the student and the teacher are told."""

import json
import re
import subprocess
import sys

import pytest

from rps_widgets import check, grade
from rps_widgets.grading.rubric import read_rubric
from tests.grading.files import ROCK, RUBRIC, feedback, notes, points, tasks
from tests.runner.files import PAPER, bot, write
from tests.support import ROOT, command

DICE = bot("return random.choice(['rock', 'paper', 'scissors'])", "import random")
TWO_TASKS = tasks(("cycle", -10), ("constant", 900), head="time_limit = 1")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title = 'x'", "missing required field `task`"),
        (RUBRIC.replace("margin", "margn"), "unknown field `margn`"),
        (RUBRIC.replace("900", "9000"), r"`margin` of task 1 must be from -1000 to 1000"),
        (RUBRIC.replace("2.5", "nan"), "points"),
        (RUBRIC.replace("2.5", "2,5"), "line 4"),
        (RUBRIC.replace("constant", "markow"), "'markow' is neither a file beside it.*markov"),
        (f"{RUBRIC}partial_from = 900", r"`partial_from` must be less than `margin`.*task\[0\]"),
        (f"{RUBRIC}partial_from = nan", "partial_from"),
        (f"starter = 'gone'\n{RUBRIC}", "no starter 'gone'"),
    ],
)
def test_a_faulty_rubric_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(ValueError, match=f"the rubric 'r.toml' cannot be used: .*{cause}"):
        read_rubric(write(tmp_path, {"r.toml": text}) / "r.toml")


def test_a_rubric_from_notepad_reads_as_a_clean_one(tmp_path):
    saved = RUBRIC.replace("constant", " Constant").replace("\n", "\r\n").encode("utf-8-sig")
    write(tmp_path, {"clean/r.toml": RUBRIC, "saved/r.toml": saved})
    assert read_rubric(tmp_path / "saved/r.toml") == read_rubric(tmp_path / "clean/r.toml")


def test_a_file_can_be_the_opponent_and_its_fault_is_no_students(graded, tmp_path):
    write(tmp_path, {"rival.py": ROCK, "faulty.py": bot("return 1 / 0")})
    assert points(graded({"ada.py": PAPER}, tasks(("rival.py", 1000), ("rival.py", 5)))) == {
        "ada": 2
    }
    with pytest.raises(ValueError, match=r"failed: faulty\.py, line 3: Zero.* against ada\. "):
        graded({"ada.py": PAPER}, tasks(("faulty.py", 0)))


def test_a_close_call_gets_more_matches_and_is_listed_and_check_agrees(graded, tmp_path):
    marks = graded({"ada.py": DICE, "bob.py": DICE, "cy.py": PAPER}, tasks(("constant", 0)), seed=1)
    assert re.search("in 40 matches, give or take .*too close", notes(marks)["ada"])
    assert (notes(marks)["bob"], notes(marks)["cy"]) == (notes(marks)["ada"], "")
    alone = check(write(tmp_path, {"me.py": DICE}) / "me.py", rubric=tmp_path / "rubric.toml")
    assert alone.results[0].margin == marks.to_dataframe()["vs constant"][0]
    assert alone.points == points(marks)["ada"]


PARTIAL = '[[task]]\nagainst = "constant"\nmargin = 800\npoints = 2\npartial_from = 400\n'


def winning(throws):
    return bot(f"return 'paper' if len(mine) < {throws} else 'rock'")


def test_points_rise_evenly_from_partial_from_to_the_line(graded, tmp_path):
    earned = {"399": 0, "400": 0, "600": 1, "761": 1.8, "799": 1.99, "800": 2, "900": 2}
    marks = graded({f"{margin}.py": winning(margin) for margin in earned}, PARTIAL)
    assert points(marks) == earned
    card = check(write(tmp_path, {"a.py": winning(761)}) / "a.py", rubric=tmp_path / "rubric.toml")
    (test,) = card.for_gradescope()["tests"]
    assert (card.passed, test["score"], test["status"]) == (False, 1.8, "failed")
    page = feedback(marks, tmp_path / "out")["761.html"]
    for shown in (page, repr(card), test["output"]):
        assert "from a margin of 400 to 800, so this earns 1.8 of 2." in shown
    assert "Partly" in page
    assert 'rps-report-partly"' in page


@pytest.mark.parametrize(("line", "is_sure"), [(30, True), (5, False)])
def test_partial_points_get_more_matches_and_are_in_doubt_only_if_steep(tmp_path, line, is_sure):
    rubric = PARTIAL.replace("800", f"{line}").replace("400", f"{-line}")
    write(tmp_path, {"me.py": DICE, "r.toml": rubric})
    (result,) = check(tmp_path / "me.py", rubric=tmp_path / "r.toml").results
    assert (result.matches, result.is_sure) == (40, is_sure)
    assert result.margin == pytest.approx(0, abs=20)


def test_a_failure_costs_one_task_and_shows_its_lines_prints_and_moves(graded, tmp_path):
    helper = "def answer(theirs):\n    return {'rock': 'paper'}[theirs[-1] if theirs else 'rock']"
    stuck = "print('waiting')\nwhile 'scissors' in theirs: pass\nreturn 'paper'"
    files = {
        "ada/bot.py": bot(
            "print('<i>seen', len(theirs))\nreturn answer(theirs)", "from tools import *"
        ),
        "ada/tools.py": helper,
        "bob/bot.py": bot(stuck),
        "cy/bot.py": bot("while True: pass"),
    }
    marks = graded(files, TWO_TASKS)
    assert points(marks) == {"ada": 1, "bob": 1, "cy": 0}
    pages = feedback(marks, tmp_path / "out")
    ada, bob = pages["ada.html"], pages["bob.html"]
    assert re.search(r"bot.py, line 4, in play\n--&gt;   4 +return answer.*\ntools.py, line 2", ada)
    assert "round 3: &lt;i&gt;seen 2</pre>" in ada
    assert re.findall('aria-label="against (.*?)"', ada) == ["rock", "paper"]
    assert "out of time in round 4 against cycle" in bob
    assert re.search(r"--&gt;   4 +while .*round 4: waiting", bob, re.DOTALL)
    assert "Not played" in pages["cy.html"]
    assert not re.search("waiting|bob|<script|://|src=", ada)


def test_feedback_holds_no_line_of_a_classmate(graded, tmp_path):
    files = {
        "ada.py": bot("print('secret_print')\nreturn secret_idea"),
        "bob.py": bot("return ada.play(mine, theirs)", "import ada"),
    }
    page = feedback(graded(files), tmp_path / "out")["bob.html"]
    assert "return ada.play" in page
    assert "secret" not in page


@pytest.mark.skipif(sys.platform == "win32", reason="no file can have that name")
def test_students_text_stays_text(graded, tmp_path):
    marks = graded({"=1+1<img>\x1b[2J.py": bot("raise ValueError('<script>\\x1b')")})
    (page,) = feedback(marks, tmp_path / "out").values()
    table, summary = (
        (tmp_path / "out" / name).read_text() for name in ("marks.csv", "summary.html")
    )
    assert table.splitlines()[1].startswith(r"'=1+1<img>\x1b[2J,'=1+1<img>\x1b[2J,0,,")
    for shown in (page, summary, marks._repr_html_()):
        assert "&lt;script&gt;" in shown
        assert not re.search("<img|<script|\x1b", shown)


def test_a_tryout_left_in_a_script_costs_nothing(graded):
    tryouts = "spar(play, 'cycle')\nprint(check(play).points)"
    script = f"from rps_widgets import check, spar\n{PAPER}{tryouts}"
    assert points(graded({"ada.py": script})) == {"ada": 2.5}


def test_the_summary_names_copies_but_not_starter_code_or_short_bots(graded, tmp_path):
    examples = ROOT / "notebooks" / "example_download"
    starter = (examples / "badger_101_5002_habits-1.py").read_text()
    original = (examples / "otter_LATE_102_5010_otter.py").read_text()
    renamed = re.sub("followed|BEATER|move", lambda name: f"my_{name[0]}", original)
    files = {"ada.py": starter + original, "bob.py": f'"""Mine."""\n{renamed}  # honestly\n'}
    files |= {"cy.py": starter + PAPER, "dee.py": starter + PAPER, "eve.py": DICE, "fay.py": DICE}
    write(tmp_path, {"starter.py": starter})
    marks = graded(files, f"starter = 'starter.py'\n{RUBRIC}")
    marks.save(tmp_path / "out")
    alike = re.search("Similar code.*?<ul>(.*?)</ul>", (tmp_path / "out/summary.html").read_text())
    assert alike[1] == "<li><b>ada; bob</b></li>"
    assert marks.rows[:2] == [(name, name, 2.5, False, "") for name in ("ada", "bob")]
    assert "Similar code" not in repr(graded({f"{name}.py": starter + PAPER for name in "abcde"}))


def run(*arguments, folder):
    return subprocess.run(
        [command("rps-widgets"), *arguments], cwd=folder, capture_output=True, text=True
    )


def test_the_check_command_fails_until_all_is_passed_and_writes_for_gradescope(tmp_path):
    write(
        tmp_path,
        {
            "repo/bot.py.txt": PAPER,
            "easy.toml": RUBRIC,
            "hard.toml": tasks(("constant", 9), ("cycle", 9)),
        },
    )
    assert run("check", "repo/bot.py.txt", "--rubric=easy.toml", folder=tmp_path).returncode == 0
    done = run(
        "check", "repo", "--rubric=hard.toml", "--gradescope=r/results.json", folder=tmp_path
    )
    assert (done.returncode, done.stdout.splitlines()[0]) == (1, "Bot homework: 1 of 2 points")
    tests = json.loads((tmp_path / "r/results.json").read_text())["tests"]
    assert [(test["score"], test["max_score"]) for test in tests] == [(1, 1), (0, 1)]
    assert "round 1000: paper against rock" in tests[1]["output"]


def test_the_grade_command_writes_five_files_and_never_over_the_teachers_own(tmp_path):
    write(tmp_path, {"class/ada.py": PAPER, "r.toml": RUBRIC, "gradebook.csv": "Name,Mark\nAda,\n"})
    arguments = ("grade", "class", "--rubric=r.toml", "--gradebook=gradebook.csv")
    refused = run(*arguments, "--out=.", folder=tmp_path)
    assert (refused.returncode, "would overwrite your own" in refused.stderr) == (1, True)
    assert "1 of 1 marked" in run(*arguments, "--out=out", folder=tmp_path).stdout
    assert len(list((tmp_path / "out").iterdir())) == 5
    assert (tmp_path / "out/gradebook.csv").read_text() == "Name,Mark\nAda,2.5\n"


def test_the_homework_notebook_can_be_handed_in_as_it_is(tmp_path):
    write(tmp_path, {"ada.ipynb": (ROOT / "notebooks" / "homework.ipynb").read_bytes()})
    assert grade(tmp_path).rows == [("ada", "ada", 10, False, "")]
