"""A bot's mistake is told to its author, and touches nobody else."""

import math
import sys
import threading

import psutil
import pytest

from rps_widgets import tournament
from rps_widgets.runner.confined import allowance, launcher
from rps_widgets.runner.settings import make_settings
from tests.runner.files import bot, notebook, write
from tests.support import wait_until

BYSTANDERS = {
    "ada.py": "import random\ndef play(mine, theirs):\n"
    "    print(len(mine))\n    return random.choice(['rock', 'paper', 'paper', 'scissors'])",
    "zed.py": "import math, numpy as np\ndef play(mine, theirs):\n"
    "    return int(np.random.randint(math.floor(math.pi)))",
}


FORFEITS = {
    "empty_history.py": (bot("return theirs[-1]"), "line 3: IndexError", "empty in round 1"),
    "late.py": (bot("return ['rock'][len(mine) // 9]"), "line 3: IndexError", "in round 10"),
    "library.py": (bot("return random.choice(mine)", "import random"), "line 3: IndexError"),
    "stops.py": (bot("return next(iter(()))"), "line 3: StopIteration"),
    "interrupts.py": (bot("raise KeyboardInterrupt"), "line 3: KeyboardInterrupt"),
    "recursion.py": (bot("return play(mine, theirs)"), "line 3: RecursionError"),
    "bare_name.py": (bot("return rock"), "line 3: NameError", "quotes"),
    "nothing.py": (bot("pass"), "line 3: it returned None", "Add a `return`"),
    "spelling.py": (bot("return 'papre'"), "'papre'", "Did you mean 'paper'?"),
    "spock.py": (bot("return 'spock'"), "it returned 'spock'"),
    "boolean.py": (bot("return True if mine else 1"), "it returned True in round 2"),
    "floating.py": (bot("return 1.0"), "it returned 1.0", "not a float"),
    "listed.py": (bot("return ['rock']"), "not a list"),
    "array.py": (bot("return np.zeros(2, int)", "import numpy as np"), "not several"),
    "yields.py": (bot("yield 'rock'"), "it returned <generator object play> in round 1"),
    "changes.py": (bot("theirs.append('rock')"), "line 3: TypeError", "read-only"),
    "arguments.py": ("def play(): return 'rock'", "line 1: TypeError", "def play(mine, theirs)"),
    "exits.py": (bot("exit()"), "line 3: it called exit"),
    "exits_early.py": (bot("x", "import sys; x = sys.exit()"), "line 1: it called exit while load"),
    "dies.py": (bot("os._exit(0)", "import os"), "it crashed or quit Python in round 1"),
    "crashes.py": (bot("os.abort()", "import os"), "line 3: it crashed or quit Python"),
    "asks.py": (bot("return input('Move?')"), "line 3: EOFError", "input()"),
    "no_module.py": (bot("not_installed", "import not_installed"), "line 1: ModuleNotFoundError"),
    "colon.py": ("\ndef play(a, b)\n    pass", "line 2: SyntaxError (expected ':')"),
    "print2.py": ("print 'hi'\noutput = 'R'", "line 1: SyntaxError", "Python 2"),
    "xrange2.py": ("if input == '':\n  output = xrange(3)", "line 2: NameError", "Python 2"),
    "unequal2.py": ("if input <> '':\n  output = 'R'", "line 1: SyntaxError", "Python 2"),
    "divides2.py": ("if input == '':\n  output = 'RPS'[3 / 2]", "line 2: TypeError", "Python 2"),
    "range2.py": ("if input == '':\n  output = range(3) + [1]", "line 2: TypeError", "Python 2"),
    "step_zero.py": ("def f(obs, c): return obs.lastOpponentAction", "line 1", "at step 0"),
    "blank.py": ("", "no bot was found"),
    "teacher.py": (bot("rps_widgets.tournament('.')", "import rps_widgets"), "of its own"),
    "utf16.py": (bot("pass").encode("utf-16"), "Save it again as UTF-8"),
    "cut.ipynb": (notebook("x = 1")[:-3], "damaged, or is not a notebook"),
    "cells.ipynb": (notebook("x = 0", bot("return 1 // x", "\n%time 1")), "cell 2, line 4: Zero"),
    "escape.py": (bot("raise ValueError('\\x1b[2J\\n' + 'x' * 9999)"), "(\\x1b[2J\\nxx"),
}
NUISANCES = {
    "seeds.py": bot("random.seed(1); np.random.seed(1)\nreturn 0", "import random, numpy as np"),
    "patches.py": bot(
        "random.choice = lambda _: 'rock'; math.pi = 1\nreturn 0", "import math, random"
    ),
    "patches_numpy.py": bot("np.random.randint = lambda _: 0\nreturn 0", "import numpy as np"),
    "closes.py": bot("sys.stdout.close()\nreturn 0", "import sys"),
    "floods.py": bot("os.write(1, b'x' * 10**6); print('x' * 10**5)\nreturn 0", "import os"),
    "wanders.py": bot("os.chdir(os.sep); sys.setrecursionlimit(60)\nreturn 0", "import os, sys"),
    "lingers.py": bot(
        "return x or 0", "import threading as t; x = t.Thread(target=t.Event().wait).start()"
    ),
}
HANGS = {
    "loop.py": bot("while len(mine) == 5: pass\nreturn 0"),
    "stubborn.py": bot(
        "while len(mine) == 5:\n  try: sleep(9)\n  except BaseException: pass\nreturn 0",
        "from time import sleep",
    ),
    "Zoë.py": bot("return 9 ** 9 ** (9 + len(mine)) if len(mine) == 5 else 0"),
}
OPTIONS = {"throws": 30, "repeats": 1, "seed": 1}


@pytest.fixture(scope="module")
def chaos(tmp_path_factory):
    files = BYSTANDERS | {name: case[0] for name, case in FORFEITS.items()}
    return tournament(write(tmp_path_factory.mktemp("chaos"), files), **OPTIONS)


@pytest.mark.parametrize("file", FORFEITS)
def test_a_forfeit_names_the_file_and_the_cause(chaos, file):
    message = chaos.errors[file.partition(".")[0]]
    assert message.startswith(file)
    assert [part for part in FORFEITS[file][1:] if part not in message] == [], message
    assert len(message) < 400


def test_the_others_stand_as_if_the_forfeiters_had_not_entered(chaos, folder):
    calm = tournament(folder(BYSTANDERS), **OPTIONS)
    assert chaos.standings[:2] == calm.standings
    assert chaos.moves("ada", "zed") == calm.moves("ada", "zed")
    assert len(chaos.errors) == len(FORFEITS)
    assert math.isnan(chaos.margin("ada", "late"))


def test_a_nuisance_plays_on_and_changes_nobodys_moves(folder, capfd):
    def play(files):
        path = folder(BYSTANDERS | files)
        nuisances, bystanders = ([path / name for name in names] for names in (files, BYSTANDERS))
        return tournament(nuisances, against=bystanders, workers=1, **OPTIONS)

    rude, polite = play(NUISANCES), play(dict.fromkeys(NUISANCES, bot("return 0")))
    assert rude.errors == {}
    assert rude.to_csv() == polite.to_csv()
    assert capfd.readouterr() == ("", "")


def test_a_hang_of_any_kind_is_out_of_time(against_rock):
    errors = against_rock(HANGS, time_limit=1, workers=3, repeats=1).errors
    assert sorted(message.partition(" against")[0] for message in errors.values()) == [
        # On Windows the line is reported by a thread, which a loop in C never lets run.
        f"Zoë.py{', line 3' * (sys.platform != 'win32')}: out of time in round 6",
        "loop.py, line 3: out of time in round 6",
        "stubborn.py, line 4: out of time in round 6",
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signal masks")
def test_a_bot_that_is_slow_to_notice_the_interruption_still_tells_its_line(
    against_rock, monkeypatch
):
    monkeypatch.setattr("rps_widgets.runner.confined.watchdog.GRACE_SECONDS", 30)
    source = """import signal, time
def play(mine, theirs):
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    while not signal.sigpending(): pass
    time.sleep(0.3)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
"""
    errors = against_rock({"busy.py": source}, time_limit=1, repeats=1).errors
    assert errors["busy"].startswith("busy.py, line 6: out of time")


def test_the_time_limit_is_for_a_whole_match(against_rock):
    slow = bot("time.sleep(0.1)\nreturn 0", "import time")
    assert list(against_rock({"slow.py": slow}, time_limit=0.5).errors) == ["slow"]


def test_the_load_limit_follows_the_time_limit():
    assert [make_settings(3, 10, limit).load_limit for limit in (None, 600)] == [10, 600]


def test_a_bot_that_eats_memory_is_stopped(against_rock, monkeypatch):
    monkeypatch.setattr(allowance, "MAX_MEMORY_MB", 150)
    greedy = bot("while True: food.append('x' * 10**6 + str(len(food)))", "food = []")
    results = against_rock({"greedy.py": greedy, "ada.py": BYSTANDERS["ada.py"]}, time_limit=60)
    assert list(results.errors) == ["greedy"]
    assert "line 3: it took over 150 MB of memory" in results.errors["greedy"]


def test_what_a_bot_starts_ends_with_the_tournament(against_rock, tmp_path):
    head = (
        "import pathlib, subprocess, sys; "
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(200)']); "
        f"n = pathlib.Path({str(tmp_path)!r}, 'parent.pid').write_text(str(child.pid))"
    )
    assert (
        against_rock({"parent.py": bot("return n * 0", head)}, repeats=1, sandbox=False).errors
        == {}
    )
    wait_until(lambda: is_gone(int((tmp_path / "parent.pid").read_text())))


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_function_that_cannot_be_copied_forfeits_alone():
    lock = threading.Lock()
    results = tournament({"locked": lambda m, t: lock, "a": "cycle", "b": "constant"}, throws=9)
    assert "cannot be copied to a worker" in results.errors["locked"]
    assert results.margin("a", "b") == 0


@pytest.mark.parametrize("can_fork", {launcher.CAN_FORK, False})
def test_a_worker_that_cannot_start_is_nobodys_fault(monkeypatch, can_fork):
    monkeypatch.setattr(launcher, "CAN_FORK", can_fork)
    monkeypatch.setattr(launcher, "SCRIPT", "import missing_piece")
    with pytest.raises(RuntimeError, match=r"(?s)could not start.*missing_piece"):
        tournament(["cycle", "constant"])
