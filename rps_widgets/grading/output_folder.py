"""Replaces the results in the teacher's folder, all together or not at all."""

import hashlib
import itertools
import logging
import os
import secrets
import shutil
from contextlib import ExitStack, suppress
from enum import Enum, auto
from pathlib import Path

from msgspec.structs import replace

from rps_widgets.common.signals import signals_deferred
from rps_widgets.course.gradebook.sheet import naming, readings_of
from rps_widgets.grading.record import MARKS, OLD_CHECKSUM, SUMMARY, GradingRecord, read_record
from rps_widgets.runner.submissions.folders import GRADING_RECORD as RECORD

log = logging.getLogger("rps_widgets")

UPLOAD, FEEDBACK = "upload.csv", "feedback.zip"
GRADEBOOKS = {".csv": "gradebook.csv", ".xlsx": "gradebook.xlsx"}
WORKBOOK = "marks.xlsx"  # the teacher's own copy of marks.csv
FILES = MARKS, *GRADEBOOKS.values(), UPLOAD, FEEDBACK, SUMMARY, RECORD
KEPT = "%s was changed or not written by grading, so it is kept as %s."
NOT_READ = "Marks that you typed in %s do not count. Put them in marks.csv, and grade again."
TAKEN_OVER = "The changes in %s are now in marks.csv, and the workbook is kept as %s."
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
    nearest = next(path for path in (folder, *folder.resolve().parents) if path.exists())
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
    folder: Path,
    files: dict[str, bytes],
    record: GradingRecord | None = None,
    marks: EarlierMarks = EarlierMarks.UNKNOWN,
    has_read_workbook: bool = False,
) -> None:
    """Save `files`, and remove an earlier run's. What the teacher wrote is renamed instead."""
    checksums = {name: _checksum(content) for name, content in files.items()}
    files = files | {RECORD: replace(record or GradingRecord(), checksums=checksums).encoded()}
    try:
        with signals_deferred():
            before = read_record(folder)
            earlier, teachers = _in_the_way(folder, files, before)
            if marks == EarlierMarks.APPLIED:
                earlier, teachers = earlier | {MARKS}, teachers - {MARKS}
            elif marks == EarlierMarks.NOT_APPLIED:
                earlier, teachers = earlier - {MARKS}, teachers | {MARKS}
            if has_read_workbook:  # or the next run would bring back what has been undone since
                teachers.add(WORKBOOK)
            kept = {name: _unused_name(folder / name) for name in sorted(teachers)}
            _swap(folder, files, sorted(earlier), kept)
            for name, file in kept.items():
                log.warning(TAKEN_OVER if name == WORKBOOK else KEPT, name, file)
                if name in (*GRADEBOOKS.values(), UPLOAD) and name in before.checksums:
                    log.warning(NOT_READ, name)
            if marks == EarlierMarks.NOT_APPLIED:
                log.warning(NOT_APPLIED, kept[MARKS].name)
    except OSError as error:
        cause = error.strerror or str(error)
        name = Path(error.filename or "").name
        if isinstance(error, PermissionError) and name in (*FILES, WORKBOOK):
            cause += f". If {name} is open in another program, close it"
        raise type(error)(f"nothing was saved in {str(folder)!r}: {cause}") from error


def marks_files(folder: Path, record: GradingRecord) -> list[Path]:
    """Return the files that hold the folder's marks. Another file may merely have such a name."""
    files = [
        file
        for file in (folder / MARKS, folder / WORKBOOK)
        if file.is_file() and (file.name in record.checksums or _has_rubric_points(file))
    ]
    # The workbook began as a copy of marks.csv, so it also tells which changes were undone.
    return files[1:] if len(files) > 1 and _is_unchanged(files[0], record) else files


def _has_rubric_points(file: Path) -> bool:
    with naming(repr(file.name)):
        return any(sheet.columns({"rubricpoints"}) for sheet in readings_of(file))


def _is_unchanged(file: Path, record: GradingRecord) -> bool:
    """Return whether the file is just as the run of the record saved it."""
    content = file.read_bytes()
    if file.name == SUMMARY:
        content = OLD_CHECKSUM.sub(b"", content)
    return _checksum(content) == record.checksums.get(file.name)


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _in_the_way(
    folder: Path, files: dict[str, bytes], record: GradingRecord
) -> tuple[set[str], set[str]]:
    """Return the files to move away: an earlier run's unchanged ones, and the teacher's."""
    found = {name for name in FILES if (folder / name).is_file()}
    # Results without checksums do not tell whether grading or the teacher wrote the gradebook.
    may_be_filled_in = record.checksums or [GRADEBOOKS[".csv"]] * (MARKS in found)
    found -= {*GRADEBOOKS.values(), UPLOAD} - {*files, *may_be_filled_in}
    earlier = {name for name in found if name == RECORD or _is_unchanged(folder / name, record)}
    return earlier, found - earlier


def _unused_name(file: Path) -> Path:
    names = (file.with_stem(f"{file.stem}-old-{number}") for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))


def _swap(folder: Path, files: dict[str, bytes], earlier: list[str], kept: dict[str, Path]) -> None:
    """Write the new files aside, move the old ones out, and move the new ones in.

    In this order, not even a killed process leaves old and new side by side.
    """
    staging = folder / f".saving-{secrets.token_hex(4)}"
    new, old = staging / "new", staging / "old"
    with ExitStack() as undo:
        missing = [path for path in (*reversed(staging.parents), staging) if not path.exists()]
        for path in (*missing, new, old):
            path.mkdir(exist_ok=True)
            undo.callback(_remove_if_empty, path)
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
