"""No bot can read, steer or slow another, and no name is luckier than another."""

import pytest

from rps_widgets import tournament
from rps_widgets.arena import running
from rps_widgets.runner.confined import allowance, launcher
from rps_widgets.runner.confined import runner as match_runner
from tests.runner.files import PAPER, bot

THREAD = "from threading import Thread"
DICE = bot("return random.choice(['rock', 'paper', 'scissors'])", "import random")
LOOKS_FOR_OTHERS = """
    import gc, sys
    def play(mine, theirs):
        frame, things = sys._getframe(), [obj for obj in gc.get_objects() if type(obj) is not type]
        while frame := frame.f_back:
            things += frame.f_locals.values()
        found = any(type(obj).__module__.startswith("rps_widgets.bots.champion") for obj in things)
        found |= any(type(obj) is dict and obj.get("SECRET") == 7 for obj in things)
        return "paper" if found else "rock"
"""


def test_no_opponent_can_be_found_in_a_bots_process(folder):
    path = folder({"spy.py": LOOKS_FOR_OTHERS, "ada.py": f"SECRET = 7\n{PAPER}"})
    results = tournament(path / "spy.py", against=["champion", path / "ada.py"], throws=3)
    for opponent in ("champion", "ada"):
        assert {own for own, _ in results.moves("spy", opponent)} == {"rock"}


def test_each_entrant_has_a_process_of_its_own(folder, tmp_path_factory):
    marks = tmp_path_factory.mktemp("marks")
    mark = "import os; x = os.makedirs(os.path.join({!r}, str(os.getpid()), {!r}), exist_ok=True)"
    files = {f"{name}.py": bot("return x or 0", mark.format(str(marks), name)) for name in "abc"}
    assert tournament(folder(files), throws=3, sandbox=False).errors == {}
    assert sorted([mark.name for mark in process.iterdir()] for process in marks.iterdir()) == [
        ["a"],
        ["b"],
        ["c"],
    ]


def test_a_patched_generator_decides_no_other_match(folder):
    def moves(head):
        path = folder({"aaa.py": bot("return 0", head), "dice.py": DICE, "paper.py": PAPER})
        return tournament(path, throws=30, seed=1).moves("dice", "paper")

    assert moves("import random; random.Random.choice = lambda *_: 'rock'") == moves("")


def test_a_leftover_thread_costs_only_its_owners_time(against_rock):
    owner = bot("Thread(target=sum, args=[range(10**12)]).start()\nreturn 0", THREAD)
    results = against_rock({"owner.py": owner, "ada.py": PAPER}, repeats=1, time_limit=1)
    assert list(results.errors) == ["owner"]
    assert "out of time" in results.errors["owner"]


def test_a_childs_memory_counts_against_its_owner(against_rock, monkeypatch):
    monkeypatch.setattr(allowance, "MAX_MEMORY_MB", 150)
    child = "import threading; food = b'x' * 2 * 10**8; threading.Event().wait()"
    owner = bot(f"subprocess.run([sys.executable, '-c', {child!r}])", "import subprocess, sys")
    errors = against_rock({"owner.py": owner}, repeats=1, time_limit=60).errors
    assert "over 150 MB of memory" in errors["owner"]


@pytest.mark.parametrize("source", [bot("return theirs[-1] if theirs else 1"), DICE])
def test_the_same_code_gets_the_same_score_under_any_name(against_rock, source):
    results = against_rock(dict.fromkeys(["ada.py", "bob.py", "zed.py"], source), against="markov")
    assert len({row.score for row in results.standings}) == 1


def test_a_renamed_bot_keeps_its_score_among_all_pairs(folder):
    dice = folder({"dice.py": DICE}) / "dice.py"

    def score(name):
        results = tournament({name: dice, "m": "markov", "n": "random"}, throws=50, seed=1)
        return next(row.score for row in results.standings if row.name == name)

    assert score("a") == score("z")


def test_it_does_not_matter_how_the_matches_are_grouped(folder, monkeypatch):
    shared = "import scipy_like\ndef play(mine, theirs): return scipy_like.draw()"
    draw = "import sys\ndef draw(): return sys.modules['random'].randrange(3)"
    path = folder({"dice.py": DICE, "shared.py": shared, "scipy_like.py": draw})

    def grades():
        return tournament([path, "markov"], throws=40, repeats=2, seed=1).to_csv()

    in_step = grades()
    monkeypatch.setattr(match_runner, "MAX_MATCHES_IN_STEP", 1)
    monkeypatch.setattr(launcher, "CAN_FORK", False)  # as on Windows
    monkeypatch.setattr(running, "max_processes", lambda _: 2)
    assert grades() == in_step
