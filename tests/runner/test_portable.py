"""A bot under Deno meets the limits, and gets the messages, of a bot in a process of Python."""

import os
import sys
from contextlib import suppress

import psutil
import pytest

from rps_widgets import Hands, tournament
from rps_widgets.runner.confined import allowance, deno
from tests.runner.files import bot, write
from tests.runner.test_faults import FORFEITS, HANGS, NUISANCES
from tests.runner.test_limits import is_gone
from tests.support import wait_until

# Each start costs CPU time, so of Python's own errors only those that WebAssembly could change.
MISTAKES = "interrupts recursion exits dies crashes asks array teacher library"
ELEVEN = Hands({f"h{n}": [f"h{(n + k) % 11}" for k in range(1, 6)] for n in range(11)})
# A plain import of Pyodide's modules would leave the bot unplayed.
RUN_JS = "import sys; run_js = sys.modules['pyodide.code'].run_js"
SETS = """[
    {"rock", "paper", "scissors"}, {"scissors", "paper", "rock"}, set("RPS"), set("SPR"),
    set("rps"), {"s", "p", "r"}, {"rock", "paper", "scissors", "lizard", "spock"},
    set(["spock", "lizard", "scissors", "paper", "rock"]),
]"""
OPTIONS = {"against": "constant", "throws": 30, "repeats": 1, "seed": 1, "sandbox": "wasm"}


def test_a_forfeit_names_the_file_and_the_cause(tmp_path):
    cases = {name: FORFEITS[f"{name}.py"] for name in MISTAKES.split()}
    files = {f"{name}.py": source for name, (source, *_) in cases.items()}
    errors = tournament(write(tmp_path, files), **OPTIONS).errors
    wrong = {n: errors[n] for n, case in cases.items() if any(p not in errors[n] for p in case[1:])}
    assert wrong == {}


def test_a_nuisance_plays_on(tmp_path, capfd):
    files = {name: NUISANCES[name] for name in ("closes.py", "floods.py", "wanders.py")}
    files["logs.py"] = bot("run_js('console.log(1); console.error(2)')\nreturn 0", RUN_JS)
    results = tournament(write(tmp_path, files), **OPTIONS)
    assert [standing.score for standing in results.standings] == [0] * len(files)
    assert capfd.readouterr() == ("", "")


def test_a_bot_is_not_charged_for_the_slowness_of_webassembly(tmp_path):
    think = "end = time.process_time() + 0.05\nwhile time.process_time() < end: pass\nreturn 0"
    folder = write(tmp_path, {"ada.py": bot(think, "import time")})
    assert tournament(folder, time_limit=1, **OPTIONS).errors == {}


def test_a_hang_of_any_kind_is_out_of_time(tmp_path, monkeypatch):
    monkeypatch.setattr(deno.DenoProcess, "slowdown", 1)
    in_js = bot("run_js('for (;;);')", RUN_JS)
    errors = tournament(write(tmp_path, HANGS | {"js.py": in_js}), time_limit=1, **OPTIONS).errors
    assert sorted(message.partition(" against")[0] for message in errors.values()) == [
        "Zoë.py, line 3: out of time in round 6",
        "js.py: out of time in round 1",
        "loop.py, line 3: out of time in round 6",
        "stubborn.py, line 4: out of time in round 6",
    ]


def test_memory_is_limited_in_python_and_in_files(tmp_path, monkeypatch):
    monkeypatch.setattr(allowance, "MAX_MEMORY_MB", 150)
    files = {
        "greedy.py": bot("while True: food.append('x' * 10**6 + str(len(food)))", "food = []"),
        "log.py": bot("while True: log.write(b'x' * 10**5)", "log = open('log', 'wb', 0)"),
        "modest.py": bot("return np.random.randint(3)", "import numpy as np"),
    }
    errors = tournament(write(tmp_path, files), time_limit=60, **OPTIONS).errors
    assert sorted(errors) == ["greedy", "log"]
    assert all("line 3: it took over 150 MB of memory" in error for error in errors.values())


@pytest.mark.skipif(sys.platform == "win32", reason="there, a process keeps its parent's id")
def test_a_worker_ends_when_the_tournament_is_killed(tmp_path):
    write(tmp_path, {"class/stuck.py": bot("while True: pass")})
    script = f"import rps_widgets; rps_widgets.tournament('class', time_limit=600, **{OPTIONS})"
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    teacher = psutil.Popen([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    looping = []

    def is_looping():
        with suppress(psutil.NoSuchProcess):
            workers = (
                child for child in teacher.children() if "deno-worker" in str(child.cmdline())
            )
            looping.extend(worker for worker in workers if worker.cpu_times().user > 1.5)
        return looping

    try:
        wait_until(is_looping)
    finally:
        teacher.kill()
        teacher.wait()
    wait_until(lambda: is_gone(looping[0]))


@pytest.mark.parametrize(
    ("source", "hands"),
    [
        # Byte 10 is a line break, at which Deno ends a write.
        (bot("return 10"), ELEVEN),
        (
            bot(
                "return moves[len(mine) % len(moves)]",
                f"sets = {SETS}\n"
                "sets += [hands | hands.copy() for hands in sets]  # these have larger tables\n"
                "moves = [sorted(hands).index(hand) for hands in sets for hand in hands]",
            ),
            5,
        ),
    ],
    ids=["hand 10", "order of a set"],
)
def test_the_throws_are_those_of_a_process_of_python(tmp_path, source, hands):
    options = OPTIONS | {"hands": hands, "repeats": 3, "throws": 56}
    folder = write(tmp_path, {"ada.py": source})
    portable, native = (tournament(folder, **options | {"sandbox": s}) for s in ("wasm", False))
    assert portable.errors == {}
    assert portable.moves("ada", "constant") == native.moves("ada", "constant")
