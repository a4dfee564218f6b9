"""Copies a folder or unpacks an archive into a working folder, and writes nowhere else."""

import errno
import os
import re
import shutil
import sys
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath

from rps_widgets.common.text import printable
from rps_widgets.course.downloads.archives import Member, entries_of, format_of
from rps_widgets.course.downloads.budget import (
    Budget,
    OverBudgetError,
    OversizedError,
    Quota,
    UnpackError,
)
from rps_widgets.runner.submissions.folders import IGNORED
from rps_widgets.runner.submissions.limited import OverLimitError, allowing, within_limits

MAX_DOWNLOAD_FILES, MAX_DOWNLOAD_MB = 100_000, 2000  # the students' own archives count as files
MAX_NAME_BYTES, MAX_PATH_BYTES, MAX_FOLDER_DEPTH = 250, 500, 30
GIT_FOLDERS = {".git", ".github"}
DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EROFS)
# Windows refuses these characters and endings, and takes these names for devices.
NOT_ON_WINDOWS = re.compile(
    r'[\x00-\x1f<>:"|?*]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))', re.IGNORECASE
)

LeftOut = dict[str, str]  # the path of each file that was left out, and the reason


def download_budget() -> Budget:
    return Budget(MAX_DOWNLOAD_FILES, MAX_DOWNLOAD_MB)


def copy_download(source: Path, target: Path, budget: Budget) -> LeftOut:
    """Copy a folder or unpack an archive. An error here ends the whole run."""
    try:
        if not source.is_dir():
            return unpack(source, target, budget)
        left_out: LeftOut = {}
        entries = list(_folder_entries(source, PurePosixPath(), left_out))
        return left_out | _write(entries, target, budget)
    except UnpackError as error:
        verb = "used" if source.is_dir() else "unpacked"
        raise ValueError(f"{source.resolve().name!r} cannot be {verb}: {error}") from None


def unpack(file: Path, target: Path, budget: Budget) -> LeftOut:
    """Unpack an archive in the limited reader, which ends a bomb that its listing does not show."""
    if budget.seconds_left <= 0:
        raise OverBudgetError("the archives before it have used up the time for unpacking")
    try:
        with allowing(budget.seconds_left):
            outcome, spent = within_limits(_unpack, file.absolute(), target.absolute(), budget)
    except OverLimitError as error:
        budget.seconds_left = 0
        raise OversizedError(str(error)) from None
    vars(budget).update(vars(spent))  # another process has charged a copy
    if isinstance(outcome, UnpackError):
        raise outcome
    return outcome


def _unpack(file: Path, target: Path, budget: Budget) -> tuple[LeftOut | UnpackError, Budget]:
    """Return an error instead of raising it, since a refused archive uses budget too."""
    start = time.process_time()
    try:
        with entries_of(file, budget) as entries:
            return _write(entries, target, budget), budget
    except UnpackError as error:
        return error, budget
    except Exception as error:  # a damaged archive raises many kinds, from several libraries
        if getattr(error, "errno", None) in (*DISK_ERRORS, errno.EACCES):
            raise
        if "encrypted" in str(error):
            return UnpackError("it needs a password"), budget
        return UnpackError(f"it is damaged, or is not a {format_of(file)} file"), budget
    finally:
        budget.seconds_left -= time.process_time() - start


def _write(entries: list[Member], target: Path, budget: Budget) -> LeftOut:
    left_out: LeftOut = {}
    wanted = list(_safe_entries(entries, left_out))
    _spend(budget.files, [(entry.name, 1) for entry in wanted])
    _spend(budget.bytes, [(entry.name, entry.size) for entry in wanted])
    target.mkdir(parents=True, exist_ok=True)
    for entry in wanted:
        try:
            _write_file(entry, target / entry.name)
        except (FileExistsError, NotADirectoryError):
            left_out[entry.name] = "another file has the same name"
        except OSError as error:
            if not error.filename or error.errno in DISK_ERRORS:
                raise  # the archive or the disk is at fault, and not this file
            left_out[entry.name] = f"the system refused it ({error.strerror})"
    return left_out


def _write_file(entry: Member, file: Path) -> None:
    """`zipfile` and `tarfile` give at most the declared size, which the budget was charged for."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with entry.open() as content, file.open("xb") as copy:
        shutil.copyfileobj(content, copy)


def _spend(quota: Quota, sizes: list[tuple[str, int]]) -> None:
    try:
        quota.spend(sum(size for _, size in sizes))
    except OversizedError as error:
        if largest := _largest_part(sizes):
            raise OversizedError(printable(f"{error}, mostly in {largest}")) from None
        raise


def _largest_part(sizes: list[tuple[str, int]]) -> str:
    """Return the deepest file or folder with over half of the total, for an error to name."""
    totals: Counter[tuple[str, ...]] = Counter()
    for name, size in sizes:
        parts = tuple(name.split("/"))
        totals.update({parts[:depth]: size for depth in range(len(parts) + 1)})
    largest = max((path for path in totals if totals[path] > totals[()] / 2), key=len)
    return "/".join(largest)


def _safe_entries(entries: list[Member], left_out: LeftOut) -> Iterator[Member]:
    """Yield the entries that are safe to write, under names that are valid on this system."""
    repositories = set()
    for entry in entries:
        path = PurePosixPath(entry.name.replace("\\", "/"))
        ignored = [n for n, part in enumerate(path.parts) if part.startswith(IGNORED)]
        if path.is_absolute() or ".." in path.parts or any(part[1:2] == ":" for part in path.parts):
            left_out[str(path)[:100]] = "its path points outside the archive"
        elif ignored:
            folder = PurePosixPath(*path.parts[: ignored[0]])
            if path.parts[ignored[0]] in GIT_FOLDERS and not _is_too_long(folder):
                repositories.add(folder)
        elif entry.is_link:  # it could lead to a classmate's file, or to the teacher's
            left_out[str(path)[:100]] = "it is a link"
        elif _is_too_long(path):
            left_out[str(path)[:100]] = "its name is too long"
        elif path.parts:
            yield entry._replace(name=writable_name(path))
    # An empty file stands for a repository's history, which is not copied.
    for folder in sorted(repositories):
        yield Member(writable_name(folder / ".git"), 0, BytesIO)


def _is_too_long(path: PurePosixPath) -> bool:
    return (
        len(path.parts) > MAX_FOLDER_DEPTH
        or len(str(path).encode()) > MAX_PATH_BYTES
        or any(len(part.encode()) > MAX_NAME_BYTES for part in path.parts)
    )


def writable_name(path: PurePosixPath) -> str:
    """Return a file's path with whatever this system would refuse or misread replaced."""
    # Without its prefix from Canvas or Moodle, a name that ends in dots could be "..".
    parts = [*path.parts[:-1], path.name.rstrip(". ") or "_"]
    if sys.platform == "win32":
        parts = [NOT_ON_WINDOWS.sub("_", part) for part in parts]
    return "/".join(parts).replace("\0", "_")


def _folder_entries(root: Path, below: PurePosixPath, left_out: LeftOut) -> Iterator[Member]:
    for file in sorted((root / below).iterdir()):
        path = below / file.name
        name = os.fsencode(path).decode(errors="replace")  # Linux allows any bytes in a name
        try:
            if file.name in GIT_FOLDERS or _is_too_long(PurePosixPath(name)):
                yield Member(name, 0, BytesIO)
            elif file.name.startswith(IGNORED) or (file / "pyvenv.cfg").exists():
                continue
            elif file.is_symlink():
                yield Member(name, 0, BytesIO, is_link=True)
            elif file.is_dir():
                yield from _folder_entries(root, path, left_out)
            elif file.is_file():
                yield Member(name, file.stat().st_size, partial(file.open, "rb"))
        except OSError as error:
            left_out[name] = f"the system refused it ({error.strerror})"
