import shutil
import subprocess
import sys
import venv

from tests.browser.playing import button, expect_round, open_game
from tests.support import ROOT, require, serve


def test_a_wheel_built_from_a_git_url_plays_with_the_oldest_libraries_that_it_allows(
    page, tmp_path
):
    git = require("git", "sudo apt-get install git")
    clone, wheels, env, elsewhere = (tmp_path / name for name in ("git", "wheels", "env", "home"))

    def run(*arguments):
        subprocess.run(arguments, check=True, cwd=clone)

    # A repository of its own, so that the test sees changes that are not committed yet.
    shutil.copytree(
        ROOT, clone, ignore=shutil.ignore_patterns(".git", ".venv", "node_modules", ".*_cache")
    )
    run(git, "init", "-q")
    run(git, "add", ".")
    run(git, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "test")
    pip = [sys.executable, "-m", "pip", "-q"]
    run(*pip, "wheel", "--no-deps", f"--wheel-dir={wheels}", f"git+{clone.as_uri()}")
    venv.create(env)
    # Every other test has the newest libraries.
    oldest = ["--resolution=lowest-direct", "--only-binary=:all:", "-r", "pyproject.toml"]
    install = [sys.executable, "-m", "uv", "pip", "install", "-q", f"--python={env}"]
    run(*install, *oldest, *wheels.glob("*.whl"))
    assert list(env.glob("**/site-packages/ipywidgets-8.1.0.dist-info"))

    elsewhere.mkdir()
    scripts = env / ("Scripts" if sys.platform == "win32" else "bin")
    with serve([scripts / "rps-widgets"], elsewhere) as server:
        game = open_game(page, server.url)
        button(game, "Hard").click()  # the champion needs its data file
        button(game, "Rock").click()
        expect_round(game, 1)
        assert str(env) in server.kernel_of(page).cmdline()[0]
