"""Time is processor time, the disk has a limit, and a run that is stopped leaves nothing."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from rps_widgets import tournament
from rps_widgets.runner.confined import allowance, process, usage
from tests.runner.files import PAPER, bot, write
from tests.support import wait_until

THINKS = "stop = time.process_time() + {}\nwhile time.process_time() < stop: pass\nreturn 1"


@pytest.mark.skipif(sys.platform != "linux", reason="it pins processes to one core")
def test_a_busy_machine_changes_no_result(against_rock):
    files = {
        "quick.py": bot(THINKS.format(0.003), "import time"),
        "slow.py": bot(THINKS.format(0.009), "import time"),
    }
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    loops = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(4)]
    try:
        results = against_rock(files, time_limit=0.4, repeats=1)
    finally:
        os.sched_setaffinity(0, cores)
        for loop in loops:
            loop.kill()
            loop.wait()
    assert list(results.errors) == ["slow"]


def test_the_clock_ends_a_bot_that_waits(against_rock):
    files = {
        "naps.py": bot("time.sleep(0.01)\nreturn 1", "import time"),
        "waits.py": bot("threading.Event().wait()", "import threading"),
        "rests.py": bot("time.sleep(0.001)\nreturn 1", "import time"),
    }
    errors = against_rock(files, time_limit=0.505, repeats=1).errors
    assert {name: message.partition(" against")[0] for name, message in errors.items()} == {
        "naps": "naps.py, line 3: out of time in round 51",
        "waits": "waits.py, line 3: out of time in round 1",
    }


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere only long waits can be seen")
def test_short_waits_add_up(against_rock):
    files = {"waits.py": bot("threading.Event().wait(0.02)\nreturn 1", "import threading")}
    assert "out of time" in against_rock(files, time_limit=0.3, repeats=1).errors["waits"]


def test_a_child_that_has_ended_still_counts_where_the_system_forgets_it(monkeypatch):
    monkeypatch.setattr(usage, "COUNTS_ENDED_CHILDREN", False)
    clock = usage.CpuClock()
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as child:
        family = usage.families([child.pid])[child.pid]
        wait_until(lambda: clock.seconds(family) > 0.1)
        usage.kill(family)
    assert clock.seconds([]) > 0.1


@pytest.mark.parametrize("share", [1, 3 / 125], ids=["native", "Intel Python on Apple Silicon"])
def test_processor_time_is_in_seconds_whatever_psutil_counts_in(monkeypatch, request, share):
    monkeypatch.setattr(psutil.Process, "cpu_times", lambda _: (time.process_time() * share, 0))
    usage._cpu_time_scale.cache_clear()
    request.addfinalizer(usage._cpu_time_scale.cache_clear)
    seconds = usage.CpuClock().seconds([psutil.Process()])
    assert seconds == pytest.approx(time.process_time(), rel=0.1)


def test_a_built_in_bot_has_no_limit(monkeypatch):
    monkeypatch.setattr(allowance, "SLACK_SECONDS", 0)
    monkeypatch.setattr(allowance, "MAX_MEMORY_MB", 1)
    assert tournament(["champion", "constant"], throws=300, time_limit=1e-6).errors == {}


def test_a_bot_that_fills_the_disk_is_stopped(against_rock, monkeypatch):
    for module in (allowance, process):
        monkeypatch.setattr(module, "MAX_DISK_MB", 2)
    monkeypatch.setattr(allowance, "MAX_NEW_FILES", 50)
    files = {
        "log.py": bot("while True: log.write(b'x' * 10**5)", "log = open('log', 'wb', 0)"),
        "parts.py": bot("open(str(len(mine) % 30), 'w').write('x' * 10**5)\nreturn 1"),
        "crumbs.py": bot("open(str(len(mine)), 'w')\nreturn 1"),
        "nameless.py": bot(
            "kept.append(tempfile.TemporaryFile('wb', 0)); kept[-1].write(b'x' * 10**5)\nreturn 1",
            "import tempfile; kept = []",
        ),
        "modest.py": bot("open('last', 'w').write('x' * 10**5)\nreturn 1"),
    }
    errors = against_rock(files, repeats=1).errors
    assert sorted(errors) == ["crumbs", "log", "nameless", "parts"]
    assert "log.py, line 3: it wrote over 2 MB" in errors["log"]
    assert "it wrote over 2 MB" in errors["parts"]
    assert "it made over 50 files" in errors["crumbs"]


# A shell may have told its background jobs, and so this test, to ignore some signals.
TEACHER = """import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
from rps_widgets.cli import main; main()"""
STUCK = """import subprocess, sys
def play(mine, theirs):
    subprocess.Popen([sys.executable, '-c', 'while True: pass'], start_new_session=True)
    open('playing', 'w')
    while True: pass
"""


def is_gone(worker):
    with suppress(psutil.NoSuchProcess):
        return worker.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize(
    ("command", "name"),
    [("grade", "SIGINT"), ("grade", "SIGTERM"), ("check", "SIGHUP"), ("tournament", "SIGINT")],
)
def test_repeated_signals_leave_no_process_and_no_folder(tmp_path, command, name):
    rubric = "time_limit = 600\n[[task]]\nagainst = 'cycle'\nmargin = 1\npoints = 1"
    write(tmp_path, {"class/ada/bot.py": STUCK, "class/bob.py": PAPER, "r.toml": rubric})
    (temp := tmp_path / "temp").mkdir()
    arguments = {
        "grade": ["class", "--rubric=r.toml", "--out=out"],
        "check": ["class/ada", "--rubric=r.toml"],
        "tournament": ["class", "--time-limit=600", "--repeats=1"],
    }
    teacher = subprocess.Popen(
        [sys.executable, "-c", TEACHER, command, *arguments[command]],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(temp)},
    )
    wait_until(lambda: any("playing" in files for _, _, files in os.walk(temp)))
    started = psutil.Process(teacher.pid).children(recursive=True)
    while teacher.poll() is None:
        teacher.send_signal(getattr(signal, name))
    assert teacher.returncode != 0
    assert (list(temp.iterdir()), (tmp_path / "out").exists()) == ([], False)
    wait_until(lambda: all(map(is_gone, started)))
