"""Every way of writing a bot gets its right margin in 100 throws against rock."""

import random
from functools import partial
from random import choice

import numpy as np
import pytest

from rps_widgets import bots, tournament
from tests.runner.files import PAPER, notebook, write

CASES = {
    "plain.py": (PAPER, 100),
    "LOUD.PY": ("def play(a, b): return '  Scissors\\n'", -100),
    "Zoë Ng.py": ("\ufeff# é\r\ndef play(mine, theirs):\r\n\treturn 'P'\r\n".encode(), 100),
    "cookie.py": (f"# coding: latin-1\n# é\n{PAPER}".encode("latin-1"), 100),
    "any_name.py": ("def my_bot(me, you): return you[-1] if you else 'paper'", 1),
    "helpers_around.py": (
        f"def count(mine, theirs): return 7\n{PAPER}def beats(a, b): return True",
        100,
    ),
    "long_names.py": ("def play(previous_mine, previous_theirs): return 'paper'", 100),
    "reads_input.py": (
        f"{PAPER}if __name__ == '__main__':\n    output = play([], [input()])",
        100,
    ),
    "counts.py": (
        """
        calls = 0
        def play(mine, theirs):
            global calls
            calls += 1
            return "paper" if calls <= 30 else "rock"
        """,
        30,
    ),
    "stars.py": (
        "from math import *\nfrom random import *\nimport os.path as p\n"
        "def play(mine, theirs): return choice([floor(pi) - len(p.join('a', ''))])",
        100,
    ),
    "klass.py": (
        """
        from __future__ import annotations
        from dataclasses import dataclass
        @dataclass
        class Mine:
            hands: int
            last: int = 2
            def choose(self): return (self.last + 1) % self.hands
            def observe(self, own, other): self.last = other
        """,
        99,
    ),
    "kaggle_fields.py": (
        """
        import numpy as np
        def reply(obs, conf):
            assert (conf["signs"], conf.episodeSteps, conf.actTimeout) == (3, 101, 1)
            assert ("lastOpponentAction" in obs) == (obs.step > 0) and obs.remainingOverageTime
            return np.int32(1 if obs["reward"] < 40 else obs.get("lastOpponentAction"))
        def play(a, b): return None
        """,
        40,
    ),
    "kaggle_short.py": ("def f(o, c): return 1 if o.step % 2 else 0", 50),
    "kaggle_one.py": ("def helper(x): return 0\ndef go(state): return 1", 100),
    "kaggle_none.py": ("def agent(): return 2", -100),
    "kaggle_object.py": (
        "class A:\n    def __call__(self, observation, configuration): return 1\nmine = A()",
        100,
    ),
    "kaggle_no_move.py": ("def agent(obs, conf): return 1 if obs.step else None", 99),
    "kaggle_score.py": (
        """
        from kaggle_environments.envs.rps.utils import get_score
        def agent(obs, conf):
            table = [0] * conf.episodeSteps
            table[obs.step + 1] = conf.tieRewardThreshold
            return max(range(3), key=lambda move: get_score(move, 0))
        """,
        100,
    ),
    "udacity.py": (
        """
        class Player:
            def move(self): return "rock"
            def learn(self, my_move, their_move): pass
        class Human(Player):
            def move(self): return input()
        class Counter(Player):
            answer = "scissors"
            def move(self): return self.answer
            def learn(self, my_move, their_move): self.answer = {"rock": "paper"}[their_move]
        def beats(left, right): return (left, right) == ("paper", "rock")
        print(beats(Human().move(), Counter().move()))
        """,
        98,
    ),
    "contest_reads.py": ("output = 'P' if output else 'R' if input == '' else 'S'", 99),
    "contest.py": (
        """
        def play(move): return {"R": "P", "P": "S", "S": "R"}[move]
        if not input:
            seen = 0
            output = "S"
        else:
            seen += 1
            output = play(input) if seen < 20 else "R"
        """,
        18,
    ),
    "contest_deaf.py": ("def pick(): return 'P'\noutput = pick()", 100),
    "camp.py": (
        """
        def player(prev_play, opponent_history=[]):
            opponent_history.append(prev_play)
            assert opponent_history == [""] + ["R"] * (len(opponent_history) - 1)
            return "P" if len(opponent_history) <= 25 else "R"
        """,
        25,
    ),
    "magics.ipynb": (
        notebook(
            "%matplotlib inline\n!echo hello\nfiles = !ls\nlen?\ndisplay(1)",
            "%%bash\nexit 1",
            "%%time\ndef play(mine, theirs):\n    return (len(mine)\n        % 2) * MOVE",
            "BASE = 1",
            "MOVE = BASE",
            "from rps_widgets import tournament\nresults = tournament([play, 'cycle'])",
            "play([], [input()])",
        ),
        50,
    ),
    "writefile.IPYNB": (
        b"\xef\xbb\xbf" + notebook("%%writefile submission.py\ndef agent(obs, conf): return 1"),
        100,
    ),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    write(folder, {name: content for name, (content, _) in CASES.items()})
    return tournament(folder, against="constant", throws=100, repeats=3, seed=1)


@pytest.mark.parametrize("file", CASES)
def test_a_file_gets_its_margin_in_every_match(results, file):
    name = file.rpartition(".")[0]
    assert results.errors.get(name) is None
    assert results.margin(name, "constant") == CASES[file][1]


def test_stray_files_are_passed_over(against_rock, tmp_path):
    (tmp_path / "old.py").mkdir()
    strays = dict.fromkeys(["notes.md", "._ada.py", "__init__.py", "ada.py~", ".DS_Store"], b"\0")
    assert [row.name for row in against_rock({"ada.py": PAPER, **strays}).standings] == ["ada"]


def test_a_helper_beside_a_bot_is_imported_afresh_and_hides_no_module(
    against_rock, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    results = against_rock(
        {
            "ada.py": "import json, random, tools\n"
            "def play(mine, theirs):\n"
            "    tools.seen.append(json.dumps(random.random()))\n"
            "    return 'paper' if len(tools.seen) <= 10 else 'rock'",
            "tools.py": "seen = []",
            "random.py": PAPER,
            "json.py": PAPER,
        }
    )
    assert [results.margin(name, "constant") for name in ("ada", "random", "json")] == [
        10,
        100,
        100,
    ]


def test_bots_that_share_a_name_are_told_apart(folder):
    files = folder({"ada.py": PAPER, "ada.ipynb": notebook(PAPER), "cycle.py": PAPER})
    results = tournament([files, "cycle", lambda m, t: 0, lambda m, t: 1], throws=10)
    assert {row.name for row in results.standings} == {
        *("ada.py", "ada.ipynb", "cycle", "cycle (built-in)", "<lambda>", "<lambda> (2)")
    }
    assert results.margin("<lambda> (2)", "<lambda>") == 10


def test_five_hands(against_rock):
    files = {
        "spock.py": "def play(mine, theirs): return 'Spock'",
        "lizard.py": "def agent(obs, conf): return conf.signs - 1",
        "camp.py": "def player(prev_play): return 'P'",
    }
    results = against_rock(files, hands=5)
    assert (results.margin("spock", "constant"), results.margin("lizard", "constant")) == (
        100,
        -100,
    )
    assert "play with rock, paper and scissors" in results.errors["camp"]


SEEN = []


def remembers(mine, theirs):
    SEEN.append(1)
    return "paper" if len(SEEN) <= 5 else "rock"


class Countdown:
    def __init__(self, left=7):
        self.left = left

    def choose(self):
        return int(self.left > 0)

    def observe(self, own, other):
        self.left -= 1


def test_functions_classes_and_objects_start_afresh_in_each_match():
    entrants = {
        "function": remembers,
        "class": Countdown,
        "object": Countdown(9),
        "partial": partial(lambda move, mine, theirs: move, "paper"),
        "built-in": bots.create("constant"),
    }
    results = tournament(entrants, against="constant", throws=100)
    assert [results.margin(name, "constant") for name in entrants] == [5, 7, 9, 100, 0]
    assert SEEN == []


def test_a_functions_chance_comes_from_the_seed_however_it_is_imported():
    def inside(mine, theirs):
        import random

        random.seed(1)  # which must not reach the opponent
        return random.randrange(3)

    entrants = {
        "module": lambda mine, theirs: random.randrange(3),
        "name": lambda mine, theirs: choice("rps"),
        "numpy": lambda mine, theirs: np.random.randint(3),
        "inside": inside,
    }
    first = tournament(entrants, throws=60, seed=1, workers=1)
    random.random()
    assert first.to_csv() == tournament(entrants, throws=60, seed=1, workers=2).to_csv()
    for name in ("module", "name", "numpy"):
        assert first.moves(name, "inside", 0) != first.moves(name, "inside", 1)
        assert len({own for own, _ in first.moves(name, "inside")[1:]}) == 3
