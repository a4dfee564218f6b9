"""Runs npm, Node.js and pip for the build, and puts a failure into one line."""

import shutil
import subprocess
import sys
from pathlib import Path

from rps_widgets.common.text import printable

# markupsafe has no wheel for Pyodide. Linux's serves, since it works without its C module.
PLATFORMS = ("pyemscripten_2026_0_wasm32", "manylinux_2_28_x86_64")
PYTHON = "3.14"
TIMEOUT = 900  # seconds, for each program


class SiteError(ValueError):
    pass


def program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise SiteError(f"the site's build needs {name}: install Node.js 18 or later, with npm")


def fetch_scripts(folder: Path) -> None:
    options = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
    retries = ["--prefer-offline", "--fetch-retries=1", "--fetch-retry-mintimeout=1000"]
    failure = "npm could not fetch the site's scripts, which needs the network"
    run([program("npm"), "ci", *options, *retries], folder, failure)


def fetch_wheels(folder: Path, target: Path) -> None:
    options = ["--no-deps", "--no-compile", "--only-binary=:all:", "--ignore-requires-python"]
    options += [f"--python-version={PYTHON}", *(f"--platform={one}" for one in PLATFORMS)]
    options += ["--quiet", "--retries=1", "--disable-pip-version-check", f"--target={target}"]
    failure = "pip could not fetch the site's wheels, which needs pip and the network"
    run(
        [sys.executable, "-m", "pip", "install", *options, "-r", "requirements.txt"],
        folder,
        failure,
    )


def run(arguments: list[str], folder: Path, failure: str) -> None:
    try:
        subprocess.run(arguments, cwd=folder, capture_output=True, check=True, timeout=TIMEOUT)
    except subprocess.TimeoutExpired:
        raise SiteError(f"{failure} (no answer in {TIMEOUT} seconds)") from None
    except subprocess.CalledProcessError as error:
        lines = error.stderr.decode(errors="replace").strip().splitlines() or ["no message"]
        cause = next((line for line in lines if "error" in line.lower()), lines[-1])
        raise SiteError(f"{failure} ({printable(cause.strip())[:200]})") from None
