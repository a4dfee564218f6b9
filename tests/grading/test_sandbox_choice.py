"""Which sandbox others' code gets, what happens without one, and what the portable one lacks."""

import html
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from click.testing import CliRunner

from rps_widgets import Arena, check, grade, tournament
from rps_widgets.cli import main
from rps_widgets.runner import backends
from rps_widgets.runner.bot_process import others_bot
from rps_widgets.runner.confined import sandbox
from rps_widgets.runner.confined.sandbox import has_kernel_sandbox
from rps_widgets.runner.entrants import one_entrant
from rps_widgets.runner.lacking import lacking_imports
from rps_widgets.runner.portable import image
from rps_widgets.runner.proof import SandboxError
from rps_widgets.runner.settings import make_settings
from tests.runner.files import PAPER, bot, notebook, write

pytestmark = pytest.mark.real_sandbox

RUBRIC = 'title = "T"\n[[task]]\nagainst = "constant"\nmargin = 900\npoints = 1\n'
USES = "return pd.Series(['paper'])[0]"
HIDES = f"try: {USES}\nexcept Exception: return 'rock'"
GRADE = ("grade", "class", "--rubric=r.toml", "--out=out")
NEEDY = {
    "top/bot.py": bot(USES, "import pandas as pd"),
    "hidden/bot.py": bot(HIDES, "import pandas as pd"),
    "inner/bot.py": bot(f"import pandas as pd\n{USES}"),
    "helped/bot.py": bot("return tools.best()", "import tools"),
    "helped/tools.py": f"def best():\n    import pandas as pd\n    {USES}",
    "computed/bot.py": bot(f"pd = __import__('pan' + 'das')\n{USES}"),
}


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    """A class whose one bot leaves a trace, if it is run with no sandbox."""
    monkeypatch.chdir(tmp_path)
    trace = f"import os; os.system('echo > \"{(tmp_path / 'trace').as_posix()}\"')"
    write(tmp_path, {"r.toml": RUBRIC, "class/ada.py": f"{trace}\n{PAPER}"})


@pytest.fixture
def no_kernel(monkeypatch):
    monkeypatch.setattr(sandbox, "usable_landlock_version", lambda: 0)


@pytest.fixture
def no_sandbox(no_kernel, monkeypatch):
    monkeypatch.setitem(sys.modules, "deno", None)


def summary():
    return html.unescape(Path("out/summary.html").read_text("utf-8"))


def command(*arguments):
    return CliRunner().invoke(main, arguments)


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("class", True),
        ("--sandbox class", True),
        ("--sandbox wasm class", "wasm"),
        ("class --sandbox=wasm", "wasm"),
        ("--no-sandbox class", False),
    ],
)
def test_the_option_takes_wasm_and_leaves_a_folder_alone(words, kind):
    assert main.commands["tournament"].make_context("", words.split()).params["sandbox"] == kind


@pytest.mark.parametrize(
    "arguments",
    [GRADE, ("tournament", "class", "--against=cycle"), ("check", "class", "--gradescope=r.json")],
)
def test_without_a_sandbox_nothing_is_run_or_written(no_sandbox, arguments):
    before = set(Path().rglob("*"))
    done = command(*arguments)
    assert done.exit_code == 1
    assert 'pip install ".[teach]"' in done.output
    assert "--no-sandbox" in done.output
    assert set(Path().rglob("*")) == before


def test_an_earlier_runs_files_outlast_a_refusal(no_sandbox):
    command(*GRADE, "--no-sandbox")
    assert "The sandbox was off" in summary()
    saved = {file: file.read_bytes() for file in Path("out").iterdir()}
    assert command(*GRADE).exit_code == 1
    assert {file: file.read_bytes() for file in Path("out").iterdir()} == saved


def test_ones_own_code_needs_no_sandbox(no_sandbox):
    def paper(mine, theirs):
        return "paper"

    for kind in (True, "wasm"):
        results = tournament([paper, "constant"], throws=5, sandbox=kind)
        assert (results.margin("paper", "constant"), "sandbox" in repr(results)) == (5, False)
    assert check("class/ada.py", rubric="r.toml").passed


def test_the_arena_says_what_to_install(no_sandbox, monkeypatch):
    monkeypatch.setattr("rps_widgets.arena.screen.arena.start_thread", lambda work: work())
    arena = Arena(["class", "cycle"])
    arena._run.click()
    assert 'pip install ".[teach]"' in arena._status.value
    assert not Path("trace").exists()
    arena.close()


def test_a_browsers_python_runs_nobody_elses_files(monkeypatch):
    monkeypatch.setattr(backends, "HAS_PROCESSES", False)
    with pytest.raises(SandboxError, match="Python in a browser has none"):
        grade("class")


@pytest.mark.skipif(sys.platform != "linux", reason="the proof calls Linux's C library")
def test_a_sandbox_that_does_not_hold_is_found_out_first(no_kernel, monkeypatch):
    monkeypatch.setattr(sandbox, "has_kernel_sandbox", lambda: True)
    leaks = "could read a file, change a file, lock a file, open a socket, signal a program"
    with pytest.raises(SandboxError, match=leaks):
        grade("class")
    with ThreadPoolExecutor(1) as executor, pytest.raises(SandboxError, match=leaks):
        tournament(["class", "cycle"], executor=executor)
    with pytest.raises(SandboxError, match=leaks):
        others_bot(one_entrant("class/ada.py"), make_settings(3, 1, None))
    assert not Path("trace").exists()


@pytest.mark.slow
def test_a_deno_that_keeps_a_permission_is_found_out_first(monkeypatch):
    monkeypatch.setattr(image, "DENO_RUN", (*image.DENO_RUN, "--allow-env"))
    with pytest.raises(SandboxError, match="Deno has kept its permission for env"):
        grade("class", sandbox="wasm")


@pytest.mark.parametrize(
    ("files", "needed", "unused"),
    [
        ({"a.py": bot("return np.ones(1)[0]", "import numpy as np, random")}, "", ""),
        ({"a.py": f"import pandas as pd\n{PAPER}pd.Series([1])"}, "", "pandas"),
        ({"a.py": bot("return random.randrange(3)", "import pandas, random")}, "pandas", ""),
        ({"a.py": bot("return T[0]", "import scipy\nT = []\nT.append(scipy.e)")}, "scipy", ""),
        ({"a.py": bot("return Series()", "from pandas import *")}, "pandas", ""),
        ({"a.py": bot("return len(mine) % 3", "from turtle import *")}, "", "turtle"),
        ({"a.py": "import pandas\noutput = 'P' if input else 'R'"}, "pandas", ""),
        ({"a.py": bot("return t.X", "import t"), "t.py": "import scipy\nX = 1"}, "scipy", ""),
        ({"a.py": bot("return t.X", "import t"), "t.py": "X = 1\ndef f(): import scipy"}, "", ""),
        ({"a.ipynb": notebook("%matplotlib inline\nimport matplotlib", PAPER)}, "", "matplotlib"),
    ],
)
def test_reading_tells_a_needed_import_from_an_unused_one(tmp_path, files, needed, unused):
    found = lacking_imports(one_entrant(write(tmp_path / "own", files)))
    assert found == ({*needed.split()}, {*unused.split()})


def test_check_notes_a_lacking_import_without_the_extra(no_sandbox):
    def play(mine, theirs):
        return json.loads('"paper"') if mine or pytest else "rock"

    write(Path(), {"b.py": bot("return 1 if click else 0", "import click")})
    for own, package in (("b.py", "click"), (play, "pytest")):
        card = check(own, rubric="r.toml")
        assert card.passed
        assert f"lacks {package}. Your bot may be left unmarked there." in repr(card)


@pytest.mark.slow
def test_a_lacking_package_leaves_a_hand_in_unmarked_until_it_can_be_run(no_kernel, monkeypatch):
    others = {"weak.py": bot("return 'rock'", "import pandas"), "broken.py": bot("return 1 / 0")}
    write(Path("class"), NEEDY | others)
    needy = {name.partition("/")[0] for name in NEEDY}
    for earlier in (None, "out"):
        marks = grade("class", rubric="r.toml", marks=earlier)
        marks.save("out")
        points = {row.id: row.points for row in marks.rows}
        assert points == {"ada": 1, "weak": 0, "broken": 0} | dict.fromkeys(needy)
        assert all("needs pandas" in row.note for row in marks.rows if row.id in needy)
    assert "ran in the portable sandbox" in summary()
    assert not Path("trace").exists()
    marks = grade("class", rubric="r.toml", marks="out", sandbox=False)
    assert {row.points for row in marks.rows if row.id in needy} == {1}


@pytest.mark.slow
def test_a_tournament_tells_a_lacking_package_from_a_forfeit():
    def paper(mine, theirs):
        return "paper"

    others = {
        "broken.py": bot("return 1 / 0"),
        "threads/bot.py": bot("threading.Thread().start(); return 1", "import threading"),
        "programs/bot.py": bot("subprocess.run('true'); return 1", "import subprocess"),
    }
    write(Path("class"), NEEDY | others)
    results = tournament(["class", paper], against="constant", throws=5, sandbox="wasm")
    assert results.unranked.keys() == {"threads", "programs", *(n.split("/")[0] for n in NEEDY)}
    assert results.errors.keys() == {"broken"}
    assert results.head_to_head == {"ada": {"constant": 5}, "paper": {"constant": 5}}
    assert "Not ranked\n  computed: It needs pandas" in repr(results)
    assert "It needs pandas" in results.to_csv()


@pytest.mark.slow
def test_gradescope_gets_the_reason_and_no_score(no_kernel):
    command("check", str(write(Path("own"), NEEDY) / "top"), "--gradescope=r.json")
    results = json.loads(Path("r.json").read_text())
    assert "It needs pandas" in results["output"]
    assert not {"score", "tests"} & results.keys()


@pytest.mark.skipif(not has_kernel_sandbox(), reason="needs Linux's sandbox")
def test_linux_needs_no_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "deno", None)
    command(*GRADE)
    assert "ran in Linux's sandbox" in summary()
    assert not Path("trace").exists()
