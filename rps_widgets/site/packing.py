"""Sorts Python's modules into the site's archives. It runs under Pyodide, at build time.

| Archive | Holds | Is fetched |
|---|---|---|
| `stdlib.bin` | The standard packages that Python starts with | First |
| `app.bin` | What the arcade imports, and its pictures and styles | While Python starts |
| `games.bin` | All that the other games need | While the arcade is imported |
| `numpy.bin` | All that the champion imports on top of those | On demand |
| `numpy-rest.bin` | The rest of NumPy, for students' bots | On demand |
| `rest.bin` | The workshop, and the other standard modules | On demand |
| `teach.bin` | The teacher's page, the arena and QR codes | On demand |
| `tables.bin` | The libraries that read what Excel saves | On demand |
"""

import gzip
import json
import marshal
import sys
from importlib.util import MAGIC_NUMBER
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from rps_widgets.site import on_demand, preview, rehearsal, worker

Files = dict[str, bytes]  # by path within an archive

PYC_HEADER = MAGIC_NUMBER + bytes(12)  # no flags, and no time or size of a source to check
NOT_NEEDED = ("IPython/", "pygments/")  # beyond the parts that ipywidgets imports
NUMPY = ("numpy/", "rps_widgets/bots/champion/", "rps_widgets/arcade/challenge/")
NUMPY_TOOLS = {"tests", "f2py", "distutils", "_pyinstaller", "_examples"}
WORKSHOP = tuple(f"rps_widgets/{name}/" for name in ("grading", "runner", "workshop"))
TEACH = ("rps_widgets/teach/", "rps_widgets/arena/", "segno/")
GAMES = ("rps_widgets/games/",)
TABLES = ("openpyxl/", "et_xmlfile/", "charset_normalizer/")


def pack(work: str, at_boot: set[str], in_snapshot: set[str]) -> None:
    """The sets name the modules that are loaded before and after the arcade's import."""
    folder = Path(work)
    arcade = worker.new_arcade()
    (folder / "preview.html").write_text(preview.first_screen(arcade), encoding="utf-8")
    played = rehearsal.play_every_page(arcade)
    at_start = played - {__name__, preview.__name__, rehearsal.__name__}
    for_champion = rehearsal.play_the_champion() - played
    rehearsed = rehearsal.use_the_workshop()

    packages = _packages(folder / "packages")
    files, data = _standard_library() | packages, _data(packages)
    later = {path: content for path, content in files.items() if _module(path) not in at_start}
    rest = _outside(later, NUMPY + NOT_NEEDED + TEACH + TABLES)
    archives = {
        "rest.bin": _rest(rest, rehearsed) | _inside(data, WORKSHOP),
        "teach.bin": _all_compiled(_inside(later, TEACH)) | _inside(data, TEACH),
        "tables.bin": _all_compiled(_inside(later, TABLES)),
        "numpy-rest.bin": _rest_of_numpy(later, for_champion),
        "numpy.bin": _compiled(later, for_champion) | _inside(data, NUMPY),
    }
    for name, archive in archives.items():
        (folder / "site" / name).write_bytes(gzip.compress(_zip(archive), mtime=0))
    # A standard module that the champion needs is in two archives, and the last one is named.
    index = {_module(path): name for name, archive in archives.items() for path in archive}

    # A package cannot lie partly in the standard library's zip and partly in a folder.
    standard = {name for name in at_start if name.partition(".")[0] in at_boot}
    stdlib = _compiled(files, {name for name in standard if not _is_in_runtime(name)})
    app = _compiled(files, in_snapshot - standard)
    app |= _outside(data, NUMPY + WORKSHOP + TEACH + GAMES)
    games = _compiled(files, at_start - in_snapshot - standard) | _inside(data, GAMES)
    games[f"rps_widgets/site/{on_demand.INDEX}"] = json.dumps(index).encode()
    # Grading's record names the version that played its matches.
    games["rps_widgets.dist-info/METADATA"] = (folder / "METADATA").read_bytes()
    for name, archive in {"stdlib": stdlib, "app": app, "games": games}.items():
        (folder / f"{name}.zip").write_bytes(_zip(archive))  # build.py compresses these


def _is_in_runtime(module: str) -> bool:
    return getattr(sys.modules[module].__spec__, "origin", None) == "frozen"


def _inside(files: Files, folders: tuple[str, ...]) -> Files:
    return {path: content for path, content in files.items() if path.startswith(folders)}


def _outside(files: Files, folders: tuple[str, ...]) -> Files:
    return {path: content for path, content in files.items() if not path.startswith(folders)}


def _rest(files: Files, rehearsed: set[str]) -> Files:
    """Return the rehearsed modules as bytecode, and the others as source, which is smaller."""
    others = {path for path in files if path.endswith(".py") and _module(path) not in rehearsed}
    return _compiled(files, rehearsed) | {path: files[path] for path in others}


def _rest_of_numpy(files: Files, for_champion: set[str]) -> Files:
    paths = (path for path in _inside(files, NUMPY) if NUMPY_TOOLS.isdisjoint(path.split("/")))
    modules = {_module(path) for path in paths if not _module(path).endswith("_tests")}
    return _compiled(files, modules - for_champion)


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
            code = compile(content, f"{on_demand.FOLDER}/{path}", "exec", optimize=2)
            found[f"{path}c"] = PYC_HEADER + marshal.dumps(code)
        elif _module(path) in modules and path.endswith("-emscripten.so"):
            found[path] = content
    return found


def _all_compiled(files: Files) -> Files:
    return _compiled(files, set(map(_module, files)))


def _data(packages: Files) -> Files:
    """Return our pictures, styles and scripts, and the file with anywidget's version."""
    return {
        path: content
        for path, content in packages.items()
        if (path.startswith("rps_widgets/") and not path.endswith(".py"))
        or Path(path).match("anywidget-*/METADATA")
    }


def _zip(files: Files) -> bytes:
    """Return an uncompressed zip. Compressed as a whole, it is smaller than file by file."""
    stored = BytesIO()
    with ZipFile(stored, "w") as archive:
        for path, content in sorted(files.items()):
            archive.writestr(ZipInfo(path), content)  # with no date, so that builds are alike
    return stored.getvalue()
