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
    PERSON_HEADINGS,
    Sheet,
    as_number,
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
    anonymous_name: str = ""  # what Moodle calls everybody under blind marking


def system_of(sheet: Sheet) -> System:
    if sheet.columns({"id"}) and sheet.columns({"section", "sisuserid", "sisloginid"}):
        has_names = sheet.columns({"student"}) or sheet.headings[0] == "LastName"
        return System.CANVAS if has_names else System.PLAIN
    # A login such as "student01" looks like a participant too, but a worksheet has a maximum.
    words = {found[1] for row in _participants(sheet) if (found := PARTICIPANT.fullmatch(row[0]))}
    is_worded = len(words) == 1 and len(_participants(sheet)) > len(sheet.body) / 2
    is_first = folded(sheet.headings[0]) not in PERSON_HEADINGS - {"id", "identifier"}
    has_parts = moodles_maximum(sheet) or (
        sheet.columns({"identifier"}) and sheet.columns({"status"})
    )
    return System.MOODLE if is_worded and is_first and has_parts else System.PLAIN


def moodles_maximum(sheet: Sheet) -> int | None:
    """Return the last column that has one number for all participants, after a grade's column."""
    rows = _participants(sheet)
    for place in reversed(range(3, len(sheet.headings))):
        values = {as_number(row[place]) for row in rows}
        follows_grades = all(as_number(row[place - 1] or "0") is not None for row in rows)
        if len(values) == 1 and values.pop() and follows_grades:
            return place
    return None


def _participants(sheet: Sheet) -> list[Row]:
    return [row for row in sheet.body.values() if PARTICIPANT.fullmatch(row[0])]


def students_in(sheet: Sheet, system: System, assignment: str) -> Iterator[Student]:
    ids, assignments = sheet.columns(ID_HEADINGS), sheet.columns({"assignment"})
    id_column = (sheet.columns({"id"}) or sheet.columns({"githubusername"}) or ids)[:1]
    maximum = moodles_maximum(sheet) if system == System.MOODLE else None
    for place, row in sheet.body.items():
        if system == System.MOODLE:
            if found := PARTICIPANT.fullmatch(row[0]):
                yield _participant(place, row, found, sheet, maximum)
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


def _participant(
    place: int, row: Row, identifier: re.Match[str], sheet: Sheet, maximum: int | None
) -> Student:
    """Read a row by the order of Moodle's columns, since their headings are in any language."""
    # With blind marking there is no name, and the status comes second.
    is_blind = folded(sheet.headings[1]) in ("status", "statut", "estado", "stato")
    rest = row.values[1 if is_blind else 2 : maximum]
    status = next((value for value in rest if STATUS_PARTS in value), "")
    mail = {value.casefold() for value in rest if "@" in value and " " not in value}
    return Student(
        place,
        identifier[2],
        "" if is_blind else row[1],
        frozenset(mail | {one.partition("@")[0] for one in mail}),
        frozenset(map(folded, rest)),
        late=bool(LATE.search(status)),
        anonymous_name=identifier[1],
    )
