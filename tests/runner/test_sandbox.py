"""Honest bots work in the sandbox, and the audit hook names their accidents."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from rps_widgets import tournament
from rps_widgets.runner.confined import sandbox
from rps_widgets.runner.confined.sandbox import shared_access
from rps_widgets.runner.confined.worker.sandbox import usable_landlock_version
from tests.runner.files import PAPER, bot, write

HEAD = "import os, pathlib, shutil, socket, sqlite3, subprocess, sys, tempfile, urllib.request"

ACCIDENTS = {
    "wipes": ("shutil.rmtree('..')", "change '..'"),
    "wipes_quietly": ("shutil.rmtree({home!r}, ignore_errors=True)", "change"),
    "overwrites": ("open({secret!r}, 'w')", "change"),
    "removes": ("pathlib.Path({secret!r}).unlink()", "change"),
    "takes": ("os.rename({secret!r}, 'mine.txt')", "change"),
    "locks": ("os.chmod({secret!r}, 0)", "change"),
    "database": ("sqlite3.connect({secret!r})", "change"),
    "reads": ("open({secret!r}).read()", "read"),
    "lists": ("os.listdir({home!r})", "read"),
    "imports": ("sys.path.append({home!r}); exec(open({home!r} + '/ada.py').read())", "read"),
    "connects": ("socket.socket().connect(('127.0.0.1', {port}))", "use the network"),
    "downloads": ("urllib.request.urlopen('http://127.0.0.1:{port}')", "use the network"),
    "signals": ("os.kill({pid}, 0)", "signal another process"),
}
HABITS = {
    "own_files": "os.makedirs('a/b'); open('a/b/c', 'w').close(); shutil.move('a/b/c', 'd')",
    "own_tree": "os.makedirs('a/b', exist_ok=True); shutil.rmtree('a')",
    "temporary": "tempfile.TemporaryFile().close(); shutil.rmtree(tempfile.mkdtemp())",
    "own_database": "sqlite3.connect('own.db').execute('create table t (a)')",
    "missing": "try: open('/Users/ada/table.csv')\nexcept FileNotFoundError: pass",
    "child": "subprocess.run([sys.executable, '-c', 'import traitlets'], check=True)",
    "ends_child": "subprocess.Popen([sys.executable, '-c', 'while 1: pass']).kill()",
    "copies": "open('a', 'w').close(); shutil.copy('a', 'b'); shutil.copy2('b', 'c'); open('c')",
    "copies_tree": "os.makedirs('a/b'); shutil.copytree('a', 'c'); os.rmdir('c/b')",
    "touches": "pathlib.Path('a').touch(); pathlib.Path('a').touch(); open('a')",
    "threads": "import concurrent.futures as f; f.ThreadPoolExecutor().submit(int).result()",
    "tables": "import numpy, pandas; pandas.DataFrame(numpy.linalg.inv(numpy.eye(3))).to_csv('a')",
    "loop": "import asyncio; asyncio.run(asyncio.sleep(0))",
    "plots": "import matplotlib.pyplot as plt; plt.plot([1]); plt.savefig('lead.png')",
    "silence": "open(os.devnull, 'w').close()",
}


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


@pytest.fixture
def bystander():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        yield process
        process.communicate(b"\n")


@pytest.fixture
def run(tmp_path, listener, bystander):
    """Return a function that plays a bot for each line of code, beside a secret and a classmate."""
    write(tmp_path, {"secret.txt": "seed = 7", "ada.py": PAPER})
    places = {"home": str(tmp_path), "secret": str(tmp_path / "secret.txt")}
    places |= {"port": listener.getsockname()[1], "pid": bystander.pid}

    def play(lines, **options):
        files = {
            f"class/{n}.py": bot(f"{line.format(**places)}\nreturn 1", HEAD) for n, line in lines
        }
        entrants = [write(tmp_path, files) / "class", tmp_path / "ada.py"]
        defaults = {"against": "constant", "throws": 1, "repeats": 1, "time_limit": 60}
        return tournament(entrants, **defaults | options)

    return play


@pytest.fixture(params=sorted({usable_landlock_version(), 0}), ids="landlock {}".format)
def any_system(request, monkeypatch, native_workers):
    monkeypatch.setattr(sandbox, "usable_landlock_version", lambda: request.param)
    monkeypatch.setenv("no_proxy", "*")


def test_an_accident_is_refused_and_named_with_the_way_out(run, any_system, tmp_path, listener):
    results = run((name, code) for name, (code, _) in ACCIDENTS.items())
    assert results.errors.keys() == ACCIDENTS.keys()
    for name, (_, words) in ACCIDENTS.items():
        assert results.errors[name].startswith(f"{name}.py, line 3: it tried to {words}")
        assert results.errors[name].endswith("sandbox=False or --no-sandbox.")
    assert "secret.txt" in results.errors["reads"]
    assert results.margin("ada", "constant") == 1
    assert (tmp_path / "secret.txt").read_text() == "seed = 7"
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_what_a_bot_may_do_works_in_the_sandbox(run, any_system):
    assert run(HABITS.items()).errors == {}


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_bot_can_end_a_child_that_it_has_just_forked(run):
    ends = "for _ in range(20): p = F.Process(target=signal.pause); p.start(); p.terminate(); "
    code = f"import multiprocessing, signal; F = multiprocessing.get_context('fork')\n{ends}"
    assert run([("forks", code + "p.join(); assert p.exitcode == -signal.SIGTERM")]).errors == {}


def test_without_the_sandbox_a_bot_has_the_users_rights_and_the_results_say_so(run):
    results = run([("reads", ACCIDENTS["reads"][0])], sandbox=False)
    assert results.errors == {}
    assert "The sandbox was off" in repr(results)


def test_a_function_is_the_callers_own_code(tmp_path):
    def keeps_a_log(mine, theirs):
        (tmp_path / "log").write_text("played")
        return "paper"

    assert tournament([keeps_a_log, "constant"], throws=1, repeats=1).errors == {}
    assert (tmp_path / "log").read_text() == "played"


def test_a_module_on_the_python_path_is_read_but_not_the_rival_beside_it(
    run, any_system, tmp_path, monkeypatch
):
    library = {"tools.py": "", "table.txt": ""}
    write(tmp_path / "library", library)
    write(tmp_path, {"course/__init__.py": "", "course/moves.py": "", "bare/a/b.py": ""})
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, (tmp_path / "library", tmp_path))))
    lines = {
        "honest": "import course.moves, tools; open(tools.__file__[:-8] + 'table.txt')",
        "namespace": "from bare.a import b",
        "spy": "import ada",
        "reads": ACCIDENTS["reads"][0],
    }
    assert sorted(run(lines.items()).errors) == ["reads", "spy"]


def test_an_editable_install_gives_its_packages_and_nothing_beside_them(tmp_path, monkeypatch):
    files = {
        "site-packages/own_finder-1.dist-info/direct_url.json": '{"dir_info": {"editable": true}}',
        "site-packages/own_finder-1.dist-info/top_level.txt": "found_by_finder\n",
        "elsewhere/found_by_finder/__init__.py": "",
        "elsewhere/gradebook.csv": "",
        "project/pyproject.toml": "",
        "project/tools/__init__.py": "",
        "project/tools/rival.py": "",
        "project/gradebook.csv": "",
        "project/last_year/ada.py": "",
    }
    root = write(tmp_path, files).resolve()
    monkeypatch.syspath_prepend(root / "elsewhere")
    access = shared_access(
        [root / "site-packages", root / "project"], [root / "project/tools/rival.py"]
    )
    own = {Path(path) for path in access.readable if Path(path).is_relative_to(root)}
    expected = ("site-packages", "elsewhere/found_by_finder", "project/tools/__init__.py")
    assert own == {root / name for name in expected}


@pytest.mark.skipif(sys.platform != "linux", reason="seccomp is Linux's")
def test_the_filter_names_real_calls_and_compiles_for_both_processors(monkeypatch):
    from rps_widgets.runner.confined.worker import seccomp

    lists = [seccomp.FILES, seccomp.MEMORY, seccomp.PROCESSES, seccomp.WAITING, seccomp.SIGNALS]
    lists += [seccomp.SOCKET_PAIRS, seccomp.IGNORED, *seccomp.ERRORS.values()]
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    assert len(set(seccomp._calls(*lists))) == len(set(" ".join(lists).split()))
    for_x86 = seccomp.main_filter.__wrapped__().program
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    assert seccomp.main_filter.__wrapped__().program != for_x86


def test_a_bot_whose_file_changes_has_no_result(run, tmp_path):
    results = run([("vandal", "open({home!r} + '/ada.py', 'a').write('#')")], sandbox=False)
    assert results.errors == {"ada": "ada.py changed during the run, so none of its matches count."}
