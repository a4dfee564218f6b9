"""Gives every student and every hand-in a line, and notes what needs a human look."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from rps_widgets.arena.entrants import tidy
from rps_widgets.grading import words
from rps_widgets.grading.downloads.hand_in import HandIn, System
from rps_widgets.grading.gradebook.book import Gradebook
from rps_widgets.grading.gradebook.matching import Owners, find_owners
from rps_widgets.grading.gradebook.sheet import as_number
from rps_widgets.grading.gradebook.students import Student
from rps_widgets.grading.scorecard import Scorecard
from rps_widgets.grading.systems import moodle
from rps_widgets.text import printable


class Concern(StrEnum):
    """The summary's headings, in its order."""

    NOT_MARKED = "Handed in, but not marked"
    NO_STUDENT = "Handed in, but not entered in the gradebook"
    MISSING = "Nothing handed in"
    CLOSE = "Too close to a line to be sure"
    FAILED = "The bot failed"
    UNSURE = "Check that the right code was played"
    OMISSIONS = "Under full marks, with lines that were skipped or replaced"
    ENTRY = "The gradebook had an entry already"


@dataclass
class Line:
    id: str
    name: str
    late: bool = False
    points: float | None = None
    scorecard: Scorecard | None = None
    hand_in: HandIn | None = None
    feedback_path: str = ""
    student: Student | None = None  # whose cell in the gradebook gets the points
    concerns: dict[Concern, str] = field(default_factory=dict)

    @property
    def note(self) -> str:
        return printable(" ".join(self.concerns.values()))


def register(scorecards: Mapping[HandIn, Scorecard], book: Gradebook | None) -> list[Line]:
    """Return the lines in the gradebook's order, and then those of hand-ins that are not in it."""
    if book is None:
        return [_line(hand_in, scorecard) for hand_in, scorecard in scorecards.items()]
    owners = find_owners(list(scorecards), book.students, book.system)
    handed_in = {student: hand_in for hand_in in owners for student in owners[hand_in].students}
    lines = []
    for student in book.students:
        if hand_in := handed_in.get(student):
            lines.append(_entered(_line(hand_in, scorecards[hand_in]), student, book))
        else:
            lines.append(_missing(student, owners))
    for hand_in, found in owners.items():
        if not found.students:
            lines.append(line := _line(hand_in, scorecards[hand_in]))
            line.concerns[Concern.NO_STUDENT] = found.doubt
    return lines


def _line(hand_in: HandIn, scorecard: Scorecard) -> Line:
    concerns = {concern: text for concern, text in _concerns(hand_in, scorecard) if text}
    points = None if Concern.NOT_MARKED in concerns else scorecard.points
    id, name = tidy(hand_in.id), tidy(hand_in.name)
    return Line(
        id, name, hand_in.late, points, scorecard, hand_in, hand_in.feedback_path, None, concerns
    )


def _concerns(hand_in: HandIn, scorecard: Scorecard) -> Iterator[tuple[Concern, str]]:
    bot = hand_in.bot
    if bot.problem and (bot.is_unclear or not bot.path):
        yield Concern.NOT_MARKED, " ".join([*hand_in.doubts, bot.problem])
        return
    yield Concern.FAILED, next((r.fault for r in scorecard.results if r.fault), bot.problem)
    close = (one for one in scorecard.results if not one.is_sure)
    yield Concern.CLOSE, " ".join(f"{words.goal(one)}: {words.outcome(one)}" for one in close)
    is_open = re.search(r", and not |\. Check ", bot.played)
    yield (
        Concern.UNSURE,
        " ".join([*hand_in.doubts, *([f"Played {bot.played}."] if is_open else [])]),
    )
    yield Concern.OMISSIONS, hand_in.omissions


def _entered(line: Line, student: Student, book: Gradebook) -> Line:
    hand_in, entry = line.hand_in, book.entry(student)
    if hand_in and hand_in.system == book.system == System.MOODLE and hand_in.id != student.id:
        # Moodle delivers by the participant's id, so each member of a group needs a folder.
        line.id, line.feedback_path = student.id, moodle.feedback_path(student.name, student.id)
    line.name, line.late = tidy(student.name) or line.name, line.late or student.late
    if line.points is None:
        return line
    if entry.upper() == "EX":
        line.concerns[Concern.ENTRY] = "The student is excused, and the gradebook keeps its EX."
        return line
    if entry not in ("", "-") and as_number(entry) != line.points:
        line.concerns[Concern.ENTRY] = f"The mark replaces {entry[:40]} in the gradebook."
    line.student = student
    return line


def _missing(student: Student, owners: Mapping[HandIn, Owners]) -> Line:
    perhaps = [hand_in.id for hand_in, found in owners.items() if student in found.candidates]
    note = (
        f"No hand-in is surely theirs: see {', '.join(perhaps)}."
        if perhaps
        else "Nothing was handed in."
    )
    return Line(tidy(student.id), tidy(student.name), concerns={Concern.MISSING: note})
