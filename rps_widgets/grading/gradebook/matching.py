"""Finds the student of each hand-in. Where that is open, it finds none and says why."""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from rps_widgets.grading.downloads.hand_in import HandIn, System
from rps_widgets.grading.gradebook.students import Student
from rps_widgets.text import folded

NOBODY = "No student in the gradebook has this id or name."


class Owners(NamedTuple):
    students: list[Student]  # several for a group
    doubt: str = ""  # why there is none
    candidates: Sequence[Student] = ()  # those whose hand-in it may be


def find_owners(
    hand_ins: Sequence[HandIn], students: Sequence[Student], system: System
) -> dict[HandIn, Owners]:
    """`system` is the one that the gradebook came from."""
    owners = {hand_in: _owners_of(hand_in, students, system) for hand_in in hand_ins}
    claims: dict[Student, list[HandIn]] = defaultdict(list)
    for hand_in, found in owners.items():
        for student in found.students:
            claims[student].append(hand_in)
    for student, own in claims.items():
        if len(own) > 1:
            doubt = f"{' and '.join(one.id for one in own)} all seem to be from {student.name}."
            owners |= {
                one: Owners([], doubt, owners[one].students or owners[one].candidates)
                for one in own
            }
    return owners


def _owners_of(hand_in: HandIn, students: Sequence[Student], system: System) -> Owners:
    id, name = hand_in.id.casefold(), folded(re.sub(r" ?\(\d+\)$", "", hand_in.name))
    by_id = [one for one in students if id == one.id.casefold() or id in one.other_ids]
    if hand_in.system == system == System.CANVAS:
        return _only([one for one in by_id if one.id.casefold() == id])
    if hand_in.system == system == System.MOODLE:
        return _in_worksheet(name, by_id, students)
    by_name = [one for one in students if name and name in _spellings(one.name)]
    if hand_in.system in (System.CANVAS, System.MOODLE):
        # Its id is the system's own, and another list may use that number for somebody else.
        return _only([one for one in by_name if one in by_id] or by_name)
    return _only([one for one in by_id if one in by_name] or by_id + by_name)


def _in_worksheet(name: str, by_id: list[Student], students: Sequence[Student]) -> Owners:
    """A group's folder has the group's id, which may be that of an unrelated participant."""
    members = [one for one in students if name in one.groups]
    same = [one for one in by_id if _may_be_called(one, name)]
    if members and not any(name in _spellings(one.name) for one in same):
        return Owners(members)
    if by_id and not same:
        return Owners([], "The gradebook has another name under its id.", by_id)
    return _only(same)


def _may_be_called(student: Student, name: str) -> bool:
    """Allow for what a site does to a folder's name, such as dropping accents or adding a login."""
    spellings = (_spellings(student.name) | {folded(student.anonymous_name)}) - {""}
    return any(one in name or SequenceMatcher(None, one, name).ratio() > 0.8 for one in spellings)


def _only(students: list[Student]) -> Owners:
    if len(students) > 1:
        rows = " or ".join(f"{one.name} (row {one.row + 1})" for one in students)
        return Owners([], f"It could be from {rows}.", students)
    return Owners(students, "" if students else NOBODY)


@lru_cache(maxsize=10_000)
def _spellings(name: str) -> set[str]:
    """Return a name with any of its words first, as in "Doe, Jane" and "Jane Doe"."""
    words = [folded(word) for word in re.split(r"[\s,]+", name)]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}
