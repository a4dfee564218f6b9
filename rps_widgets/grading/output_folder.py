"""Replaces the results in the teacher's folder, all together or not at all."""

import hashlib
import itertools
import logging
import os
import re
import secrets
import shutil
from contextlib import ExitStack, suppress
from enum import Enum, auto
from pathlib import Path

from rps_widgets.common.signals import signals_deferred

log = logging.getLogger("rps_widgets")

MARKS, FEEDBACK, SUMMARY = "marks.csv", "feedback.zip", "summary.html"
GRADEBOOKS = {".csv": "gradebook.csv", ".xlsx": "gradebook.xlsx"}
FILES = MARKS, *GRADEBOOKS.values(), FEEDBACK, SUMMARY
# The summary ends with a checksum of each file, by which the next run knows what it may replace.
CHECKSUM = re.compile(rb"\n<!-- SHA-256 of (\S+): (\w+) -->")
KEPT = "%s was changed or not written by grading, so it is kept as %s."
NOT_APPLIED = (
    "%s has marks or comments of yours that the new results lack. "
    "To use them, give it as --marks, or as marks= in Python."
)


class EarlierMarks(Enum):
    """What has become of the teacher's changes in the marks.csv that is about to be replaced."""

    APPLIED = auto()
    NOT_APPLIED = auto()
    UNKNOWN = auto()  # then its checksum decides, as for the other files


def check_target(folder: Path, sources: list[Path]) -> None:
    """Refuse a folder in which the results cannot be saved, or would replace a source."""
    nearest = next(one for one in (folder, *folder.resolve().parents) if one.exists())
    if not nearest.is_dir():
        raise ValueError(f"nothing can be saved in {str(folder)!r}: {nearest.name!r} is a file")
    for file in (folder / name for name in FILES if (folder / name).exists()):
        if any(source.exists() and source.samefile(file) for source in sources):
            raise ValueError(
                f"saving in {str(folder)!r} would overwrite your own {file.name}: "
                "choose another folder"
            )
        if file.is_dir():
            raise ValueError(f"nothing can be saved in {str(folder)!r}: {file.name!r} is a folder")


def replace_results(
    folder: Path, files: dict[str, bytes], marks: EarlierMarks = EarlierMarks.UNKNOWN
) -> None:
    """Save `files`, and remove an earlier run's. What the teacher wrote is renamed instead."""
    checksums = b"".join(_checksum(name, content) for name, content in files.items())
    files = files | {SUMMARY: files[SUMMARY] + checksums}
    try:
        with signals_deferred():
            earlier, teachers = _in_the_way(folder, files)
            if marks == EarlierMarks.APPLIED:
                earlier, teachers = earlier | {MARKS}, teachers - {MARKS}
            elif marks == EarlierMarks.NOT_APPLIED:
                earlier, teachers = earlier - {MARKS}, teachers | {MARKS}
            kept = {name: _unused_name(folder / name) for name in sorted(teachers)}
            _swap(folder, files, sorted(earlier), kept)
            for name, file in kept.items():
                log.warning(KEPT, name, file)
            if marks == EarlierMarks.NOT_APPLIED:
                log.warning(NOT_APPLIED, kept[MARKS].name)
    except OSError as error:
        cause = error.strerror or str(error)
        if isinstance(error, PermissionError) and Path(error.filename or "").name in FILES:
            cause += f". If {Path(error.filename).name} is open in another program, close it"
        raise type(error)(f"nothing was saved in {str(folder)!r}: {cause}") from error


def _checksum(name: str, content: bytes) -> bytes:
    return f"\n<!-- SHA-256 of {name}: {hashlib.sha256(content).hexdigest()} -->".encode()


def _in_the_way(folder: Path, files: dict[str, bytes]) -> tuple[set[str], set[str]]:
    """Return the files to move away: an earlier run's unchanged ones, and the teacher's."""
    found = {name: (folder / name).read_bytes() for name in FILES if (folder / name).is_file()}
    summary = found.get(SUMMARY, b"")
    recorded = [name.decode(errors="replace") for name, _ in CHECKSUM.findall(summary)]
    if summary:
        found[SUMMARY] = CHECKSUM.sub(b"", summary)
    # Results without checksums do not tell whether grading or the teacher wrote the gradebook.
    may_be_filled_in = recorded or [GRADEBOOKS[".csv"]] * (MARKS in found)
    for name in {*GRADEBOOKS.values()} - {*files, *may_be_filled_in}:
        found.pop(name, None)
    earlier = {name for name, content in found.items() if _checksum(name, content) in summary}
    return earlier, found.keys() - earlier


def _unused_name(file: Path) -> Path:
    names = (file.with_stem(f"{file.stem}-old-{number}") for number in itertools.count(1))
    return next(one for one in names if not os.path.lexists(one))


def _swap(folder: Path, files: dict[str, bytes], earlier: list[str], kept: dict[str, Path]) -> None:
    """Write the new files aside, move the old ones out, and move the new ones in.

    In this order, not even a killed process leaves old and new side by side.
    """
    staging = folder / f".saving-{secrets.token_hex(4)}"
    new, old = staging / "new", staging / "old"
    with ExitStack() as undo:
        missing = [one for one in (*reversed(staging.parents), staging) if not one.exists()]
        for one in (*missing, new, old):
            one.mkdir(exist_ok=True)
            undo.callback(_remove_if_empty, one)
        undo.callback(shutil.rmtree, new, ignore_errors=True)
        for name, content in files.items():
            _write(new / name, content)
            if name in earlier:
                shutil.copymode(folder / name, new / name)
        moves = [(folder / name, old / name) for name in earlier]
        moves += [(folder / name, file) for name, file in kept.items()]
        moves += [(new / name, folder / name) for name in files]
        for source, target in moves:
            source.replace(target)
            undo.callback(target.replace, source)
        undo.pop_all()
    shutil.rmtree(staging, ignore_errors=True)


def _write(file: Path, content: bytes) -> None:
    with file.open("wb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())  # a network drive may report a full disk only now


def _remove_if_empty(folder: Path) -> None:
    """A folder that is not empty stays: it may hold an old file that could not be moved back."""
    with suppress(OSError):
        folder.rmdir()
