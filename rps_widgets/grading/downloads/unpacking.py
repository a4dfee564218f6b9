"""Copies a folder or unpacks a zip into a working folder, and writes nowhere else."""

import errno
import lzma
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from rps_widgets.arena.reading.folders import IGNORED, MAX_FILES, MAX_FOLDER_MB

MAX_DOWNLOAD_FILES, MAX_DOWNLOAD_MB = 100_000, 2000  # with all the zips inside it unpacked
UTF8_FLAG = 0x800
REPOSITORY_MARKS = {".git", ".github"}
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    UnicodeError,
    OverflowError,
)


class UnpackError(ValueError):
    """One zip cannot be used. The message says why."""


class Member(NamedTuple):
    path: PurePosixPath
    size: int
    open: Callable[[], IO[Any]]


class Unpacker:
    """It counts all that one download has been unpacked to."""

    def __init__(self) -> None:
        self._files = self._bytes = 0

    def copy(self, folder: Path, target: Path) -> dict[str, str]:
        """Return why each file that was left out was, by its path."""
        left_out: dict[str, str] = {}
        self._write(list(_in_folder(folder, PurePosixPath(), left_out)), target, left_out)
        return left_out

    def unzip(self, file: Path, target: Path, is_one_students: bool) -> dict[str, str]:
        left_out: dict[str, str] = {}
        try:
            with zipfile.ZipFile(file) as archive:
                members = list(_in_zip(archive, left_out))
                if is_one_students and _exceeds(members, MAX_FILES, MAX_FOLDER_MB):
                    raise UnpackError(f"it holds over {MAX_FILES:,} files or {MAX_FOLDER_MB} MB")
                self._write(members, target, left_out)
        except (*DAMAGE, OSError) as error:
            if getattr(error, "errno", None) not in (None, errno.EINVAL):
                raise  # the fault is the disk's
            why = "it needs a password" if "encrypted" in str(error) else "it is no whole zip file"
            raise UnpackError(why) from error
        return left_out

    def _write(self, members: list[Member], target: Path, left_out: dict[str, str]) -> None:
        # A zip's sizes can be trusted, since `zipfile` reads no more than is declared.
        self._files += len(members)
        self._bytes += sum(member.size for member in members)
        if self._files > MAX_DOWNLOAD_FILES or self._bytes > MAX_DOWNLOAD_MB * 10**6:
            limits = f"{MAX_DOWNLOAD_FILES:,} files or {MAX_DOWNLOAD_MB:,} MB"
            raise ValueError(f"the download holds over {limits}: grade it in parts")
        target.mkdir(parents=True, exist_ok=True)
        for member in members:
            file = target / member.path
            try:
                file.parent.mkdir(parents=True, exist_ok=True)
                with member.open() as content, file.open("xb") as copy:
                    shutil.copyfileobj(content, copy)
            except (FileExistsError, NotADirectoryError):
                if file.name not in REPOSITORY_MARKS:
                    left_out[str(member.path)] = "another file has the same name"


def _exceeds(members: list[Member], files: int, megabytes: int) -> bool:
    return len(members) > files or sum(member.size for member in members) > megabytes * 10**6


def _in_folder(root: Path, below: PurePosixPath, left_out: dict[str, str]) -> Iterator[Member]:
    for file in sorted((root / below).iterdir()):
        path = below / file.name
        if file.name in REPOSITORY_MARKS:
            yield _repository_mark(below)
        elif file.name.startswith(IGNORED) or (file / "pyvenv.cfg").exists():
            continue
        elif file.is_symlink():  # it could lead to a classmate's file, or to the teacher's
            left_out[str(path)] = "it is a link"
        elif file.is_dir():
            yield from _in_folder(root, path, left_out)
        elif file.is_file():
            yield Member(path, file.stat().st_size, partial(file.open, "rb"))


def _in_zip(archive: zipfile.ZipFile, left_out: dict[str, str]) -> Iterator[Member]:
    repositories = set()
    for info in archive.infolist():
        path = PurePosixPath(_name_of(info).replace("\\", "/"))
        ignored = [n for n, part in enumerate(path.parts) if part.startswith(IGNORED)]
        if path.is_absolute() or ".." in path.parts or any(p[1:2] == ":" for p in path.parts):
            left_out[str(path)] = "its name leads out of the zip"
        elif ignored:
            if path.parts[ignored[0]] in REPOSITORY_MARKS:
                repositories.add(PurePosixPath(*path.parts[: ignored[0]]))
        elif len(str(path)) > 1000 or any(len(part.encode()) > 250 for part in path.parts):
            left_out[str(path)[:100]] = "its name is too long"
        elif path.parts and not info.filename.endswith(("/", "\\")):
            yield Member(path, info.file_size, partial(archive.open, info))
    yield from map(_repository_mark, repositories)


def _name_of(info: zipfile.ZipInfo) -> str:
    if info.flag_bits & UTF8_FLAG:
        return info.filename
    # macOS writes UTF-8 without saying so, and `zipfile` then reads it as code page 437.
    return info.filename.encode("cp437", errors="replace").decode(errors="replace")


def _repository_mark(folder: PurePosixPath) -> Member:
    """Return an empty file that stands for a repository's history, which is not copied."""
    return Member(folder / ".git", 0, BytesIO)
