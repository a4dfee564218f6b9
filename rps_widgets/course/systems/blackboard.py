"""Blackboard's files are called ASSIGNMENT_USERNAME_attempt_TIME_FILE, beside a .txt receipt."""

import re
from collections.abc import Iterator
from pathlib import Path

from rps_widgets.course.downloads.attempts import attempts_by_time, keep_last_attempt
from rps_widgets.course.downloads.entries import Entries, check_one_assignment, grouped, named_like
from rps_widgets.course.downloads.hand_in import HandIn, System
from rps_widgets.course.gradebook.book import Gradebook
from rps_widgets.course.gradebook.sheet import Sheet

SYSTEM = System.BLACKBOARD
FILE = re.compile(r"(?P<owner>.+?_.+?)_attempt_(?P<time>\d{4}(-\d\d){5})(\.txt|_(?P<file>.+))")
RECEIPT = re.compile(r".*?: *(?P<name>.*) \((?P<username>.+)\)")  # "Name: Ada Quill (aquill)"
# A heading is "Bot homework [Total Pts: 10 Score] |534283", with words in the site's language.
COLUMN = re.compile(r"\s*(\[[^\[\d]*(?P<maximum>[\d.,]*)[^\[]*\]\s*(\|\d+)?|\|\d+)$")


def own_files(root: Path) -> Entries:
    return named_like(FILE, root)


def hand_ins(root: Path, target: Path) -> Iterator[HandIn]:
    by_owner = grouped(own_files(root), "owner")
    receipts = {owner: found for owner, own in by_owner.items() if (found := _receipt(owner, own))}
    # Assignments and usernames may have underscores, so only a receipt or a lone one divides them.
    assignments = {owner.removesuffix(found["username"]) for owner, found in receipts.items()}
    assignments |= {f"{owner.split('_')[0]}_" for owner in by_owner if owner.count("_") == 1}
    check_one_assignment({prefix.removesuffix("_") for prefix in assignments})
    for owner, own in by_owner.items():
        username = owner.removeprefix(min(assignments, default=""))
        name = receipts[owner]["name"] if owner in receipts else username
        hand_in = HandIn(SYSTEM, username, name, target / f"{owner}_", f"{owner}_feedback.html")
        if username == owner:
            hand_in.doubts.append("Its username is not known without Blackboard's .txt receipt.")
        keep_last_attempt(hand_in, attempts_by_time(own, str))  # its times sort as text
        yield hand_in


def _receipt(owner: str, own: Entries) -> re.Match[str] | None:
    for file in (file for file in own if not own[file]["file"] and file.is_file()):
        found = RECEIPT.match(file.read_text("utf-8", errors="replace")[:300])
        if found and owner.endswith(f"_{found['username']}"):
            return found
    return None


class GradeCenter(Gradebook):
    system = SYSTEM
    ids_match_download = True
    may_add_column = False
    title_affixes = COLUMN
    mark_heading = re.compile(rf"^(?!.*: up to).*{COLUMN.pattern}")  # a total is "up to" its points
    blank_cell = re.compile(r"-?|Needs (Grading|Marking)|In Progress", re.IGNORECASE)

    @staticmethod
    def recognises(sheet: Sheet) -> bool:
        has_marks = any(re.search(r"\] ?\|\d+$|(?i:\[Total Pts:)", text) for text in sheet.headings)
        return has_marks and len(sheet.headings) > 1

    def _id_column(self) -> int:
        """In any language, the username follows the last and the first name."""
        return min(self.sheet.columns({"username"}), default=2)
