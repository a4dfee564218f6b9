"""Brightspace has USER-DROPBOX - Full Name - TIME for each attempt, as a folder or a prefix."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from rps_widgets.common.text import folded
from rps_widgets.course.downloads.entries import (
    Entries,
    check_one_assignment,
    grouped,
    keep_attempt,
    named_like,
)
from rps_widgets.course.downloads.hand_in import HandIn, System
from rps_widgets.course.gradebook.book import Gradebook
from rps_widgets.course.gradebook.matching import Owners, only, spellings
from rps_widgets.course.gradebook.sheet import Sheet
from rps_widgets.course.gradebook.students import id_key

SYSTEM = System.BRIGHTSPACE
ENTRY = re.compile(
    r"(?P<attempt>(?P<id>\d+)-(?P<dropbox>\d+) - (?P<name>.+?) - "
    r"(?P<time>((?! - ).)*20\d\d\b((?! - ).)+))"
    r"( - (?P<file>.+))?"
)
TIME = re.compile(r"(?P<day>.+) (?P<hour>\d\d?)[:_]?(?P<minute>\d\d)\s?(?P<half>[AP]M)?")
DAY_FORMATS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d")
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
        times = {parts["time"] for parts in own.values()}
        is_order_known = len(times) == 1 or all(map(_time, times))
        keep_attempt(hand_in, own, last["time"] if is_order_known else "")
        yield hand_in


def _time(text: str) -> datetime | None:
    """Parse the time of day by hand, since `strptime` takes "126 PM" for 12:06."""
    if parts := TIME.fullmatch(text):
        hour = int(parts["hour"])
        hour = hour % 12 + 12 * (parts["half"] == "PM") if parts["half"] else hour
        for day_format in DAY_FORMATS:
            with suppress(ValueError):
                day = datetime.strptime(parts["day"].replace(",", ""), day_format)
                return day.replace(hour=hour, minute=int(parts["minute"]))
    return None


class GradesExport(Gradebook):
    system = SYSTEM
    id_headings = ("orgdefinedid", "username")
    may_add_column = False
    mark_heading = title_affixes = COLUMN

    @staticmethod
    def recognises(sheet: Sheet) -> bool:
        has_marks = sheet.columns({"endoflineindicator"}) or sheet.columns_like(COLUMN)
        return bool(has_marks and sheet.columns({"orgdefinedid", "username"}))

    def owners_of(self, hand_in: HandIn) -> Owners:
        """Some sites put the username before the name, which tells namesakes apart."""
        username, _, name = hand_in.name.partition(" ")
        key = id_key(username)
        users = (one for one in self.students if key in one.id_keys)
        found = [one for one in users if folded(name) in spellings(one.name)]
        return only(found) if found else super().owners_of(hand_in)
