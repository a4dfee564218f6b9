"""Brightspace has USER-DROPBOX - Full Name - TIME for each attempt, as a folder or a prefix."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from rps_widgets.common.text import folded
from rps_widgets.course.downloads.attempts import attempts_by_time, keep_last_attempt
from rps_widgets.course.downloads.entries import Entries, check_one_assignment, grouped, named_like
from rps_widgets.course.downloads.hand_in import HandIn, System
from rps_widgets.course.gradebook.book import Gradebook
from rps_widgets.course.gradebook.matching import Owners, only, spellings
from rps_widgets.course.gradebook.sheet import Sheet
from rps_widgets.course.gradebook.students import id_key

SYSTEM = System.BRIGHTSPACE
# Some sites put the school's id before the name, and some leave out the space after the name.
ENTRY = re.compile(
    r"(?P<attempt>(?P<id>\d+)-(?P<dropbox>\d+) - "
    r"(?P<name>.+?) ?- (?P<time>((?!- ).)*\b20\d\d\b((?! - ).)*\d\d((?! - ).)*))"
    r"( - (?P<file>.+))?"
)
TIME = re.compile(
    r"(?P<day>.+)\s(?P<hour>\d\d?)( h |[:_.h])?(?P<minute>\d\d)\s?((?P<half>[AP])\.?\s?M\.?)?",
    re.IGNORECASE,
)
# This is how the months begin in English, German, French, Spanish, Dutch and Italian.
MONTHS = (
    *("jan|ene|gen", "fe[bv]", "mar(ch|s|zo?)?$|mrt|mrz|maart", "a[pbv]r"),
    *("ma[yig]|mei", "jun|juin|giu", "jul|juil|lug", "aug|aou|ago"),
    *("se[pt]", "o[ckt]t", "nov", "de[cz]|dic"),
)
# A heading is "Bot homework Points Grade <Numeric MaxPoints:10 Weight:5>".
COLUMN = re.compile(r" Points Grade( <(.*?MaxPoints:(?P<maximum>[\d.,]+))?.*>)?$", re.IGNORECASE)


def own_files(root: Path) -> Entries:
    return named_like(ENTRY, root)


def hand_ins(root: Path, target: Path) -> Iterator[HandIn]:
    if (index := root / "index.html").is_file():
        index.unlink()  # it only lists the attempts
    entries = own_files(root)
    check_one_assignment({parts["dropbox"] for parts in entries.values()})
    for id, own in grouped(entries, "id").items():
        last = max(own.values(), key=lambda parts: _time(parts["time"]) or datetime.min)
        page = f"{last['attempt']}{' - ' if last['file'] else '/'}feedback.html"
        hand_in = HandIn(SYSTEM, id, last["name"], target / id, page, has_internal_id=True)
        if with_id := re.fullmatch(r"(\S+) - (.+)", hand_in.name):
            hand_in.school_id, hand_in.name = with_id.groups()
        keep_last_attempt(hand_in, attempts_by_time(own, _time))
        yield hand_in


def _time(text: str) -> datetime | None:
    """Parse it by hand, since `strptime` takes "126 PM" for 12:06, and knows one language."""
    if parts := TIME.fullmatch(text):
        hour, half = int(parts["hour"]), (parts["half"] or "").upper()
        hour = hour % 12 + 12 * (half == "P") if half else hour
        with suppress(ValueError):
            return _day(parts["day"]).replace(hour=hour, minute=int(parts["minute"]))
    return None


def _day(text: str) -> datetime:
    words = [folded(word) for word in re.findall(r"\w+", text)]
    months = [n for n, start in enumerate(MONTHS, 1) for word in words if re.match(start, word)]
    if len(months) != 1:
        return datetime.fromisoformat(text)
    day, year = sorted(int(word) for word in words if word.isdecimal())
    return datetime(year, months[0], day)


class GradesExport(Gradebook):
    system = SYSTEM
    id_headings = ("orgdefinedid", "username")
    may_add_column = False
    upload_headings = frozenset({*id_headings, "endoflineindicator"})  # it takes no names
    mark_heading = title_affixes = COLUMN

    @staticmethod
    def recognises(sheet: Sheet) -> bool:
        has_marks = sheet.columns({"endoflineindicator"}) or sheet.columns_like(COLUMN)
        return bool(has_marks and sheet.columns({"orgdefinedid", "username"}))

    def owners_of(self, hand_in: HandIn) -> Owners:
        """Some sites put the username before the name, which tells namesakes apart."""
        username, _, name = hand_in.name.partition(" ")
        key = id_key(username)
        users = (student for student in self.students if key in student.id_keys)
        found = [student for student in users if folded(name) in spellings(student.name)]
        return only(found) if found else super().owners_of(hand_in)
