"""Reads the students out of a gradebook's rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rps_widgets.grading.downloads.hand_in import System
from rps_widgets.grading.gradebook.cells import Row
from rps_widgets.grading.gradebook.sheet import (
    ID_HEADINGS,
    NAME_HEADINGS,
    NAME_PARTS,
    PARTICIPANT,
    Sheet,
)
from rps_widgets.text import folded

CANVAS_TEST_STUDENT = {"studenttest", "teststudent"}
# Moodle's worksheet tells of lateness only in the words of its status.
LATE = re.compile(r"\b(late|spät|verspätet|retard|tarde|después|laat|ritardo)\b", re.IGNORECASE)
STATUS_PARTS = " - "


@dataclass(frozen=True)
class Student:
    row: int
    id: str
    name: str
    other_ids: frozenset[str] = frozenset()  # such as a login or a mail address, in lower case
    groups: frozenset[str] = frozenset()  # the cells of which one may name a Moodle group
    late: bool = False


def system_of(sheet: Sheet) -> System:
    if sheet.columns({"id"}) and sheet.columns({"section", "sisuserid", "sisloginid"}):
        has_names = sheet.columns({"student"}) or sheet.headings[0] == "LastName"
        return System.CANVAS if has_names else System.PLAIN
    # A login such as "s123" has that shape too, but a worksheet also has a status and a maximum.
    words = [found[1] for row in sheet.body.values() if (found := PARTICIPANT.fullmatch(row[0]))]
    is_worded = len(set(words)) == 1 and len(words[0]) > 1 and len(words) >= len(sheet.body) / 2
    return (
        System.MOODLE
        if is_worded and (len(words[0]) > 6 or not words[0].isascii())
        else System.PLAIN
    )


def students_in(sheet: Sheet, system: System, assignment: str) -> Iterator[Student]:
    ids, assignments = sheet.columns(ID_HEADINGS), sheet.columns({"assignment"})
    id_column = (sheet.columns({"id"}) or sheet.columns({"githubusername"}) or ids)[:1]
    for place, row in sheet.body.items():
        if system == System.MOODLE:
            if found := PARTICIPANT.fullmatch(row[0]):
                yield _participant(place, row, found[2], sheet)
            continue
        id, name = "".join(row[column] for column in id_column), _name(row, sheet)
        if system == System.CANVAS and (not id or folded(name) in CANVAS_TEST_STUDENT):
            continue
        if assignment and any(row[column] != assignment for column in assignments):
            continue  # nbgrader's export has a row for each student and assignment
        others = {row[column].casefold() for column in ids} - {""}
        if name or others:
            logins = {one.partition("@")[0] for one in others}
            yield Student(place, id, name or row[ids[0]] or id, frozenset(others | logins))


def _name(row: Row, sheet: Sheet) -> str:
    parts = [row[column] for names in NAME_PARTS for column in sheet.columns(names)]
    whole = (row[column] for column in sheet.columns(NAME_HEADINGS))
    return next(filter(None, whole), " ".join(filter(None, parts)))


def _participant(place: int, row: Row, id: str, sheet: Sheet) -> Student:
    """Read a row by the order of Moodle's columns, since their headings are in any language."""
    # With blind marking there is no name, and the status comes second.
    is_blind = folded(sheet.headings[1]) in ("status", "statut", "estado", "stato")
    rest = row.values[1 if is_blind else 2 :]
    status = next((value for value in rest[:6] if STATUS_PARTS in value), "")
    mail = {value.casefold() for value in rest if "@" in value and " " not in value}
    return Student(
        place,
        id,
        "" if is_blind else row[1],
        frozenset(mail | {one.partition("@")[0] for one in mail}),
        frozenset(map(folded, rest)),
        late=bool(LATE.search(status)),
    )
