"""Gives each hand-in's bot the name by which its class knows the student or the group."""

import re
from collections import Counter
from collections.abc import Sequence

from rps_widgets.common.text import printable
from rps_widgets.course.downloads.hand_in import HandIn, System
from rps_widgets.course.gradebook.book import Gradebook
from rps_widgets.course.gradebook.matching import Owners, find_owners
from rps_widgets.course.signature import disagreement
from rps_widgets.runner.entrants import tidy
from rps_widgets.runner.records import Entrant

GROUP_WORD = re.compile(r"^(team|group)(?=.)")


def named_bots(hand_ins: Sequence[HandIn], book: Gradebook | None) -> list[Entrant]:
    """Namesakes get a number, and a note with their id tells the teacher who is who."""
    owners = find_owners(hand_ins, book.owners_of) if book else {}
    known = _names_in(book, owners) if book else {}
    names = {
        hand_in: tidy(known.get(hand_in) or hand_in.name or hand_in.id) for hand_in in hand_ins
    }
    totals, seen, named = Counter(names.values()), Counter[str](), []
    for hand_in, name in names.items():
        notes = [*hand_in.doubts, owners[hand_in].doubt if book else ""]
        notes.append(disagreement(hand_in, owners[hand_in].students if book else ()))
        if totals[name] > 1:
            seen[name] += 1
            name = f"{name} ({seen[name]})"
            notes.append(f"Its id is {hand_in.id}.")
        named.append(_with_notes(hand_in.bot._replace(name=name), notes))
    return named


def _names_in(book: Gradebook, owners: dict[HandIn, Owners]) -> dict[HandIn, str]:
    """Return the names that the gradebook improves on. Moodle's groups have theirs already."""
    names = {
        hand_in: _first_name_first(student.name) if book.system == System.CANVAS else student.name
        for hand_in, found in owners.items()
        for student in found.students
        if len(found.students) == 1 and hand_in.name not in student.groups
        if not (hand_in.school_id and student.name == student.id)
    }
    misnamed = book.under_other_names(owners)
    if len(misnamed) > len(owners) / 2:
        names |= {hand_in: _group_name(hand_in.name) for hand_in in misnamed}
    return names


def _first_name_first(name: str) -> str:
    """Turn Canvas's sortable name around.

    >>> _first_name_first("Quill, Ada"), _first_name_first("Marsh, Ben, Jr.")
    ('Ada Quill', 'Ben Marsh Jr.')
    """
    last, *others = (part.strip() for part in name.split(","))
    return " ".join([*others[:1], last, *others[1:]])


def _group_name(squeezed: str) -> str:
    """Canvas drops the capitals and spaces of a group's name, and its gradebook has no groups.

    >>> _group_name("teamred"), _group_name("group7"), _group_name("snakes")
    ('Team Red', 'Group 7', 'Snakes')
    """
    return GROUP_WORD.sub(r"\1 ", squeezed).title()


def _with_notes(bot: Entrant, notes: list[str]) -> Entrant:
    note = printable(" ".join(filter(None, notes)))
    if not note:
        return bot
    if bot.problem:
        return bot._replace(problem=f"{bot.problem} {note}")
    return bot._replace(played=f"{bot.played}. {note.removesuffix('.')}")
