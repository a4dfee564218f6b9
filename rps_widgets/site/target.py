"""Puts a finished site into its folder, without touching any file that a build did not write."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

MARKER = ".rps-widgets-site"  # lists the files of the last build
# These name the other files, so they are replaced last.
ENTRIES = ("index.html", "service-worker.js")


def check(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{str(folder)!r} is a file, not a folder")
    if folder.exists() and any(folder.iterdir()) and not (folder / MARKER).is_file():
        raise ValueError(f"{str(folder)!r} is neither empty nor a site that this command wrote")


def replace(folder: Path, site: Path) -> None:
    """Copy first and then rename, so that a full disk leaves the folder as it was."""
    check(folder)
    names = sorted((path.name for path in site.iterdir()), key=lambda name: name in ENTRIES)
    (site / MARKER).write_text("\n".join(names), encoding="utf-8")
    folder.parent.mkdir(parents=True, exist_ok=True)
    home = folder if folder.exists() else folder.parent
    with TemporaryDirectory(dir=home, prefix=".rps-") as temporary:
        copy = Path(shutil.copytree(site, Path(temporary, "site"), copy_function=shutil.copyfile))
        if not folder.exists():
            copy.rename(folder)
            return
        stale = _written(folder) - set(names)
        for name in (*names, MARKER):
            (copy / name).replace(folder / name)
    for path in list(folder.iterdir()):
        if path.name in stale:
            path.unlink()


def _written(folder: Path) -> set[str]:
    marker = folder / MARKER
    return set(marker.read_text(encoding="utf-8").splitlines()) if marker.exists() else set()
