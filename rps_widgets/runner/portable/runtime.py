"""Finds Deno, and fetches Pyodide and its wheels once, by the hashes in `pins/`.

pip and Deno do the downloading, so the user's own indexes and proxies apply.
"""

import json
import os
import re
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from rps_widgets.common.progress import progress_bar
from rps_widgets.common.text import printable
from rps_widgets.runner.portable import cache

PINS = Path(__file__).with_name("pins")
INSTALL = 'In the project folder, run: pip install ".[teach]"'
# Early releases of 2.9 let a script with no permissions write to any file (denoland/deno#35940).
OLDEST_DENO = (2, 9, 10)
# markupsafe has no wheel for Pyodide. Linux's serves, since it works without its C module.
PLATFORMS = ("pyemscripten_2026_0_wasm32", "manylinux_2_28_x86_64")
PYTHON = "3.14"
TIMEOUT = 900  # seconds, for each download
# pip and Deno each write such a line for a package.
PACKAGE_LINE = re.compile(r"^(Collecting|Processing|Initialize) ", re.MULTILINE)
PIP_RETRY = "after connection broken by"
WRONG_HASH = re.compile("do not match the hashes|checksum did not match", re.IGNORECASE)


class SetupError(ValueError):
    """Deno is not installed, or a download failed. The message says what to do."""


def deno() -> str:
    """Return the path of the program."""
    try:
        from deno import find_deno_bin

        if tuple(map(int, re.findall(r"\d+", version("deno")))) < OLDEST_DENO:
            raise SetupError(f"This Deno is too old to be safe. {INSTALL}")
        return str(find_deno_bin())
    except (ImportError, FileNotFoundError):
        raise SetupError(f"Deno is not installed. {INSTALL}") from None


def deno_environment(home: Path | None = None) -> dict[str, str]:
    """Return all the variables that Deno needs, with its own files in `home` or in our cache."""
    # Windows cannot start a program without SYSTEMROOT.
    system = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    folder = home or cache.root() / "deno"
    return system | {"DENO_DIR": str(folder), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}


def fetch(pins: Path = PINS, title: str = "Pyodide") -> Path:
    """Return a cached folder with npm's packages in `node_modules` and the wheels in `packages`.

    `pins` holds a `package.json` with its `deno.lock`, and perhaps a `requirements.txt`.
    """
    paths = (pins / name for name in ("package.json", "deno.lock", "requirements.txt"))
    files = {path.name: path.read_text(encoding="utf-8") for path in paths if path.exists()}
    key = f"{sysconfig.get_platform()} {files}"  # esbuild is a program for one system
    deno()  # its message comes first, if the extra is missing
    try:
        return cache.folder(key, lambda folder: _download(files, folder, title))
    except OSError as error:
        advice = "Set RPS_WIDGETS_CACHE to a writable folder on a disk with free space"
        raise SetupError(f"{title} could not be stored ({error}). {advice}") from None


def _download(pins: dict[str, str], folder: Path, title: str) -> None:
    for name, text in pins.items():
        (folder / name).write_text(text, encoding="utf-8")
    # A package that names an "os" is fetched only there.
    scripts = sum("os" not in entry for entry in json.loads(pins["deno.lock"])["npm"].values())
    wheels = pins.get("requirements.txt", "").count("--hash")
    with (
        progress_bar(scripts + wheels, "packages", True, f"Fetching {title}") as show,
        TemporaryDirectory(dir=folder.parent) as temporary,
    ):
        scratch = Path(temporary)
        _run(*_deno_install(scratch), folder, title, show)
        if wheels:
            _run(*_pip_download(scratch), folder, title, lambda done: show(scripts + done))
        for wheel in scratch.glob("*.whl"):
            with ZipFile(wheel) as archive:
                archive.extractall(folder / "packages")


def _deno_install(scratch: Path) -> tuple[list[str], dict[str, str]]:
    command = [deno(), "install", "--frozen", "--node-modules-linker=hoisted"]
    # A school's proxy has a certificate that only the system knows.
    env = {"DENO_TLS_CA_STORE": "system,mozilla", **os.environ, "RUST_BACKTRACE": "0"}
    return command, env | deno_environment(scratch)


def _pip_download(scratch: Path) -> tuple[list[str], dict[str, str]]:
    command = [sys.executable, "-m", "pip", "download", "--requirement=requirements.txt"]
    command += ["--require-hashes", "--no-deps", "--only-binary=:all:", "--ignore-requires-python"]
    command += [f"--python-version={PYTHON}", *(f"--platform={name}" for name in PLATFORMS)]
    command += ["--retries=1", "--no-input", "--disable-pip-version-check", f"--dest={scratch}"]
    # These two settings are meant for the user's own Python, in which nothing is installed here.
    return command, os.environ | {"PIP_CONSTRAINT": os.devnull, "PIP_REQUIRE_VIRTUALENV": "0"}


def _run(
    command: list[str], env: dict[str, str], folder: Path, title: str, show: Callable[[int], object]
) -> None:
    log, deadline = folder.with_name("download.log"), time.monotonic() + TIMEOUT
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        while process.poll() is None and time.monotonic() < deadline:
            show(len(PACKAGE_LINE.findall(log.read_text("utf-8", errors="replace"))))
            time.sleep(0.1)
    finally:
        process.kill()
    if process.wait():
        raise SetupError(_failure(title, log.read_text("utf-8", errors="replace")))


def _failure(title: str, output: str) -> str:
    if WRONG_HASH.search(output):
        return (
            f"a download for {title} has the wrong checksum, so it was discarded. "
            "Try again, or on another network: a proxy or a mirror may have changed it"
        )
    # pip names the cause in a warning before it tries again, and Deno in its last line.
    lines = output.strip().splitlines() or ["no answer"]
    line = next((line for line in lines if PIP_RETRY in line), lines[-1])
    cause = printable(line.rpartition(PIP_RETRY)[2].strip())[:300]
    return f"{title} could not be downloaded. The first run needs the network ({cause})"
