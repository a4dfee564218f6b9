"""Sorts Python's modules into the site's archives. It runs under Pyodide, at build time.

| Archive | Holds | Is fetched |
|---|---|---|
| `stdlib.bin` | The standard modules that the games import | At the start |
| `app.bin` | The packages' modules that they import, and our pictures and styles | At the start |
| `numpy.bin` | All that the champion imports on top of those | On demand |
| `rest.bin` | The other modules, in case the rehearsal missed one | On demand |
"""

import gzip
import json
import marshal
import sys
from importlib.util import MAGIC_NUMBER
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from rps_widgets.arcade.screen import Arcade
from rps_widgets.site import on_demand, preview, rehearsal

Files = dict[str, bytes]  # by path within an archive

PYC_HEADER = MAGIC_NUMBER + bytes(12)  # no flags, and no time or size of a source to check
# The rest of these packages is too large for `rest.bin`. ipywidgets imports the last two.
ONLY_AS_REHEARSED = ("numpy/", "IPython/", "pygments/")


def pack(work: str) -> None:
    folder = Path(work)
    arcade = Arcade()
    (folder / "preview.html").write_text(preview.first_screen(arcade), encoding="utf-8")
    played = rehearsal.play_every_page(arcade)
    at_start = played - {__name__, preview.__name__, rehearsal.__name__}
    for_champion = rehearsal.play_the_champion() - played

    stdlib, packages = _standard_library(), _packages(folder / "packages")
    everything = stdlib | packages
    numpy = _compiled(everything, for_champion)
    rest = {
        path: content
        for path, content in everything.items()
        if path.endswith(".py")
        and not path.startswith(ONLY_AS_REHEARSED)
        and _module(path) not in at_start | for_champion
    }
    index = {_module(path): "rest.bin" for path in rest}
    index |= {_module(path): "numpy.bin" for path in numpy}
    app = _compiled(packages, at_start)
    for path, content in _data(packages).items():
        # A folder that is there without its code would be imported, as an empty package.
        is_champions = _module(str(Path(path).parent)) in for_champion
        (numpy if is_champions else app)[path] = content
    app[f"rps_widgets/site/{on_demand.INDEX}"] = json.dumps(index).encode()

    archives = {"stdlib": _compiled(stdlib, at_start), "app": app, "numpy": numpy, "rest": rest}
    for name, files in archives.items():
        (folder / "site" / f"{name}.bin").write_bytes(_archive(files))


def _standard_library() -> Files:
    with ZipFile(next(path for path in sys.path if path.endswith(".zip"))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _packages(folder: Path) -> Files:
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def _module(path: str) -> str:
    return path.partition(".")[0].removesuffix("/__init__").replace("/", ".")


def _compiled(files: Files, modules: set[str]) -> Files:
    """Return these modules as bytecode without docstrings, which starts several times faster."""
    found = {}
    for path, content in files.items():
        if _module(path) in modules and path.endswith(".py"):
            code = compile(content, path, "exec", optimize=2)
            found[f"{path}c"] = PYC_HEADER + marshal.dumps(code)
        elif _module(path) in modules and path.endswith("-emscripten.so"):
            found[path] = content
    return found


def _data(packages: Files) -> Files:
    """Return our pictures, styles and scripts, and the file with anywidget's version."""
    return {
        path: content
        for path, content in packages.items()
        if (path.startswith("rps_widgets/") and not path.endswith(".py"))
        or Path(path).match("anywidget-*/METADATA")
    }


def _archive(files: Files) -> bytes:
    """Return a zip that is compressed as a whole, which is smaller than file by file."""
    stored = BytesIO()
    with ZipFile(stored, "w") as archive:
        for path, content in sorted(files.items()):
            archive.writestr(ZipInfo(path), content)  # with no date, so that builds are alike
    return gzip.compress(stored.getvalue(), mtime=0)
