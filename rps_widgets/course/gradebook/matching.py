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
    'No student fits, but the gradebook has names with a "?" in place of a letter. '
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
            doubt = f"{' and '.join(one.id for one in own)} all seem to be from {student.name}."
            owners |= {
                one: Owners([], doubt, owners[one].students or owners[one].candidates)
                for one in own
            }
    return owners


def by_id(hand_in: HandIn, students: Sequence[Student]) -> Owners:
    key = id_key(hand_in.id)
    return only([one for one in students if key in one.id_keys and id_key(one.id) == key])


def by_id_or_name(hand_in: HandIn, students: Sequence[Student]) -> Owners:
    key = id_key(hand_in.school_id or hand_in.id)
    name = folded(re.sub(r" ?\(\d+\)$", "", hand_in.name))
    with_id = [one for one in students if key in one.id_keys]
    with_name = [one for one in students if name and name in spellings(one.name)]
    with_both = [one for one in with_id if one in with_name]
    has_no_id = hand_in.has_internal_id and not hand_in.school_id
    found = with_both or (with_name if has_no_id else with_id + with_name)
    if hand_in.if_unmatched and not found:
        return Owners([], hand_in.if_unmatched, students)
    if not found and (garbled := [one for one in students if "?" in one.name]):
        return Owners([], LOST_LETTERS, garbled)
    return only(found)


def may_be_called(name: str, *own_names: str) -> bool:
    """Compare names loosely, since a site may drop accents or add a login to a folder's name."""
    known = {spelling for own in own_names for spelling in spellings(own)} - {""}
    return any(one in name or SequenceMatcher(None, one, name).ratio() > 0.8 for one in known)


def only(students: list[Student]) -> Owners:
    """Accept exactly one match, and otherwise say why there is no owner."""
    if len(students) > 1:
        rows = " or ".join(f"{one.name} (row {one.row + 1})" for one in students)
        return Owners([], f"It could be from {rows}.", students)
    return Owners(students, "" if students else NOBODY)


@lru_cache(maxsize=10_000)
def spellings(name: str) -> set[str]:
    """Return a name with any of its words first, as in "Doe, Jane" and "Jane Doe"."""
    words = [folded(word) for word in re.split(r"[\s,]+", name)]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}
