"""Moodle's download has Full Name_PARTICIPANT_assignsubmission_file, as a folder or a prefix."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath

from rps_widgets.common.tables.table import Row
from rps_widgets.common.text import folded, number
from rps_widgets.course.downloads.entries import Entries, grouped, move_into, named_like
from rps_widgets.course.downloads.hand_in import HandIn, System
from rps_widgets.course.downloads.unpacking import writable_name
from rps_widgets.course.gradebook.book import Gradebook
from rps_widgets.course.gradebook.headings import PERSON_HEADINGS
from rps_widgets.course.gradebook.matching import Owners, may_be_called, only, spellings
from rps_widgets.course.gradebook.sheet import Sheet, as_number
from rps_widgets.course.gradebook.students import Student, id_keys

SYSTEM = System.MOODLE
# A group's folder has the group's name and id, and the default group has no id.
ENTRY = re.compile(
    r"(?P<owner>(?P<name>((?!_\d+_).)*?)(_(?P<id>\d+))?)"
    r"_assignsubmission_(?P<plugin>[a-z]+)(_(?P<file>.*))?"
)
NOT_IN_FILE_NAMES = re.compile(r"""[&<>"`|':\\/]""")

# The worksheet is in the site's language, so it is read by the order of its columns where it can.
IDENTIFIER = re.compile(r"(?P<word>[^\d\s]{3}\D*?)\s*(?P<id>\d+)")  # "Participant 123"
PARTICIPANT = re.compile(r"part[ie]cip|teilnehm|deelnem|delta[gk]|参加者", re.IGNORECASE)
LAST_MODIFIED = re.compile(r"-|.*\d[:h.]\d\d\b.*\d{4}.*|.*\d{4}.*\d[:h.]\d\d\b.*")
STATUS_HEADINGS = {"status", "statut", "estado", "stato", "estat"}
LATE = {"late", "spat", "spater", "verspatet", "retard", "tarde", "despues", "laat", "ritardo"}
DRAFT = ("draft", "entwurf", "brouillon", "borrador", "concept", "bozza")
NO = {"no", "nein", "non", "nee"}


def own_files(root: Path) -> Entries:
    return named_like(ENTRY, root)


def hand_ins(root: Path, target: Path) -> Iterator[HandIn]:
    for owner, own in grouped(own_files(root), "owner").items():
        first, parts = next(iter(own.items()))
        # Moodle delivers feedback by the id in the folder's name, to a student or to a whole group.
        page_folder = first.name if first.is_dir() else f"{owner}_assignsubmission_file_"
        page = writable_name(PurePosixPath(page_folder, "feedback.html"))
        folder = target / f"{owner}_"
        id, name = parts["id"] or owner, parts["name"]
        hand_in = HandIn(SYSTEM, id, name, folder, page, has_internal_id=True)
        if not parts["id"]:
            hand_in.doubts.append("Moodle cannot deliver feedback to a group that has no id.")
        if any(match["plugin"] == "onlinetext" for match in own.values()):
            hand_in.doubts.append("It has online text, which only a person can read.")
        for entry in own:
            move_into(folder, entry, own[entry]["file"] or "file")
        yield hand_in


class GradingWorksheet(Gradebook):
    """Its columns are: identifier, name and the like, status, group, grade, maximum, and more."""

    system = SYSTEM

    @staticmethod
    def recognises(sheet: Sheet) -> bool:
        """A login such as "student01" looks like an identifier too, so more evidence is needed."""
        first_cells = (row[0] for row in sheet.rows[sheet.heading_row + 1 :] if row[0])
        identifier_follows = IDENTIFIER.fullmatch(next(first_cells, "")) and len(sheet.headings) > 3
        if IDENTIFIER.fullmatch(sheet.headings[0]) or not identifier_follows:
            return False
        found = _participants(sheet)
        words = {folded(match["word"]) for match in found.values()}
        if len(words) != 1 or len(found) <= len(sheet.body) / 2 or not _grade_column(sheet):
            return False
        after_grade = (sheet.rows[place].values[_grade_column(sheet) + 2 :] for place in found)
        has_times = all(any(map(LAST_MODIFIED.fullmatch, cells)) for cells in after_grade)
        is_login = 0 in sheet.columns(PERSON_HEADINGS - {"id", "identifier"})
        return not is_login and (has_times or bool(PARTICIPANT.match(words.pop())))

    def owners_of(self, hand_in: HandIn) -> Owners:
        """A group's id may be that of an unrelated participant, so the name must fit too."""
        if hand_in.system != SYSTEM:
            return super().owners_of(hand_in)
        name = folded(hand_in.name)
        by_id = [student for student in self.students if student.id == hand_in.id]
        anonymous = self.sheet.rows[self.students[0].row][0].rstrip("0123456789")
        same = [student for student in by_id if may_be_called(name, student.name, anonymous)]
        groups = self._groups.get(_as_in_file_name(hand_in.name), set())
        members = [student for student in self.students if groups & student.groups]
        if members and not any(name in spellings(student.name) for student in same):
            if len(groups) > 1:
                return Owners([], f"It could be from {' or '.join(sorted(groups))}.", members)
            return Owners(members)
        if by_id and not same:
            return Owners([], "The gradebook has another name under its id.", by_id)
        return only(same)

    def why_dropped(self, student: Student, points: float) -> str:
        row = self.sheet.rows[student.row]
        # "Grade can be changed" follows the maximum, or the state of a marking workflow.
        if {folded(row[self._grade + 2]), folded(row[self._grade + 3])} & NO:
            return "The grade is locked in Moodle: unlock it before you upload."
        if len(scale := row[self._grade + 1].split()) > 1 and points not in map(as_number, scale):
            return f"Moodle's scale has no {number(points)}."
        is_over = self.max_points is not None and points > self.max_points
        return "Moodle takes no mark above the maximum grade." if is_over else ""

    @cached_property
    def _grade(self) -> int:
        return _grade_column(self.sheet)

    @cached_property
    def _groups(self) -> dict[str, set[str]]:
        """The groups that a folder's name can stand for."""
        groups: dict[str, set[str]] = {}
        for group in (group for student in self.students for group in student.groups):
            groups.setdefault(_as_in_file_name(group), set()).add(group)
        return groups

    def _students(self) -> Iterator[Student]:
        statuses = self.sheet.columns(STATUS_HEADINGS)
        is_blind = self._grade == 2 or 1 in statuses  # then the status comes in place of the name
        for place, identifier in _participants(self.sheet).items():
            row = self.sheet.rows[place]
            facts = row.values[1 if is_blind else 2 : self._grade]
            like_a_status = (fact for fact in facts if " - " in fact)
            status = row[statuses[-1]] if statuses else next(like_a_status, "")
            ids = id_keys([identifier["id"], *(fact for fact in facts if "@" in fact)])
            late = bool(LATE & set(map(folded, status.split())))
            is_draft = folded(status).startswith(DRAFT)
            name, groups = "" if is_blind else row[1], frozenset(filter(None, facts))
            yield Student(place, identifier["id"], name, ids, late, is_draft, groups)

    def _default_columns(self) -> list[int]:
        return [self._grade]

    def _maximum(self) -> float | None:
        limit = self.sheet.rows[self.students[0].row][self._grade + 1]
        if len(scale := limit.splitlines()) > 1 and None in map(as_number, limit.split()):
            raise ValueError(
                f"it is graded on the scale {', '.join(scale)}, and Moodle would drop every "
                "mark in points. Set the assignment's grade type to Point and download the "
                "worksheet again, or grade without it"
            )
        return as_number(limit)


def _as_in_file_name(group: str) -> str:
    """Change a name only as Moodle does, so that "C#" and "C++" stay two groups."""
    words = NOT_IN_FILE_NAMES.sub("", group).replace("_", " ").split()
    return unicodedata.normalize("NFC", " ".join(words))


def _participants(sheet: Sheet) -> dict[int, re.Match[str]]:
    return {n: found for n, row in sheet.body.items() if (found := IDENTIFIER.fullmatch(row[0]))}


def _grade_column(sheet: Sheet) -> int:
    """Return the column called Grade, or the last one before a maximum or a scale, or else 0."""
    rows = [sheet.rows[place] for place in _participants(sheet)]
    before_limits = [n for n in range(2, len(sheet.headings)) if _is_before_limit(rows, n)]
    return max(sheet.columns({"grade"}) or before_limits, default=0)


def _is_before_limit(rows: list[Row], column: int) -> bool:
    grades, limits = {row[column] for row in rows} - {""}, {row[column + 1] for row in rows}
    if len(limits) != 1:
        return False
    if len(scale := (limit := limits.pop()).splitlines()) > 1:
        return grades <= {choice.strip() for choice in scale}
    return bool(as_number(limit)) and None not in map(as_number, grades)
