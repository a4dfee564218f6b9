"""The file in an output folder that tells the next run what this one did."""

import base64
import json
import re
import zlib
from collections.abc import Collection
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import msgspec
from msgspec import Struct

from rps_widgets.course.gradebook.book import Gradebook
from rps_widgets.course.gradebook.sheet import as_number
from rps_widgets.course.gradebook.students import id_key
from rps_widgets.grading.edits import marks_rows
from rps_widgets.grading.match_cache import MatchCache
from rps_widgets.runner.interface import Report
from rps_widgets.runner.submissions.folders import GRADING_RECORD as RECORD

MARKS, SUMMARY = "marks.csv", "summary.html"
VERSION = 1
MIN_CLASS_SIZE = 4  # in a smaller class, everybody may well hand in again
# Version 0.3.0 had no record, and ended its summary with these comments.
OLD_CHECKSUM = re.compile(rb"\n<!-- SHA-256 of (\S+): (\w+) -->")
OLD_REST = re.compile(rb"\n<!-- Rest of marks\.csv: (\w+) -->")

Entered = dict[str, list[float]]  # the marks that went into the gradebook, by student


class GradingRecord(Struct, kw_only=True):
    version: int = VERSION
    title: str | None = None
    secret: str = ""  # in hexadecimal, since many readers of JSON would round so long a number
    hand_ins: list[str] = []  # their checksums
    column: str = ""  # the heading that the marks were entered under
    entered: Entered = {}
    checksums: dict[str, str] = {}  # of the files that were saved, by name
    rest_of_marks: str = ""  # a checksum of the cells in marks.csv that are not read back
    matches: str = ""

    def secret_for(self, title: str) -> int | None:
        return int(self.secret, 16) if self.secret and title == self.title else None

    def is_of(self, title: str, hand_ins: Collection[str], book: Gradebook | None) -> bool:
        """Return whether it is of this assignment, since one folder may be used week after week."""
        unchanged = sum(checksum in hand_ins for checksum in self.hand_ins)
        same_title, same_column = self.title in (title, None), self._has_column_of(book)
        if same_title and same_column:
            return unchanged > 0 or len(self.hand_ins) < MIN_CLASS_SIZE
        return (same_title or same_column) and unchanged > len(self.hand_ins) / 2

    def entered_in(self, book: Gradebook | None) -> Entered:
        """Return our marks in the book's column. An equal mark in another one is the teacher's."""
        return self.entered if self._has_column_of(book) else {}

    def _has_column_of(self, book: Gradebook | None) -> bool:
        return not (book and book.is_other_column(self.column))

    def encoded(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1)


class RecordVersion(Struct):
    version: int


def read_record(folder: Path) -> GradingRecord:
    """Return the folder's record, which is empty if nothing was graded into it."""
    file = folder / RECORD
    if not file.is_file():
        return _migrated(folder) if (folder / SUMMARY).is_file() else GradingRecord()
    try:
        if msgspec.json.decode(content := file.read_bytes(), type=RecordVersion).version <= VERSION:
            return msgspec.json.decode(content, type=GradingRecord)
    except (msgspec.DecodeError, UnicodeError):
        raise ValueError(
            f"{str(file)!r} is damaged. Delete it and grade again: your changes are in {MARKS}"
        ) from None
    raise ValueError(f"{str(file)!r} was saved by a later version: upgrade rps_widgets")


def packed(cache: MatchCache) -> str:
    # Unlike msgspec, `json` can write the lone surrogates that a bot may print.
    reports = msgspec.to_builtins([cache[fixture] for fixture in sorted(cache)])
    text = json.dumps([version("rps_widgets"), reports])
    return base64.b64encode(zlib.compress(text.encode(), level=1)).decode()


def unpacked(text: str) -> MatchCache:
    """Return the matches, or none if they cannot be used: they can always be played again."""
    try:
        played_by, stored = json.loads(zlib.decompress(base64.b64decode(text)))
        reports = msgspec.convert(stored, list[Report])
    except (ValueError, zlib.error, msgspec.DecodeError):
        return {}
    if played_by != version("rps_widgets"):  # another version may run the same bot in another way
        return {}
    return {report.fixture: report for report in reports}


def _migrated(folder: Path) -> GradingRecord:
    """Read a folder of 0.3.0. Its matches had the rubric's public seed, so they do not count."""
    summary = (folder / SUMMARY).read_bytes()
    checksums = {
        name.decode(errors="replace"): sha.decode() for name, sha in OLD_CHECKSUM.findall(summary)
    }
    entered: Entered = {}
    if "gradebook.csv" in checksums:
        with suppress(OSError, ValueError):  # reading the teacher's changes reports any fault
            for _, (id, name, points, earned, *_rest) in marks_rows(folder / MARKS):
                numbers = map(as_number, (earned, points))
                entered[id_key(id or name)] = [mark for mark in numbers if mark is not None]
    rest = b"".join(OLD_REST.findall(summary)).decode()
    return GradingRecord(entered=entered, checksums=checksums, rest_of_marks=rest)
