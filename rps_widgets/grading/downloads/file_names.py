"""Undoes what editors, browsers and zip programs do to a student's files."""

import re
import shutil
from pathlib import Path, PurePosixPath

from rps_widgets.arena.reading.folders import files_in, is_code
from rps_widgets.grading.downloads.unpacking import Unpacker, UnpackError

MAX_ZIP_DEPTH = 3
SECOND_ENDING = re.compile(r"(?<=\.py)\.txt$|(?<=\.ipynb)\.(txt|json)$", re.IGNORECASE)
BROWSER_COPY = re.compile(r" ?\(\d+\)(?=\.py$)")  # as in "helper (1).py"
DEFINITION = re.compile(rb"^(\xef\xbb\xbf)?(def \w+ *\(|class \w+ *[(:])", re.MULTILINE)


def is_zip(file: Path) -> bool:
    return file.suffix.lower() == ".zip" and file.is_file()


def restore_folder(folder: Path, unpacker: Unpacker) -> tuple[list[str], list[str]]:
    """Restore one student's files. Return what was done, and what could not be."""
    done, failed = [], []
    tried: set[Path] = set()
    for _ in range(MAX_ZIP_DEPTH):
        for file in [one for one in _files(folder) if is_zip(one) and one not in tried]:
            tried.add(file)
            failed += _unzip_beside(file, unpacker)
    too_deep = [one.name for one in _files(folder) if is_zip(one) and one not in tried]
    failed += (
        f"{name} was not unpacked: it lies within {MAX_ZIP_DEPTH} zips." for name in too_deep
    )
    has_code = any(is_code(PurePosixPath(file.name)) for file in _files(folder))
    for file in _files(folder):
        name = BROWSER_COPY.sub("", code_name(file, may_guess=not has_code))
        if name != file.name and not file.with_name(name).exists():
            file.rename(file.with_name(name))
            done.append(f"{file.name} was read as {name}.")
        elif SECOND_ENDING.search(file.name):
            failed.append(f"{file.name} was left out, since there is a {name} too.")
        elif code_name(file, may_guess=True) != file.name:
            failed.append(f"{file.name} looks like a script, but was left out for its ending.")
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


def _unzip_beside(file: Path, unpacker: Unpacker) -> list[str]:
    """Unpack a zip into a folder beside it. The zip stays, since a bot may read it as data."""
    target = file.with_name(f"{file.stem[:100]}_zip")
    if target.exists():
        return [f"{file.name} was not unpacked: {target.name} is in the way."]
    try:
        left_out = unpacker.unzip(file, target, is_one_students=True)
    except UnpackError as error:
        shutil.rmtree(target, ignore_errors=True)
        return [f"{file.name} was not unpacked: {error}."]
    return [f"{name} in {file.name} was left out: {why}." for name, why in left_out.items()][:5]


def _files(folder: Path) -> list[Path]:
    return [folder / path for path in files_in(folder, PurePosixPath())]
