"""Tiny modules that the site has in the place of large ones, which are imported but never used."""

from importlib.metadata import distributions
from pathlib import Path
from zipfile import ZipFile

# Pyodide sets up an event loop, and no game on the site awaits anything.
NO_EVENT_LOOP = {
    "asyncio/__init__.py": "",
    "pyodide/webloop.py": "def _initialize_event_loop(): pass",
}

# ipywidgets imports these names for `display` and `interact`.
NO_IPYTHON = {
    "IPython/__init__.py": "def get_ipython(): pass",
    "IPython/display.py": "display = clear_output = None",
    "IPython/core/__init__.py": "",
    "IPython/core/interactiveshell.py": "InteractiveShell = None",
}


def known_versions(packages: Path) -> dict[str, str]:
    """anywidget asks for its own version, for which the real module imports `email` and more."""
    versions = {one.name: one.version for one in distributions(path=[str(packages)])}
    source = f"PackageNotFoundError = KeyError\nversion = {versions!r}.__getitem__"
    return {"importlib/metadata/__init__.py": source}


def replacements(packages: Path) -> dict[str, str]:
    """Return the source of each stand-in, by its path."""
    return NO_EVENT_LOOP | NO_IPYTHON | known_versions(packages)


def write_standard_library(original: Path, packages: Path, target: Path) -> None:
    """Copy Pyodide's standard library, with the stand-ins in it."""
    stand_ins = replacements(packages)
    # A stand-in for a package's `__init__.py` replaces the whole package.
    replaced = tuple(path.removesuffix("__init__.py") for path in stand_ins)
    with ZipFile(original) as source, ZipFile(target, "w") as copy:
        for path in source.namelist():
            if not path.startswith(replaced):
                copy.writestr(path, source.read(path))
        for path, text in stand_ins.items():
            copy.writestr(path, text)
