"""A notebook's bot runs as it is written, without its try-outs."""

import json
from pathlib import Path

import pytest

from rps_widgets import tournament
from tests.runner.files import PAPER, notebook, write

HOMEWORK = Path(__file__).parents[2] / "notebooks" / "homework.ipynb"
PLANNED = "plan = {'move': 'rock'}\ndef play(mine, theirs): return plan['move']"
LEARNER = (
    "class Learner:\n  hand = 0\n  def train(self): self.hand = 1\n"
    "  def choose(self): return self.hand\n  def observe(self, a, b): pass\nbot = Learner()"
)
AGENT = "def agent(obs, conf): return MOVE"

# Each of these throws paper if it is read rightly.
CASES = {
    "late_setting": (PLANNED, "plan['move'] = 'paper'"),
    "late_method": (PLANNED, "plan.update(move='paper')"),
    "late_call": (PLANNED, "def train(): plan['move'] = 'paper'", "train()"),
    "late_argument": (PLANNED, "def train(table): table['move'] = 'paper'", "train(plan)"),
    "late_alias": (PLANNED, "same = plan", "same['move'] = 'paper'"),
    "late_row": ("rows = [{}]\ndef play(a, b): return rows[0]['m']", "for r in rows: r['m'] = 1"),
    "late_loop": (PLANNED, "for move in ['scissors', 'paper']:\n    plan['move'] = move"),
    "late_tuple": (PLANNED, "for table in (plan, {}): table['move'] = 'paper'"),
    "late_trainer": (
        PLANNED,
        "class T:\n  def __init__(s, t): s.t = t\n  def fit(s): s.t['move'] = 'paper'",
        "trainer = T(plan)\ntrainer.fit()",
    ),
    "late_helper": (
        "%%writefile fills.py\ndef fill(t): t['move'] = 1",
        PLANNED,
        "import fills\nfills.fill(plan)",
    ),
    "late_file": (
        "with open('m.txt', 'w') as file: file.write('paper')",
        "def play(mine, theirs): return open('m.txt').read()",
    ),
    "late_constructor": (PLANNED, "class T:\n  def __init__(s, t): t['move'] = 'paper'", "T(plan)"),
    "set_by_exec": ("exec('MOVE = 1')", AGENT),
    "set_in_globals": ("globals()['MOVE'] = 1", AGENT),
    "trained_in_a_loop": (LEARNER, "for epoch in range(2): loss = bot.train()"),
    "trained_by_function": (LEARNER, "def prepare(model): model.train()", "prepare(bot)"),
    "same_loop_variable": (
        PLANNED,
        "for m in 'ab': print(play([m], [m]), missing)",
        "for m in ['paper']: plan.update(move=m)",
    ),
    "tryout_loop": ("m = 'paper'\ndef play(a, b): return m", "for m in 'rs': play([m], [m])"),
    "colab": ("import os\nos.chdir('/content/drive/MyDrive')", PAPER),
    "redefined": (PLANNED, "print(play([], []))", PAPER),
    "tryout_above": ("print(play([], []))", PAPER),
    "tryout_between": (PLANNED, "assert play([], []) == 'lizard'", "plan['move'] = 'paper'"),
    "tryout_with_state": (
        "seen = []\ndef play(mine, theirs):\n    seen.append(1)\n"
        "    return 'paper' if len(seen) == len(mine) + 1 else 'rock'",
        "for _ in range(5): play([], [])",
    ),
    "tryout_reuses_a_name": (
        "move = 'paper'\ndef play(mine, theirs): return move",
        "import not_installed\nscore = not_installed.evaluate(play)\nprint(score)",
    ),
    "scratch": ("this is no Python", PAPER, "1 / 0", "print(missing)"),
    "bare_magics": ("pip install numpy", "cd ..\nls", "matplotlib inline\nMOVE = 1", AGENT),
    "awaits": ("import asyncio\nMOVE = await asyncio.sleep(0, 1)", AGENT),
    "get_ipython": ("get_ipython().system('exit 1')\nMOVE = 1 if get_ipython() else 0", AGENT),
    "header": ("import not_installed", f"%%writefile submission.py\nMOVE = 1\n{AGENT}"),
    "own_globals": (
        f"%%writefile submission.py\nMOVE = 1\n{AGENT}",
        f"%%writefile rival.py\nMOVE = 2\n{AGENT}",
    ),
    "written_helper": (
        "%%writefile tools.py\nMOVE = 1",
        "%%writefile submission.py\nfrom tools import MOVE",
        f"%%writefile -a submission.py\n{AGENT}",
    ),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    files = {f"{name}.ipynb": notebook(*cells) for name, cells in CASES.items()}
    homework = json.loads(HOMEWORK.read_bytes())
    homework["cells"].append({"cell_type": "code", "source": PAPER})
    files["homework.ipynb"] = json.dumps(homework).encode()
    files["broken.ipynb"] = notebook(PLANNED, "def play(mine, theirs)\n    return 'paper'")
    files["unsure.ipynb"] = notebook(
        PLANNED, "for _ in 'ab': plan.update(move='paper', a=play([], []))"
    )
    folder = write(tmp_path_factory.mktemp("class"), files)
    return tournament(folder, against="constant", throws=10, repeats=1)


@pytest.mark.parametrize("name", [*CASES, "homework"])
def test_a_notebook_plays_the_bot_that_its_author_meant(results, name):
    assert results.errors.get(name) is None
    assert results.margin(name, "constant") == 10


def test_a_broken_last_version_does_not_let_an_earlier_one_play(results):
    assert results.errors["broken"].startswith("broken.ipynb, cell 2, line 1: SyntaxError")


def test_a_tryout_that_also_sets_the_bot_up_is_run_and_named(results):
    assert results.margin("unsure", "constant") == 10
    assert "Check unsure.ipynb, cell 2, line 1: it looks like a try-out" in results.played["unsure"]
    assert [name for name, played in results.played.items() if "Check" in played] == ["unsure"]
