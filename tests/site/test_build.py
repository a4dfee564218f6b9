"""What `rps-widgets site` refuses, and what it leaves behind when it fails."""

import os
import shutil
import socket
import sys
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner
from packaging.requirements import Requirement

from rps_widgets.cli import main
from rps_widgets.runner.portable import runtime
from rps_widgets.site import target
from tests.support import ROOT


def refusal(folder):
    result = CliRunner().invoke(main, ["site", str(folder)])
    assert result.exit_code == 1
    (line,) = result.output.splitlines()
    return line


def write(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def read(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.name != target.MARKER}


def test_a_folder_that_it_did_not_write_is_left_alone(tmp_path):
    write(tmp_path, thesis="years of work")
    assert "neither empty nor a site" in refusal(tmp_path)
    assert "is a file" in refusal(tmp_path / "thesis")
    assert read(tmp_path) == {"thesis": "years of work"}


def test_without_deno_it_gives_the_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "deno", None)
    assert 'pip install ".[teach]"' in refusal(tmp_path / "site")
    assert not list(tmp_path.iterdir())


@pytest.fixture
def nobody():
    """The address of a port of our own that refuses every connection."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{closed.getsockname()[1]}/"


def test_without_the_network_it_says_so_and_the_old_site_stays(tmp_path, monkeypatch, nobody):
    folder = tmp_path / "site"
    target.replace(folder, write(tmp_path / "old", page="old"))
    for name in [name for name in os.environ if name.lower().startswith(("npm_", "pip_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("NPM_CONFIG_REGISTRY", nobody)
    monkeypatch.setenv("RPS_WIDGETS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", nobody)
    assert "needs the network" in refusal(folder)
    assert read(folder) == {"page": "old"}


def test_a_new_site_takes_the_place_of_the_old_files_alone(tmp_path):
    folder = tmp_path / "site"
    target.replace(folder, write(tmp_path / "old", page="old", stale="old"))
    write(folder, CNAME="mine")
    target.replace(folder, write(tmp_path / "new", page="new"))
    assert read(folder) == {"page": "new", "CNAME": "mine"}


def test_a_full_disk_leaves_the_old_site(tmp_path, monkeypatch):
    def copy_until_full(source, copy):
        Path(copy).touch()
        raise OSError(28, "No space left on device")

    folder = tmp_path / "site"
    target.replace(folder, write(tmp_path / "old", page="old"))
    monkeypatch.setattr(shutil, "copyfile", copy_until_full)
    for place in (folder, tmp_path / "other"):
        with pytest.raises(OSError, match="No space"):
            target.replace(place, write(tmp_path / "new", page="new"))
    assert read(folder) == {"page": "old"}
    assert {path.name for path in tmp_path.iterdir()} == {"site", "old", "new"}


def test_under_pyodide_the_wheel_needs_only_what_the_site_has():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    folders = (runtime.PINS, ROOT / "rps_widgets/site/web")
    lines = "".join((folder / "requirements.txt").read_text() for folder in folders).splitlines()
    pinned = dict(line.split()[0].split("==") for line in lines if not line.startswith("#"))
    needed = [
        need
        for need in map(Requirement, project["dependencies"])
        if not need.marker or need.marker.evaluate({"sys_platform": "emscripten"})
    ]
    assert len(needed) == 10
    for need in needed:
        assert need.specifier.contains(pinned[need.name], prereleases=True)
