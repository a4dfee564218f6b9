"""What every worker under Deno starts from. It is made once for each version of this package.

| File | Holds |
|---|---|
| `files.bin` | Python's library, the wheels, this package and their bytecode, end to end |
| `files.json` | The tree of those files, with each one's start and size |
| `snapshot.bin` | Python's memory after it has imported the worker |
"""

import hashlib
import json
import pickle
import shutil
import subprocess
import threading
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

from rps_widgets.common.progress import progress_bar
from rps_widgets.runner.portable import cache, runtime

PACKAGE = Path(__file__).parents[2]
SCRIPTS = Path(__file__).with_name("js")
LIBRARY = f"/lib/python{runtime.PYTHON}"
NOT_NEEDED = {"__pycache__", "tests", "node_modules"}
# Without these, a script could import others from the network, and would read a `deno.json`.
DENO_RUN = ("run", "--no-prompt", "--no-config", "--no-remote", "--no-npm", "--deny-import")
KEPT_SECONDS = 86_400  # for the image of another version, after its last use

Files = Iterable[tuple[str, bytes]]  # by their paths below `LIBRARY`


class Image(NamedTuple):
    pyodide: Path
    folder: Path

    def command(self, script: str, *options: str) -> list[str]:
        arguments = (str(SCRIPTS / script), self.pyodide.as_uri(), str(self.folder))
        return [runtime.deno(), *DENO_RUN, "--allow-read", *options, *arguments]


_checked: dict[Path, Image] = {}  # by the cache's folder; a check reads every file
_checking = threading.Lock()


def image() -> Image:
    with _checking:
        found = _checked.get(cache.root())
        if not (found and found.folder.exists()):
            found = _checked[cache.root()] = _cached_image()
    found.folder.touch()
    return found


def _cached_image() -> Image:
    fetched, own = runtime.fetch(), list(_files_in(PACKAGE, "packages/rps_widgets"))
    pyodide, version = fetched / "node_modules" / "pyodide", hashlib.sha256(fetched.name.encode())
    for name, content in own:
        version.update(name.encode() + content)

    def fill(folder: Path) -> None:
        _remove_unused_images()
        with progress_bar(1, "images", True, "Preparing the sandbox") as show:
            wheels = _files_in(fetched / "packages", "packages")
            _make(Image(pyodide, folder), [*_standard_library(pyodide), *wheels, *own])
            show(1)

    return Image(pyodide, cache.folder(version.hexdigest(), fill))


def _make(new: Image, files: Files) -> None:
    tree: dict[str, Any] = {}
    _add(files, tree, new.folder)
    done = subprocess.run(
        new.command("deno-snapshot.js", "--allow-write"),
        env=runtime.deno_environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=runtime.TIMEOUT,
    )
    if done.returncode:
        output = done.stderr.decode(errors="replace")[-2000:]
        raise runtime.SetupError(f"Deno could not start Python:\n{output}")
    bytecode = new.folder / "bytecode.pickle"
    compiled = pickle.loads(bytecode.read_bytes()).items()
    _add(((path.removeprefix(f"{LIBRARY}/"), code) for path, code in compiled), tree, new.folder)
    bytecode.unlink()


def _add(files: Files, tree: dict[str, Any], folder: Path) -> None:
    with (folder / "files.bin").open("ab") as joined:
        for path, content in files:
            *parents, name = path.split("/")
            branch = tree
            for parent in parents:
                branch = branch.setdefault(parent, {})
            branch[name] = joined.tell(), joined.write(content)
    (folder / "files.json").write_text(json.dumps({"path": LIBRARY, "files": tree}), "utf-8")


def _standard_library(pyodide: Path) -> Iterator[tuple[str, bytes]]:
    with ZipFile(pyodide / "python_stdlib.zip") as archive:
        yield from ((name, archive.read(name)) for name in archive.namelist() if name[-1] != "/")


def _files_in(folder: Path, target: str) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        if NOT_NEEDED.isdisjoint(relative.parts) and path.is_file():
            yield f"{target}/{relative.as_posix()}", path.read_bytes()


def _remove_unused_images() -> None:
    for snapshot in cache.root().glob("*/snapshot.bin"):
        if snapshot.parent.stat().st_mtime < time.time() - KEPT_SECONDS:
            shutil.rmtree(snapshot.parent, ignore_errors=True)
