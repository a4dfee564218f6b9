"""Finds the student of each hand-in. If that is ambiguous, it finds none and says why."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from rps_widgets.common.text import folded
from rps_widgets.course.downloads.hand_in import HandIn
from rps_widgets.course.gradebook.students import Student, id_key

NOBODY = "No student in the gradebook has this id or name."
LOST_LETTERS = (
    'No student matches, but the gradebook has names with a "?" in place of a letter. '
    'Export it again, and save it in Excel only as "CSV UTF-8" or as a workbook.'
)


class Owners(NamedTuple):
    students: list[Student]  # several for a group
    doubt: str = ""  # why no student was found
    candidates: Sequence[Student] = ()  # those whose hand-in it may be


def find_owners(
    hand_ins: Sequence[HandIn], owners_of: Callable[[HandIn], Owners]
) -> dict[HandIn, Owners]:
    owners = {hand_in: owners_of(hand_in) for hand_in in hand_ins}
    claims: dict[Student, list[HandIn]] = defaultdict(list)
    for hand_in, found in owners.items():
        for student in found.students:
            claims[student].append(hand_in)
    for student, own in claims.items():
        if len(own) > 1:
            doubt = (
                f"{' and '.join(hand_in.id for hand_in in own)} all seem to be from {student.name}."
            )
            owners |= {
                hand_in: Owners([], doubt, owners[hand_in].students or owners[hand_in].candidates)
                for hand_in in own
            }
    return owners


def by_id(hand_in: HandIn, students: Sequence[Student]) -> Owners:
    key = id_key(hand_in.id)
    return only(
        [student for student in students if key in student.id_keys and id_key(student.id) == key]
    )


def by_id_or_name(hand_in: HandIn, students: Sequence[Student]) -> Owners:
    key = id_key(hand_in.school_id or hand_in.id)
    name = folded(re.sub(r" ?\(\d+\)$", "", hand_in.name))
    with_id = [student for student in students if key in student.id_keys]
    with_name = [student for student in students if name and name in spellings(student.name)]
    with_both = [student for student in with_id if student in with_name]
    has_no_id = hand_in.has_internal_id and not hand_in.school_id
    found = with_both or (with_name if has_no_id else with_id + with_name)
    if hand_in.if_unmatched and not found:
        return Owners([], hand_in.if_unmatched, students)
    if not found and (garbled := [student for student in students if "?" in student.name]):
        return Owners([], LOST_LETTERS, garbled)
    return only(found)


def may_be_called(name: str, *own_names: str) -> bool:
    """Compare names loosely, since a site may drop accents or add a login to a folder's name."""
    known = {spelling for own in own_names for spelling in spellings(own)} - {""}
    return any(
        spelling in name or SequenceMatcher(None, spelling, name).ratio() > 0.8
        for spelling in known
    )


def only(students: list[Student]) -> Owners:
    """Accept exactly one match, and otherwise say why there is no owner."""
    if len(students) > 1:
        rows = " or ".join(f"{student.name} (row {student.row + 1})" for student in students)
        return Owners([], f"It could be from {rows}.", students)
    return Owners(students, "" if students else NOBODY)


@lru_cache(maxsize=10_000)
def spellings(name: str) -> set[str]:
    """Return a name with any of its words first, as in "Doe, Jane" and "Jane Doe"."""
    words = [folded(word) for word in re.split(r"[\s,]+", name)]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}
