"""Virtual environments with the versions that other people have. Each `.txt` here pins one."""

import subprocess
import sys
import sysconfig
import tempfile
from functools import cache
from pathlib import Path

from tests.support import ROOT

UV = [sys.executable, "-m", "uv", "--quiet"]


@cache
def _scratch():
    return tempfile.TemporaryDirectory(prefix="rps-environments-")  # it goes when Python ends


def install(folder, *requirements):
    """Make an environment in `folder`, and return the folder of its commands."""
    subprocess.run([*UV, "venv", f"--python={sys.executable}", folder], check=True)
    subprocess.run([*UV, "pip", "install", f"--python={folder}", *requirements], check=True)
    return Path(sysconfig.get_path("scripts", "venv", {"base": folder}))


@cache
def environment(name):
    """Return the folder of commands of an environment with these pins and this checkout."""
    pins = Path(__file__).with_name(f"{name}.txt")
    return install(Path(_scratch().name, name), f"--requirement={pins}", f"--editable={ROOT}")
