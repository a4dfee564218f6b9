"""Lists the files in a zip or a tar. An archive can exhaust memory, so use the limited reader."""

import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from rps_widgets.course.downloads.budget import Budget

# A browser calls its second copy "hw.tar (1).gz".
ARCHIVE_ENDING = re.compile(r"\.(zip|(?P<tar>tar|tgz|tar( ?\(\d+\))?\.gz))$", re.IGNORECASE)
UTF8_FLAG = 0x800
MAX_TAR_PADDING = 2**16


class Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], Any]
    is_link: bool = False


def format_of(file: Path) -> str:
    ending = ARCHIVE_ENDING.search(file.name)
    return "tar" if ending and ending["tar"] else "zip"


def entries_of(file: Path, budget: Budget) -> AbstractContextManager[list[Member]]:
    """List the archive's files. They can be opened until the `with` block ends."""
    return _tar_entries(file, budget) if format_of(file) == "tar" else _zip_entries(file, budget)


@contextmanager
def _zip_entries(file: Path, budget: Budget) -> Iterator[list[Member]]:
    with zipfile.ZipFile(file) as archive:
        budget.listing.spend(sum(len(info.filename) for info in archive.infolist()))
        yield [
            Member(
                _name_of(info),
                info.file_size,
                partial(archive.open, info),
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


@contextmanager
def _tar_entries(file: Path, budget: Budget) -> Iterator[list[Member]]:
    with tarfile.open(file, encoding="utf-8", errors="replace") as archive:
        for info in archive:
            budget.listing.spend(info.offset_data - info.offset)
            budget.skipped.spend(abs(info.size))
        infos = [info for info in archive if not info.isdir()]
        # `tarfile` takes a damaged header for the end, and gzip checks its sum only there.
        assert archive.fileobj
        if any(archive.fileobj.read(MAX_TAR_PADDING)) or any(info.size < 0 for info in infos):
            raise tarfile.ReadError("a header is damaged")
        yield [
            Member(info.name, info.size, partial(archive.extractfile, info), not info.isreg())
            for info in infos
        ]
