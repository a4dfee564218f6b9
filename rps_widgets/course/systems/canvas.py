"""Canvas's download is flat, and each file is called NAME[_LATE]_USERID_FILEID_FILENAME."""

import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from rps_widgets.common.text import folded
from rps_widgets.course.downloads.entries import Entries, grouped, named_like
from rps_widgets.course.downloads.hand_in import HandIn, System
from rps_widgets.course.downloads.unpacking import writable_name
from rps_widgets.course.gradebook.book import Gradebook, as_maximum
from rps_widgets.course.gradebook.matching import Owners, may_be_called
from rps_widgets.course.gradebook.sheet import Sheet
from rps_widgets.course.gradebook.students import Student
from rps_widgets.runner.submissions.folders import visible

SYSTEM = System.CANVAS
# Canvas writes NAME in lower case and without spaces.
FILE = re.compile(
    r"(?P<student>(?:(?P<name>(?!anon_)[^A-Z\s]+?)_)??(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]+|(?<=_)\d+))_"
    r"(?:(?P<file_id>\d+)_(?P<file>.+)|(?P<entry>text|link)\.html)"
)
# Canvas adds -1, -2 and so on to a name that the student has uploaded before.
RESUBMITTED = re.compile(r"(?<=.)(-\d{1,3})+(?=(\.tar)?(\.\w+)?$)")
# Of these files only the newest version counts. Of data files, a bot may need every version.
NEWEST_ONLY = (".py", ".ipynb", ".py.txt", ".zip", ".tar", ".tar.gz", ".tgz")
ASSIGNMENT = re.compile(r"\(\d+\)$")  # as in the heading "Bot homework (77)"
TEST_STUDENT = {"studenttest", "teststudent"}


def own_files(root: Path) -> Entries:
    """Most files must match, with one name for each id: a date in a name can look like an id."""
    found = {file: parts for file, parts in named_like(FILE, root).items() if file.is_file()}
    students = {(parts["id"], parts["name"]) for parts in found.values()}
    is_majority = len(found) > len([file for file in visible(root) if file.suffix != ".csv"]) / 2
    return found if is_majority and len(students) == len({id for id, _ in students}) else {}


def hand_ins(root: Path, target: Path) -> Iterator[HandIn]:
    """Move each student's files into a folder of their own, under their original names."""
    for id, files in grouped(own_files(root), "id").items():
        # The newest file has the highest id.
        own = sorted(files.items(), key=lambda item: -int(item[1]["file_id"] or 0))
        newest, folder = own[0][1], target / id
        folder.mkdir(parents=True)
        page = "_".join(filter(None, [newest["student"], newest["file_id"], "feedback.html"]))
        hand_in = HandIn(SYSTEM, id, newest["name"] or id, folder, page, has_internal_id=True)
        hand_in.late = any(parts["late"] for _, parts in own)
        for file, parts in own:
            _move(file, parts, hand_in, folder)
        yield hand_in


def _move(file: Path, parts: re.Match[str], hand_in: HandIn, folder: Path) -> None:
    if parts["entry"]:
        hand_in.doubts.append(f"It is a {parts['entry']} entry, which only a person can read.")
        file.unlink()
        return
    name = writable_name(PurePosixPath(parts["file"]))
    original_name = writable_name(PurePosixPath(RESUBMITTED.sub("", name)))
    is_replaced = (folder / original_name).exists()
    if not is_replaced:
        shutil.copyfile(file, folder / original_name)
    if not original_name.lower().endswith(NEWEST_ONLY):
        if not (folder / name).exists():
            shutil.copyfile(file, folder / name)
    elif is_replaced:
        hand_in.doubts.append(f"{name} was left out, since a newer version of it was handed in.")
    elif name != original_name:
        hand_in.notes.append(f"{name} was read as {original_name}.")
    file.unlink()


class GradesExport(Gradebook):
    system = SYSTEM
    ids_match_download = True
    # An import offers to put back every cell that has changed since the export.
    upload_headings = frozenset(
        {"student", "lastname", "firstname", "id", "sisuserid", "sisloginid"}
        | {"integrationid", "rootaccount", "section"}
    )
    # Canvas works its totals out by itself. A column that a teacher has added has no number yet.
    mark_heading = re.compile(r"(?i)\(\d+\)$|^(?!.*(Current|Final|Override) )")

    @staticmethod
    def recognises(sheet: Sheet) -> bool:
        if not (sheet.columns({"id"}) and sheet.columns({"student", "lastname"})):
            return False
        has_assignments = sheet.columns({"section"}) and sheet.columns_like(ASSIGNMENT)
        return bool(sheet.columns({"sisuserid", "sisloginid"}) or has_assignments)

    def under_other_names(self, owners: Mapping[HandIn, Owners]) -> list[HandIn]:
        """A group's files have the group's name, but the id of just one of its members."""
        return [
            hand_in
            for hand_in, found in owners.items()
            if hand_in.system == SYSTEM and hand_in.name != hand_in.id and found.students
            if not may_be_called(folded(hand_in.name), found.students[0].name)
        ]

    def _students(self) -> Iterator[Student]:
        return (
            student for student in super()._students() if folded(student.name) not in TEST_STUDENT
        )

    def _default_columns(self) -> list[int]:
        return [] if self._choices() else super()._default_columns()

    def _maximum(self) -> float | None:
        rows = (
            row for row in self.sheet.body.values() if "pointspossible" in map(folded, row.values)
        )
        return next((as_maximum(row[self._column]) for row in rows), None)
