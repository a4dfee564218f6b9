"""Builds JupyterLite with the manual's commands, around a Pyodide that needs no other host."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys

from packaging.utils import parse_wheel_filename

from rps_widgets.runner.portable import runtime
from tests.support import ROOT

SOURCES = ("docs", "notebooks", "rps_widgets")
# This IPython is the one in Pyodide's own distribution.
KERNEL_PACKAGES = ("comm", "ipython==9.12.0")
SETTINGS = json.loads((ROOT / "docs/jupyter-lite.json").read_text())["jupyter-config-data"]
[KERNEL] = SETTINGS["litePluginSettings"].values()
OTHER_PACKAGES = [name for name in KERNEL["loadPyodideOptions"]["packages"] if "/" not in name]


def build_lite(folder):
    """Build the site in `lite/site` of `folder`, which stands for the teacher's clone."""
    for name in SOURCES:
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    add_pyodide(folder / "lite/static/pyodide")
    section = (ROOT / "docs/homework.md").read_text("utf-8").split("## JupyterLite")[1]
    commands = section.split("```sh\n")[1].split("```")[0]
    # In the tests' own environment, JupyterLab would load JupyterLite's extension.
    env, uv = folder / ".venv", [sys.executable, "-m", "uv", "-q"]
    subprocess.run([*uv, "venv", "--seed", f"--python={sys.executable}", env], check=True)
    # uv is far quicker, and the manual's pip then finds everything there.
    subprocess.run([*uv, *commands.splitlines()[0].split(), f"--python={env}"], check=True)
    path = {"PATH": f"{env / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["sh", "-ec", commands], cwd=folder, env=os.environ | path, check=True)
    settings = folder / "lite/site/jupyter-lite.json"
    config = json.loads(settings.read_text())
    config["jupyter-config-data"]["exposeAppInBrowser"] = True
    settings.write_text(json.dumps(config))


def add_pyodide(folder):
    """Put together npm's runtime and PyPI's wheels, in place of Pyodide's own distribution."""
    shutil.copytree(runtime.fetch() / "node_modules/pyodide", folder)
    kernel = fetch_wheels(folder, *KERNEL_PACKAGES)
    # With a hash among the constraints, pip would want one for every wheel.
    versions = folder.parents[2] / "constraints.txt"
    versions.write_text(re.sub(" --hash.*", "", (runtime.PINS / "requirements.txt").read_text()))
    packages = fetch_wheels(folder, f"--constraint={versions}", "micropip", *OTHER_PACKAGES)
    packages["ipython"]["depends"] = sorted(kernel.keys() - {"ipython"})
    lock = folder / "pyodide-lock.json"
    lock.write_text(json.dumps(json.loads(lock.read_text()) | {"packages": packages}))


def fetch_wheels(folder, *requirements):
    """Return the lock file's entries for all the wheels that are then in `folder`."""
    options = ["--quiet", "--only-binary=:all:", f"--python-version={runtime.PYTHON}"]
    options += [f"--platform={platform}" for platform in runtime.PLATFORMS]
    pip = [sys.executable, "-m", "pip", "download", f"--dest={folder}"]
    subprocess.run([*pip, *options, *requirements], check=True)
    return {entry["name"]: entry for entry in map(lock_entry, folder.glob("*.whl"))}


def lock_entry(wheel):
    name, version, *_ = parse_wheel_filename(wheel.name)
    return {
        "name": name,
        "version": str(version),
        "file_name": wheel.name,
        "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
        "install_dir": "site",
        "package_type": "package",
        "imports": [],
        "depends": [],
    }
