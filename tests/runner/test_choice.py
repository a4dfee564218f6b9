"""Which function of a file is the bot. Nothing is run here, so there can be many cases."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps_widgets.runner.submissions.folders import read_file
from tests.runner.files import PAPER, notebook, write

STRATEGY = "def strategy(me, you):\n    return counter(you[-1]) if you else 'paper'\n"
HELPERS = [
    "def counter(move):\n    return {'rock': 'paper'}.get(move, 'rock')\n",
    "def name():\n    return 'Team Rock'\n",
    "def beats(own, other):\n    return (own, other) == ('paper', 'rock')\n",
    "def winner(left, other):\n    return 0 if left == other else 1\n",
    "def describe(mine, theirs):\n    return f'{len(mine)} rounds'\n",
    "def show(mine, theirs):\n    print(mine[-1], theirs[-1])\n",
    "def simulate(bot, rounds):\n    return sum(bot([], []) == 'rock' for _ in range(rounds))\n",
    "def test_it():\n    assert strategy([], []) == 'paper'\n",
    "def blend(a, b, weight):\n    return a * weight + b\n",
]
AGENT = "def {}(observation, configuration):\n    return {}\n".format
PLAYER = "class Player:\n    def move(self): return 'rock'\n    def learn(self, a, b): pass\n"
HUMAN = "class Human(Player):\n    def move(self): return input()\n"

CHOSEN = {
    "a helper of the same shape below": (
        "def mine(a, b): return usual(a, b) if b else 'rock'\ndef usual(a, b): return b[-1]",
        "mine",
    ),
    "a test called play": (
        f"{STRATEGY}def play(rounds):\n    for _ in range(rounds): print(strategy([], []))",
        "strategy",
    ),
    "a bot that is named last": (f"{PAPER}{STRATEGY}bot = strategy", "bot"),
    "anything that is named last": (f"{PAPER}bot = Brain().go", "bot"),
    "a try-out called output": ("def f(a, b): return 'paper'\noutput = f([], [])", "f"),
    "a driver called play": (
        f"{STRATEGY}def play(n=9):\n  for _ in range(n): m = strategy([], [])\n  return m",
        "strategy",
    ),
    "a closure": ("def make(n):\n  def f(obs, c): return n\n  return f\nmine = make(1)", "mine"),
    "Kaggle's last agent": (AGENT("agent", 0) + AGENT("better", 1), "better"),
    "Project Lead The Way's move above its helper": (
        "def flat(my_history, their_history): return 'p'\n"
        "def move(my_history, their_history): return flat(my_history, their_history)",
        "move",
    ),
    "Kaggle's agent above a helper": (AGENT("go", "one(1)") + "def one(x): return x", "go"),
    "Kaggle's agent above its part": (
        AGENT("go", "part(observation, configuration)") + AGENT("part", 1),
        "go",
    ),
    "a course's only computer player": (PLAYER + HUMAN, "Player"),
    "a subclass of the starter": (
        f"{PLAYER}class Mine(Player):\n    def move(self): return 'paper'\n{HUMAN}",
        "Mine",
    ),
}
OPEN = {
    "a third parameter": (
        "def dice(): return 'rock'\ndef play(mine, theirs, memory): return dice()",
        "`play(mine, theirs, memory)` looks like the bot",
    ),
    "a method": (
        "def rival(mine, theirs): return 'rock'\nclass B:\n  def play(s, a, b): return 'paper'",
        "`play(s, a, b)` looks like the bot",
    ),
    "helpers alone": ("".join(HELPERS[1:4]), "no bot was found"),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")

    def entrant(content, name="ada.py"):
        return read_file(Path(write(folder, {name: content}), name))

    return entrant


@given(st.lists(st.sampled_from(HELPERS), unique=True), st.integers(0, len(HELPERS)))
def test_the_bot_is_found_wherever_it_stands_among_helpers(read, helpers, place):
    entrant = read("".join([*helpers[:place], STRATEGY, *helpers[place:]]))
    assert (entrant.bot, entrant.problem) == ("strategy", "")


@pytest.mark.parametrize("case", CHOSEN)
def test_shape_and_the_call_graph_decide(read, case):
    source, expected = CHOSEN[case]
    entrant = read(source)
    assert (entrant.bot, entrant.problem) == (expected, "")
    assert entrant.played.startswith(f"{expected} in ada.py")


@pytest.mark.parametrize("case", OPEN)
def test_what_is_no_bot_is_refused_with_the_reason(read, case):
    source, expected = OPEN[case]
    assert expected in read(source).problem


def test_the_other_candidates_are_named(read):
    assert read(AGENT("old", 0) + AGENT("new", 1)).played == (
        "new in ada.py, the best of 2 candidates, and not old"
    )


def test_of_the_files_that_a_notebook_writes_kaggle_runs_the_submission(read):
    cells = (f"%%writefile {name}.py\n{AGENT('agent', 1)}" for name in ("submission", "rival"))
    played = read(notebook(*cells), "ada.ipynb").played
    assert played == "agent in submission.py of ada.ipynb, and not rival.py of ada.ipynb"


def test_written_files_with_nothing_between_them_are_all_candidates(read):
    cells = (f"%%writefile {name}.py\n{AGENT('agent', 1)}" for name in ("one", "two"))
    entrant = read(notebook(*cells), "ada.ipynb")
    assert [bot.path for bot in entrant.candidates] == ["one.py", "two.py"]


@given(st.lists(st.text(st.sampled_from(list("def play():=%!\n\t x1'\\\0")), max_size=30)))
def test_any_cells_give_an_entrant_or_a_reason(read, cells):
    entrant = read(notebook(*cells), "ada.ipynb")
    assert entrant.cells or entrant.problem


def test_a_packages_own_file_is_refused(read):
    assert "only sets up a package" in read("", "__init__.py").problem
