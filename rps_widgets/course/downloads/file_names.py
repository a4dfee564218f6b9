"""Unpacks a student's archives, and restores file names that an editor or a browser changed."""

import re
import shutil
from pathlib import Path, PurePosixPath

from rps_widgets.course.downloads.archives import ARCHIVE_ENDING, format_of
from rps_widgets.course.downloads.budget import Budget, OverBudgetError, UnpackError
from rps_widgets.course.downloads.unpacking import unpack
from rps_widgets.runner.submissions.folders import MAX_FILES, MAX_FOLDER_MB, files_in, is_code

MAX_ARCHIVE_DEPTH = 3
MAX_ARCHIVE_NOTES = 8
OTHER_ARCHIVE = re.compile(r"\.(rar|7z|tbz2?|txz|(tar|py|ipynb)\.(gz|bz2|xz|zst))$", re.IGNORECASE)
SECOND_ENDING = re.compile(r"(?<=\.py)\.txt$|(?<=\.ipynb)\.(txt|json)$", re.IGNORECASE)
BROWSER_COPY = re.compile(r"(?<=.) ?\(\d+\)(?=\.py$)")  # as in "helper (1).py"
DEFINITION = re.compile(rb"^(\xef\xbb\xbf)?(def \w+ *\(|class \w+ *[(:])", re.MULTILINE)


def is_archive(file: Path) -> bool:
    """Return whether the file is a zip or a tar, which are the archives that can be unpacked."""
    return bool(ARCHIVE_ENDING.search(file.name)) and file.is_file()


def is_script(file: Path) -> bool:
    """Return whether the file is a script or a notebook, even under a mangled name."""
    return file.is_file() and is_code(Path(code_name(file, may_guess=True)))


def archive_stem(name: str) -> str:
    """Return a file's name without its ending, which may be a double one.

    >>> archive_stem("ada.tar.gz"), archive_stem("a.b.zip"), archive_stem("bob.rar")
    ('ada', 'a.b', 'bob')
    """
    ending = ARCHIVE_ENDING.search(name) or OTHER_ARCHIVE.search(name)
    return name[: ending.start()] if ending else PurePosixPath(name).stem


def restore_folder(folder: Path) -> tuple[list[str], list[str]]:
    """Restore one student's files. Return notes on what was done, and on what failed."""
    done, failed = [], []
    budget = Budget(MAX_FILES, MAX_FOLDER_MB)  # its own, so it takes nothing from the class's
    for file in files_below(folder):
        failed += _unpack_beside(file, budget, depth=1)
    if more := failed[MAX_ARCHIVE_NOTES:]:
        failed[MAX_ARCHIVE_NOTES:] = [f"{len(more):,} more were left out."]
    has_code = any(map(is_code, files_below(folder)))
    for file in files_below(folder):
        name = BROWSER_COPY.sub("", code_name(file, may_guess=not has_code))
        if name != file.name and not file.with_name(name).exists():
            try:
                file.rename(file.with_name(name))
                done.append(f"{file.name} was read as {name}.")
            except OSError as error:  # on Windows the longer path may be too long
                failed.append(f"{file.name} could not be read as {name}: {error.strerror}.")
        elif SECOND_ENDING.search(file.name):
            failed.append(f"{file.name} was left out, since there is a {name} too.")
        elif code_name(file, may_guess=True) != file.name:
            failed.append(
                f"{file.name} looks like a script, but does not end in .py, so it was left out."
            )
    return done, failed


def code_name(file: Path, may_guess: bool) -> str:
    """Return the name that a script or a notebook was meant to have. Others keep theirs."""
    if (name := SECOND_ENDING.sub("", file.name)) != file.name:
        return name
    if may_guess and file.suffix.lower() in ("", ".txt") and file.stem.lower() != "readme":
        with file.open("rb") as content:
            if DEFINITION.search(content.read(100_000)):
                return f"{file.stem}.py"
    return file.name


def _unpack_beside(file: Path, budget: Budget, depth: int) -> list[str]:
    """Unpack an archive into a folder beside it, and keep it: a bot may read it as data."""
    if why := _why_not_unpacked(file, depth):
        return [f"{file.name} was not unpacked: {why}."]
    if not is_archive(file):
        return []
    target = _folder_for(file)
    try:
        left_out = unpack(file, target, budget)
    except UnpackError as error:
        shutil.rmtree(target, ignore_errors=True)
        if isinstance(error, OverBudgetError) and depth > 1:
            raise
        return [f"{file.name} was not unpacked: {error}."]
    notes = [f"{name} in {file.name} was left out: {why}." for name, why in left_out.items()]
    return _unpack_within(file, budget, depth) + notes


def _unpack_within(archive: Path, budget: Budget, depth: int) -> list[str]:
    """Unpack the nested archives. If together they exceed the budget, none stays unpacked."""
    files = files_below(_folder_for(archive))
    targets = [
        folder for folder in map(_folder_for, filter(is_archive, files)) if not folder.exists()
    ]
    try:
        return [note for file in files for note in _unpack_beside(file, budget, depth + 1)]
    except OverBudgetError as error:
        if depth > 1:
            raise
        for target in targets:
            shutil.rmtree(target, ignore_errors=True)
        return [f"The archives inside {archive.name} were not unpacked: {error}."]


def _why_not_unpacked(file: Path, depth: int) -> str:
    if not is_archive(file):
        return (
            "only .zip, .tar and .tar.gz are supported" if OTHER_ARCHIVE.search(file.name) else ""
        )
    if depth > MAX_ARCHIVE_DEPTH:
        return f"it is nested inside {MAX_ARCHIVE_DEPTH} other archives"
    return f"{_folder_for(file).name} already exists" if _folder_for(file).exists() else ""


def _folder_for(archive: Path) -> Path:
    return archive.with_name(f"{archive_stem(archive.name)[:100]}_{format_of(archive)}")


def files_below(folder: Path) -> list[Path]:
    """Return the visible files at any depth. Given a file, return just that."""
    return [folder / path for path in files_in(folder)]
