"""Installs the package as a user would, and runs its commands outside the checkout."""

import shutil
import subprocess
import sys

import pytest

from tests.browser.playing import button, expect_round, open_game
from tests.environments import install
from tests.support import ROOT, require, serve

ADVICE = (
    "Warning: serving on tornado 6.4.1 is safe only while nobody else can connect. "
    'Before you open this server to a network, run: pip install "tornado>=6.5.3"\n'
)
RECONNECT = """() => {
  jupyterapp.widgetManager.restored.connect(() => (window.isRestored = true));
  jupyterapp.widgetManager.kernel.reconnect();
}"""


def run(*arguments, cwd=None):
    done = subprocess.run(arguments, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """A git URL and a wheel, from a copy, so that they have the changes not yet committed."""
    git = require("git", "sudo apt-get install git")
    folder = tmp_path_factory.mktemp("sources")
    clone = folder / "git"
    ignored = shutil.ignore_patterns(".git", ".venv", "node_modules", ".*_cache")
    shutil.copytree(ROOT, clone, ignore=ignored)
    run(git, "init", "-q", cwd=clone)
    run(git, "add", ".", cwd=clone)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    run(git, *author, "commit", "-qm", "test", cwd=clone)
    run(sys.executable, "-m", "uv", "build", "--wheel", f"--out-dir={folder}", clone)
    return {"git": f"git+{clone.as_uri()}", "wheel": next(folder.glob("*.whl"))}


def play_two_rounds(page, scripts, home):
    """Play on the installed dashboard, and return what it has printed besides its address."""
    with serve([scripts / "rps-widgets"], home) as server:
        game = open_game(page, server.url)
        button(game, "Hard").click()  # the champion needs its data file
        button(game, "Rock").click()
        expect_round(game, 1)
        page.evaluate(RECONNECT)
        page.wait_for_function("window.isRestored")
        button(game, "Rock").click()
        expect_round(game, 2)
        assert str(scripts) in server.kernel_of(page).cmdline()[0]
    return server.log.read_text().replace(f"The arcade is open at {server.url}\n", "")


def run_the_other_commands(scripts, home):
    def command(line):
        return run(scripts / "rps-widgets", *line.split(), cwd=home)

    (home / "bots").mkdir()
    (home / "bots/ada.py").write_text("def play(mine, theirs):\n    return 'paper'\n")
    (home / "bots/bob.py").write_text("def play(mine, theirs):\n    return 'rock'\n")
    (home / "rubric.toml").write_text('[[task]]\nagainst = "constant"\nmargin = 900\npoints = 4\n')
    assert "4 of 4" in command("check bots/ada.py --rubric=rubric.toml")
    command("grade bots --rubric=rubric.toml --out=marked")
    assert "ada" in (home / "marked/marks.csv").read_text("utf-8")
    assert "1  ada" in command("tournament bots --throws=20")
    database = home / ".RPS_WIDGETS_DATA/tables.sqlite"  # the dashboard has made it
    rooms = run(scripts / "rps-widgets", "rooms", f"--database=sqlite:///{database}", cwd=home)
    assert rooms == "There are no rooms.\n"


@pytest.mark.parametrize(
    ("name", "source", "has_old_tornado"), [("colab", "git", False), ("lab-2024", "wheel", True)]
)
def test_pip_changes_no_version_and_every_command_works(
    page, tmp_path, sources, name, source, has_old_tornado
):
    pins = ROOT / "tests/environments" / f"{name}.txt"
    scripts = install(tmp_path / "env", f"--requirement={pins}", "pip")
    before = run(scripts / "pip", "freeze").splitlines()
    run(scripts / "pip", "install", "--no-compile", sources[source], cwd=tmp_path)
    assert set(before) <= set(run(scripts / "pip", "freeze").splitlines())

    printed = play_two_rounds(page, scripts, tmp_path)
    assert printed == (ADVICE if has_old_tornado else "")
    run_the_other_commands(scripts, tmp_path)


def test_the_dashboard_plays_with_the_oldest_libraries_that_are_allowed(page, tmp_path, sources):
    oldest = ["--resolution=lowest-direct", "--only-binary=:all:"]
    requirements = f"--requirement={ROOT / 'pyproject.toml'}"
    scripts = install(tmp_path / "env", *oldest, requirements, sources["wheel"])
    assert list(scripts.parent.glob("**/site-packages/ipywidgets-7.7.1.dist-info"))
    assert ADVICE in play_two_rounds(page, scripts, tmp_path)
