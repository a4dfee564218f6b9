"""Lists the files in a zip or a tar. A budget limits how much is read to list them."""

import bz2
import copy
import gzip
import io
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from rps_widgets.course.downloads.budget import Budget

# A browser calls its second copy "hw.tar (1).gz".
ARCHIVE_ENDING = re.compile(r"\.(zip|(?P<tar>tar|tgz|tar( ?\(\d+\))?\.gz))$", re.IGNORECASE)
GZIP_MAGIC = b"\x1f\x8b"
UTF8_FLAG = 0x800
MAX_TAR_PADDING = 2**16


class Entry(NamedTuple):
    name: str
    size: int
    open: Callable[[], Any]
    is_link: bool = False


def format_of(file: Path) -> str:
    ending = ARCHIVE_ENDING.search(file.name)
    return "tar" if ending and ending["tar"] else "zip"


def entries_of(file: Path, budget: Budget) -> AbstractContextManager[list[Entry]]:
    """List the archive's files. They can be opened until the `with` block ends."""
    return _tar_entries(file, budget) if format_of(file) == "tar" else _zip_entries(file, budget)


class MeteredFile(io.BufferedIOBase):
    """Counts the bytes that are read or skipped against a budget, until `budget` is None."""

    def __init__(self, file: io.BufferedIOBase, budget: Budget) -> None:
        self._file = file
        self.budget: Budget | None = budget

    def read(self, size: int | None = -1) -> bytes:
        if not self.budget or size is None:
            return self._file.read(size)
        data = self._file.read(min(size, self.budget.listing.limit + 1))
        self.budget.listing.spend(len(data))
        return data

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if self.budget and isinstance(self._file, gzip.GzipFile):
            ahead = offset - self.tell()
            # To go back, gzip starts again from the beginning.
            self.budget.skipped.spend(ahead if ahead >= 0 else abs(offset))
        return self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell()

    def seekable(self) -> bool:
        return True


@contextmanager
def _zip_entries(file: Path, budget: Budget) -> Iterator[list[Entry]]:
    with file.open("rb") as raw, zipfile.ZipFile(metered := MeteredFile(raw, budget)) as archive:
        metered.budget = None
        yield [
            Entry(
                _name_of(info),
                info.file_size,
                partial(_open_in_zip, archive, info),
                stat.S_ISLNK(info.external_attr >> 16),
            )
            for info in archive.infolist()
            if not info.filename.endswith(("/", "\\"))
        ]


def _name_of(info: zipfile.ZipInfo) -> str:
    if info.flag_bits & UTF8_FLAG:
        return info.filename
    # macOS writes UTF-8 without saying so, and `zipfile` then reads it as code page 437.
    return info.filename.encode("cp437", errors="replace").decode(errors="replace")


def _open_in_zip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.compress_type != zipfile.ZIP_BZIP2:
        return archive.open(info)
    # `zipfile` can expand 4 kB of bzip2 to gigabytes in one step, so `bz2` decompresses instead.
    packed = copy.copy(info)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, info.compress_size
    del packed.CRC  # bzip2 has a checksum of its own
    return bz2.open(archive.open(packed))


@contextmanager
def _tar_entries(file: Path, budget: Budget) -> Iterator[list[Entry]]:
    with file.open("rb") as raw:
        # The ending is not reliable: `tar` compresses according to its flags, not the name.
        is_gzip = raw.peek().startswith(GZIP_MAGIC)
        metered = MeteredFile(gzip.GzipFile(fileobj=raw) if is_gzip else raw, budget)
        stream = cast(IO[bytes], metered)
        with tarfile.TarFile(fileobj=stream, encoding="utf-8", errors="replace") as archive:
            infos = [info for info in archive if not info.isdir()]
            metered.budget = None
            # `tarfile` takes a damaged header for the end, and gzip checks its sum only there.
            if any(metered.read(MAX_TAR_PADDING)) or any(info.size < 0 for info in infos):
                raise tarfile.ReadError("a header is damaged")
            yield [
                Entry(info.name, info.size, partial(archive.extractfile, info), not info.isreg())
                for info in infos
            ]
