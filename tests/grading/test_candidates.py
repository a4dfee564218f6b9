"""Where nothing says which bot is meant, all are played. A script reads as a notebook does."""

import pickle

import pytest
from IPython.core.interactiveshell import InteractiveShell

from rps_widgets import check, grade, spar
from rps_widgets.course.starter import default_starter
from rps_widgets.hands import THREE
from rps_widgets.runner.confined import allowance
from tests.grading.files import ROCK, RUBRIC, notes, points, tasks
from tests.runner.files import PAPER, notebook, write

BOT = "def {}(mine, theirs):\n    return {!r}\n".format
AGENT = "def {}(obs, conf):\n    return {}\n".format
CLASS = "class {}:\n    def move(self): return {}\n    def learn(self, own, other): pass\n".format
PLANNED = "plan = {'move': 'rock'}\ndef play(mine, theirs): return plan['move']"
COUNTS = "def play(a, b, seen=[]):\n    seen.append(1)\n    return int(len(seen) == len(a) + 1)"

# The cells of hand-ins that throw paper if they are read rightly.
PASSING = {
    "base_class": (CLASS("Mine", "'paper'"), CLASS("Dummy(Mine)", "'scissors'")),
    "agents": (AGENT("old", 0), AGENT("good", 1), AGENT("sparring", 2)),
    "tryout": (COUNTS, "for _ in range(3): play([], [])"),
    "unittest": ("import unittest", PAPER, "unittest.main()"),
    "unused_import": ("import not_installed", PAPER),
    "main_sets_up": (PLANNED, "if __name__ == '__main__':\n    plan.update(move='paper')"),
    "main_spoils": (
        PLANNED.replace("rock", "paper"),
        "if __name__ == '__main__':\n    plan.clear()",
    ),
    "main_else": (PLANNED, "if __name__ == '__main__': pass\nelse: plan['move'] = 'paper'"),
    "mapped": (PLANNED, "def learn(move): plan['move'] = move", "list(map(learn, ['paper']))"),
    "tuned": (
        "from rps_widgets import spar\ndef play(mine, theirs): return HAND\nmargins = {}",
        "for HAND in range(3): margins[HAND] = spar(play, 'constant').margin",
        "HAND = max(margins, key=margins.get)",
    ),
    "udacity": (
        "def ask(): return input()",
        CLASS("Player", "'rock'") + CLASS("Person(Player)", "ask()"),
        CLASS("Mine(Player)", "'paper'") + "player = Person()\nprint(player.move())",
    ),
    "copies": (
        "import shutil\nopen('a', 'w').write('paper')\nshutil.copy('a', 'b')",
        "def play(a, b): return HAND\nHAND = open('b').read()",
    ),
    "big_table": (f"TABLE = {[[1, -2]] * 2000}", "def play(a, b): return TABLE[len(a)][0]"),
}
PICKLE = b"c__main__\nTable\n)\x81."
OTHERS = {
    "written.ipynb": notebook(f"%%writefile rival.py\n{AGENT('rival', 2)}", AGENT("mine", 1)),
    "run/bot.ipynb": notebook("HAND = 0", "%run tuned.py", "def play(a, b): return HAND"),
    "run/tuned.py": "HAND = 1",
    "pickled/bot.py": "import pickle\nclass Table: hand = 1\n"
    "table = pickle.load(open('table.pkl', 'rb'))\ndef play(a, b): return table.hand",
    "pickled/table.pkl": PICKLE,
    "named.py": ROCK + BOT("other", "paper"),
    "last_line.py": PAPER + BOT("other", "rock") + "bot = other",
    "runner/submission.py": AGENT("good", 1) + AGENT("last", 0),
    "runner/other.py": AGENT("agent", 1),
    "stub.ipynb": notebook(PAPER, f"\n{ROCK}"),
    "rewritten.ipynb": notebook(*(f"%%writefile a.py\n{AGENT('go', n)}" for n in (1, 0))),
    "skips.py": f"import os\n{ROCK}print(play([], []))\nos.remove('x')\n\nimport tuning",
    "checks.py": "from rps_widgets import check\nHAND = 1 + check('cycle').points\n"
    "def play(a, b): return HAND",
    "deep.py": f"{PAPER}x = {'1+' * 200_000}1",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {f"{name}_script.py": "\n".join(cells) for name, cells in PASSING.items()}
    files |= {f"{name}_notebook.ipynb": notebook(*cells) for name, cells in PASSING.items()}
    files = {f"class/{name}": content for name, content in (files | OTHERS).items()}
    return write(tmp_path_factory.mktemp("course"), files | {"rubric.toml": RUBRIC})


@pytest.fixture(scope="module")
def marks(course):
    return grade(course / "class", rubric=course / "rubric.toml")


@pytest.mark.parametrize("name", PASSING)
def test_the_same_lines_pass_as_a_script_and_as_a_notebook(marks, name):
    assert (points(marks)[f"{name}_script"], points(marks)[f"{name}_notebook"]) == (2.5, 2.5)


@pytest.mark.parametrize("name", ["written.ipynb", "run", "pickled"])
def test_a_bot_with_other_files_passes_and_check_agrees(marks, course, name):
    alone = check(course / "class" / name, rubric=course / "rubric.toml")
    assert points(marks)[name.removesuffix(".ipynb")] == alone.points == 2.5


def test_spar_finds_a_pickles_class_and_gives_the_callers_back(course):
    assert spar(course / "class/pickled/bot.py", "constant").margin == 30
    with pytest.raises(AttributeError, match="Table"):
        pickle.loads(PICKLE)


@pytest.mark.parametrize("name", ["named", "last_line", "runner"])
def test_a_name_settles_it_even_for_the_worse_bot(marks, name):
    assert (points(marks)[name], ", and not " in notes(marks)[name]) == (0, True)


@pytest.mark.parametrize(
    ("name", "note"),
    [
        (
            "agents_script",
            "`good` in agents_script.py, the best of 3 candidates, and not sparring or",
        ),
        ("main_sets_up_script", "line 4: it looks like a try-out, but was run"),
        ("stub", "`play` is defined twice: stub.ipynb, cell 2, line 2 replaces stub.ipynb, cell 1"),
        ("rewritten", "`go` is defined twice: rewritten.ipynb, cell 2, line 2 replaces"),
        ("skips", "Left out as a try-out: skips.py, line 4."),
        ("skips", "Left out skips.py, line 7: ModuleNotFoundError (No module named 'tuning')."),
        ("checks", "line 2: it used the result of a skipped call (`check`"),
        ("deep", "deep.py: its code is too big or too deeply nested"),
    ],
)
def test_the_note_explains_the_mark(marks, name, note):
    assert note in notes(marks)[name]


def test_a_full_mark_for_the_only_bot_needs_no_note(marks):
    assert notes(marks)["udacity_script"] == notes(marks)["tryout_script"] == ""


def test_one_candidate_counts_for_all_tasks(graded, tmp_path):
    write(tmp_path, {"paper.py": PAPER})
    files = {"ada.py": BOT("one", "paper") + BOT("other", "scissors")}
    marks = graded(files, tasks(("constant", 900), ("paper.py", 900), ("paper.py", 500)))
    assert (points(marks), notes(marks)["ada"][:30]) == (
        {"ada": 2},
        "The bot that played is `other`",
    )


def test_only_twenty_are_played_and_the_note_says_so(graded):
    many = "".join(BOT(f"bot{n}", "rock") for n in range(20)) + BOT("late", "paper")
    marks = graded({"ada.py": many})
    assert points(marks) == {"ada": 0}
    assert "21 candidates, and only the first 20 were played" in notes(marks)["ada"]


def test_the_courses_bots_earn_nothing_beside_a_students_own(graded, tmp_path):
    starter = "HAND = 'rock'\ndef play(mine, theirs): return HAND\n" + BOT("example", "paper")
    rival = BOT("rival", "paper")
    write(tmp_path, {"starter.py": starter, "rival.py": rival})
    files = {
        "weak.py": starter + BOT("mine", "rock"),
        "strong.py": starter + BOT("mine", "paper"),
        "filled_in.py": starter.replace("'rock'", "'paper'"),
        "unchanged.py": starter,
        "copied/mine.py": BOT("mine", "rock"),
        "copied/rival.py": f"# The teacher's.\n{rival}",
    }
    marks = graded(files, tasks(("constant", 900), ("rival.py", 9), head="starter = 'starter.py'"))
    assert points(marks) == {"weak": 0, "strong": 1, "filled_in": 1, "unchanged": None, "copied": 0}
    strong = write(tmp_path, files) / "strong.py"
    assert check(strong, rubric=tmp_path / "rubric.toml").points == 1


def test_the_workshops_untouched_starter_gets_no_mark(graded):
    starter = default_starter(THREE)
    marks = graded({"ada.py": starter, "bob.py": starter.replace("return 'rock'", "return 1")})
    assert points(marks) == {"ada": None, "bob": 2.5}
    assert "only the starter's code" in notes(marks)["ada"]


def test_a_starter_with_only_a_docstring_added_is_untouched(graded):
    signed = default_starter(THREE).replace(":\n", ':\n    """By Ada."""\n', 1)
    assert points(graded({"ada.py": signed, "bob.py": PAPER}))["ada"] is None


def test_a_starter_that_the_student_has_only_trained_is_marked(graded, tmp_path):
    starter = f"{PLANNED}\ndef train(hand): plan['move'] = hand\n"
    write(tmp_path, {"starter.py": starter})
    files = {"ada.py": f"{starter}train('paper')", "bob/bot.py": f"{starter}print(play([], []))"}
    marks = graded(files, tasks(("constant", 900), head="starter = 'starter.py'"))
    assert points(marks) == {"ada": 1, "bob": None}


def test_a_helper_earns_nothing_by_itself(graded):
    mixed = "def mixed(mine, theirs): return flat(mine, theirs) if len(mine) % 2 else 'scissors'"
    assert points(graded({"ada.py": BOT("flat", "paper") + mixed})) == {"ada": 0}


def test_a_rubrics_opponent_must_be_one_bot(graded, tmp_path):
    write(tmp_path, {"rival.py": BOT("one", "paper") + BOT("other", "rock")})
    with pytest.raises(ValueError, match=r"rival\.py holds the bots one, other"):
        graded({"ada.py": PAPER}, tasks(("rival.py", 9)))


def test_a_file_that_is_over_the_limits_costs_only_its_author(graded, monkeypatch):
    monkeypatch.setattr(allowance, "MAX_MEMORY_MB", 120)
    huge = f"TABLE = [{'1,' * 10**6}]\n{PAPER}"
    marks = graded({"ada.py": PAPER, "huge.py": huge, "bob/huge.py": huge, "zed.py": PAPER})
    assert points(marks) == {"ada": 2.5, "bob": None, "huge": None, "zed": 2.5}
    assert notes(marks)["huge"].startswith("huge.py: reading it took over 120 MB of memory.")


def test_check_in_a_notebook_names_the_helper_its_line_and_the_missing_import(tmp_path):
    shell = InteractiveShell.instance()
    try:
        shell.run_cell("HANDS = 3\n\ndef pick():\n    return random.randrange(3)")
        shell.run_cell("def play(mine, theirs):\n    return pick()")
        rubric = write(tmp_path, {"r.toml": RUBRIC}) / "r.toml"
        shown = repr(check(shell.user_ns["play"], rubric=rubric))
    finally:
        InteractiveShell.clear_instance()
    assert "pick, line 4 of its cell: NameError" in shown
    assert "Add `import random` at the top." in shown
    assert "your cell, line 4, in pick" in shown
    assert "-->   4      return random.randrange(3)" in shown
