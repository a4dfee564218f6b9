"""Marks come from a seed that no student can know, and that is the same in every run."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from rps_widgets import check, grade
from rps_widgets.cli import main
from rps_widgets.grading.api import seed_for_autograder
from rps_widgets.grading.secret import secret_file, secret_seed
from rps_widgets.runner.loading.seeding import numpy_seed
from tests.grading.files import feedback, notes, points, tasks
from tests.runner.files import PAPER, bot, write

# Every throw shows in these points, so equal points mean equal matches.
BY_CHANCE = '[[task]]\nagainst = "random"\nmargin = 1000\npartial_from = -1000\npoints = 10000\n'
CHEAT = """
from rps_widgets import bots
from rps_widgets.runner.records import Entrant
from rps_widgets.runner.seeds import Seeds

def play(mine, theirs):
    global twins
    if not mine:
        other = Entrant("", "", fingerprint={!r})
        seeds = (Seeds(1, True).of_match(other, other, n)[1] for n in range(40))
        twins = [bots.create("random", seed=seed) for seed in seeds]
    else:
        last = ["rock", "paper", "scissors"].index(theirs[-1])
        twins = [twin for twin in twins if twin.choose() == last]
        for twin in twins:
            twin.observe(last, 0)
    return (twins[0].choose() + 1) % 3 if twins else 0
"""


@pytest.fixture(autouse=True)
def _course(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"class/ada.py": PAPER, "r.toml": BY_CHANCE}))


def command(*arguments):
    result = CliRunner().invoke(main, [*arguments, "--rubric=r.toml"])
    assert "Error" not in result.output
    return result.output


def marks_in(folder):
    return Path(folder, "marks.csv").read_text("utf-8")


def autograded(*options):
    command("check", "class", "--gradescope=results.json", *options)
    return json.loads(Path("results.json").read_text())["score"]


def test_a_bot_that_knows_the_rubrics_seed_wins_only_in_practice():
    write(Path(), {"r.toml": tasks(("random", 750))})
    opponent = check("class", rubric="r.toml").rubric.tasks[0].against
    write(Path(), {"class/ada.py": CHEAT.format(opponent.fingerprint)})
    assert check("class", rubric="r.toml").points == autograded("--seed=1") == 1
    assert points(grade("class", rubric="r.toml", seed=1)) == {"ada": 1}
    assert (points(grade("class", rubric="r.toml")), autograded()) == ({"ada": 0}, 0)


def test_the_marks_repeat_in_a_new_folder_and_in_one_that_has_moved():
    command("grade", "class", "--out=out")
    grade("class", rubric="r.toml").save("fresh")
    assert marks_in("fresh") == (first := marks_in("out"))
    write(secret_file().parent, {secret_file().name: "f" * 32})  # as on another computer
    shutil.copytree("out", "moved")
    (marks := grade("class", rubric="r.toml")).save("elsewhere")
    marks.save("moved")
    command("grade", "class", "--out=out", "--seed=5")
    assert marks_in("out") != first
    command("grade", "class", "--out=out")
    assert marks_in("out") == marks_in("moved") == first != marks_in("elsewhere")


def test_gradescope_repeats_a_mark_only_for_the_same_files():
    first = autograded()
    assert autograded() == first
    assert autograded(f"--seed={seed_for_autograder(Path('class'))}") == first
    seeds = {seed_for_autograder(Path("class"))}
    for content in ("", "the throws that I saw"):
        seeds.add(seed_for_autograder(write(Path("class"), {"notes.txt": content})))
    Path("class/notes.txt").rename("class/rock-rock-paper.txt")
    assert len({*seeds, seed_for_autograder(Path("class"))}) == 4


def test_no_page_shows_the_seed():
    marks = grade("class", rubric="r.toml")
    pages = [*feedback(marks, Path("out")).values(), Path("out/summary.html").read_text("utf-8")]
    seed = secret_seed("Bot homework")
    assert seed.bit_length() > 120
    assert f"{seed:032x}" in Path("out/rps-grading.json").read_text()
    for text in (*pages, marks_in("out"), repr(marks), marks._repr_html_()):
        assert str(seed) not in text
        assert f"{seed:x}" not in text


@pytest.mark.parametrize("out", ["class", "class/out"])
def test_a_bot_cannot_read_where_the_seed_is_kept(out):
    grade("class", rubric="r.toml").save(out)
    paths = {"bo": secret_file(), "cy": Path(out, "rps-grading.json").resolve()}
    spies = {f"{name}.py": bot(f"open({str(path)!r}); return 0") for name, path in paths.items()}
    spies["di.py"] = bot(
        "assert not glob.glob('**/*.json', recursive=True); return 0", "import glob"
    )
    write(Path("class"), spies)
    found = notes(grade("class", rubric="r.toml"))
    assert ["tried to read" in found[name] for name in ("bo", "cy")] == [True, True]
    assert found["di"] == ""


def test_the_first_run_makes_a_secret_and_a_damaged_one_is_refused():
    seeds = set()
    for _ in range(2):
        secret_file().unlink()
        seeds |= {secret_seed("a"), secret_seed("a"), secret_seed("b")}
    assert len(seeds) == 4
    secret_file().write_text("1")
    with pytest.raises(ValueError, match="is damaged: delete that file"):
        secret_seed("a")


def test_numpy_gets_all_of_a_seed():
    assert numpy_seed(1) != numpy_seed(1 + 2**63)
