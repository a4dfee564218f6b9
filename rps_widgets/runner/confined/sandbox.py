"""Decides what a submission may read. `worker/sandbox.py` enforces it."""

import json
import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from importlib.machinery import all_suffixes
from importlib.util import find_spec
from pathlib import Path

from rps_widgets.runner.confined.worker.sandbox import Access, usable_landlock_version
from rps_widgets.runner.records import Entrant

PACKAGE = Path(__file__).resolve().parents[2]
SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib64", "/nix/store", "/System", "/Library"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/passwd", "/etc/mime.types", "/etc/fonts"),
    *("/etc/os-release", "/etc/matplotlibrc", "/dev/urandom", "/dev/random", "/dev/zero"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu", "/sys/fs/cgroup"),
    # Without its settings and its list of fonts, matplotlib fails or takes seconds to import.
    *("~/.cache/matplotlib", "~/.config/matplotlib", "~/.matplotlib", "$MPLCONFIGDIR"),
    *("$XDG_CACHE_HOME/matplotlib", "$XDG_CONFIG_HOME/matplotlib", "$SYSTEMROOT"),
)
# A virtual environment may be the teacher's own folder, so only these parts of it are read.
PYTHON_PARTS = ("bin", "lib", "lib64", "share", "include", "pyvenv.cfg", "Lib", "Library", "DLLs")
PROJECT_FILES = ("pyproject.toml", "setup.py", ".git")


def has_kernel_sandbox() -> bool:
    """Return whether Landlock and seccomp both work here. Any version of Landlock is enough."""
    return usable_landlock_version() > 0


def imported_namespaces(entrant: Entrant, import_path: Iterable[str]) -> frozenset[Path]:
    """Return the packages that have no `__init__.py`, which only an import tells from a folder."""
    source = "\n".join(cell.source for cell in entrant.cells)
    names = set(re.findall(r"\b(?:import|from) +(\w+)", source))
    folders = _existing(Path(folder, name) for folder in import_path for name in names)
    return frozenset(folder for folder in folders if not _existing([folder / "__init__.py"]))


def shared_access(
    import_path: Iterable[str], private_paths: Iterable[str], namespaces: Iterable[Path] = ()
) -> Access:
    """Return what a submission may read, given the `sys.path` of a worker."""
    private = {Path(path).resolve() for path in private_paths}
    holders = {parent for path in private for parent in path.parents}
    folders = _existing(map(Path, import_path))
    working = {path for path in folders if path in holders | private or _is_working_folder(path)}
    wanted = _existing(
        [
            PACKAGE,
            *_system_paths(),
            *(folders - working),
            *(module for folder in working for module in _modules_in(folder)),
            *(module for folder in namespaces for module in folder.rglob("*.py")),
            *(path for folder in folders - working for path in _installed_elsewhere(folder)),
        ]
    )
    readable = {part for path in wanted for part in _public_parts(path, private, holders)}
    outermost = (path for path in readable if readable.isdisjoint(path.parents))
    # Python finds a module by listing its folder.
    listable = folders | {path.parent for path in readable if path.parent in holders}
    listable = {folder for folder in listable if any(map(folder.is_relative_to, folders | wanted))}
    return Access(
        tuple(map(str, outermost)),
        tuple(map(str, listable - readable)),
        usable_landlock_version(),
    )


def _existing(paths: Iterable[Path]) -> set[Path]:
    return {path.resolve() for path in paths if os.path.exists(path)}  # noqa: PTH110, never raises


def _system_paths() -> Iterator[Path]:
    named = (Path(os.path.expanduser(os.path.expandvars(name))) for name in SYSTEM)  # noqa: PTH111
    yield from filter(Path.is_absolute, named)
    yield Path(sys.executable)
    for prefix in (sys.prefix, sys.base_prefix):
        yield from (Path(prefix, part) for part in PYTHON_PARTS)


def _is_working_folder(folder: Path) -> bool:
    """Return whether a folder on the import path is likely to hold more than modules."""
    if folder.name.endswith("-packages"):
        return False
    is_usual = str(folder) == os.path.expanduser("~") or folder == Path.cwd()  # noqa: PTH111
    return is_usual or bool(_existing(folder / name for name in PROJECT_FILES))


def _modules_in(folder: Path) -> Iterator[Path]:
    on_python_path = _existing(map(Path, os.environ.get("PYTHONPATH", "?").split(os.pathsep)))
    if folder == PACKAGE.parent and folder not in on_python_path:
        return  # it is the clone of this package, where teachers keep their own scripts too
    yield from (file for suffix in all_suffixes() for file in folder.glob(f"*{suffix}"))
    for pattern in ("*/__init__.py", "*/*/__init__.py"):  # the second is in a namespace package
        yield from (file.parent for file in folder.glob(pattern))


def _installed_elsewhere(folder: Path) -> Iterator[Path]:
    """Yield the packages of a folder that are links, or editable installs with their own finder."""
    with suppress(OSError), os.scandir(folder) as entries:  # it may be a zip
        for entry in entries:
            if entry.is_symlink():
                yield Path(entry)
            elif entry.name.endswith(".dist-info"):
                with suppress(OSError, LookupError, ValueError, ImportError):
                    yield from _editable_packages(Path(entry))


def _editable_packages(metadata: Path) -> Iterator[Path]:
    if not json.loads((metadata / "direct_url.json").read_bytes())["dir_info"]["editable"]:
        return
    listed = metadata / "top_level.txt"
    names = listed.read_text("utf-8") if listed.exists() else metadata.name.partition("-")[0]
    for spec in filter(None, map(find_spec, names.split())):
        yield from map(Path, spec.submodule_search_locations or filter(None, [spec.origin]))


def _public_parts(
    path: Path, private: Collection[Path], holders: Collection[Path]
) -> Iterator[Path]:
    """Yield the path itself, or if something private lies in it, all else that lies there."""
    if path in private:
        return
    if path not in holders:
        yield path
        return
    for part in path.iterdir():
        if part.name != "__pycache__" and not part.is_symlink():
            yield from _public_parts(part, private, holders)
