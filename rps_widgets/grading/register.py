"""Makes a line of the marks for every student and hand-in, and notes what needs a human look."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from rps_widgets.common.text import folded, number, printable
from rps_widgets.course.downloads.hand_in import HandIn, System
from rps_widgets.course.gradebook.book import Gradebook
from rps_widgets.course.gradebook.matching import Owners, find_owners, spellings
from rps_widgets.course.gradebook.students import Student
from rps_widgets.course.signature import disagreement
from rps_widgets.grading import words
from rps_widgets.grading.scorecard import Scorecard
from rps_widgets.runner.entrants import tidy
from rps_widgets.runner.submissions.notes import which_played

TEAMMATE = (
    "They may share a teammate's hand-in: Canvas names only one member of each group. "
    "If the work was done in groups, check after the upload that they have their group's mark."
)
OTHER_NAME = (
    "The hand-in has their id, but the name {name!r}. They got its mark: "
    "check that this is their group, or another name of theirs."
)


class Concern(StrEnum):
    """The summary's headings, in its order."""

    OUTDATED = "Changed by the teacher, for an earlier hand-in or rubric"
    NOT_MARKED = "Handed in, but not marked"
    NO_STUDENT = "Handed in, but not entered in the gradebook"
    UNMATCHED = "No hand-in is clearly theirs"
    KEPT = "The gradebook keeps a different mark"
    DROPPED = "The learning system will not take the mark"
    OTHER_NAME = "Handed in under another name"
    TEAM = "Teammates may share a hand-in"
    MISSING = "Nothing handed in"
    DRAFT = "Only a draft"
    ATTEMPTS = "A later attempt replaces an earlier one"
    CLOSE = "Too close to the required margin to be sure"
    FAILED = "The bot failed"
    UNSURE = "Check that the right code was played"
    OMISSIONS = "Lines were left out, replaced or have no effect"
    ENTRY = "The gradebook had an entry already"
    EDITED = "Changed by the teacher"


@dataclass
class Line:
    id: str
    name: str
    late: bool = False
    points: float | None = None
    scorecard: Scorecard | None = None
    hand_in: HandIn | None = None
    feedback_path: str = ""  # a group has one page, which goes with its first member
    group: str = ""
    student: Student | None = None
    entry: float | None = None  # what their cell in the gradebook gets
    concerns: dict[Concern, str] = field(default_factory=dict)

    @property
    def note(self) -> str:
        return printable(" ".join(self.concerns.values()))

    @property
    def points_text(self) -> str:
        return "" if self.points is None else number(self.points)


def register(scorecards: Mapping[HandIn, Scorecard], book: Gradebook | None) -> list[Line]:
    """Return the lines in the gradebook's order, and then those of hand-ins that are not in it."""
    if book is None:
        return [_line(hand_in, scorecard) for hand_in, scorecard in scorecards.items()]
    owners = find_owners(list(scorecards), book.owners_of)
    handed_in = {student: hand_in for hand_in in owners for student in owners[hand_in].students}
    misnamed, lines = book.under_other_names(owners), []
    are_most_groups = len(misnamed) > len(owners) / 2
    may_have_groups = any(_may_be_a_groups(hand_in, found) for hand_in, found in owners.items())
    for student in book.students:
        if hand_in := handed_in.get(student):
            members = owners[hand_in].students
            line = _line(hand_in, scorecards[hand_in], members)
            lines.append(_linked(line, student, book))
            if len(members) > 1 or (are_most_groups and hand_in in misnamed):
                line.group = tidy(hand_in.name)
                line.feedback_path = line.feedback_path if student == members[0] else ""
            if hand_in in misnamed:
                note = OTHER_NAME.format(name=tidy(hand_in.name))
                line.concerns[Concern.OTHER_NAME] = (
                    f"{note} {disagreement(hand_in, members)}".strip()
                )
        else:
            lines.append(
                _missing(student, owners, may_have_groups and book.system == System.CANVAS)
            )
    for hand_in, found in owners.items():
        if not found.students:
            lines.append(line := _line(hand_in, scorecards[hand_in]))
            line.concerns[Concern.NO_STUDENT] = found.doubt
    return lines


def _line(hand_in: HandIn, scorecard: Scorecard, owners: Sequence[Student] = ()) -> Line:
    found = [(Concern.OTHER_NAME, disagreement(hand_in, owners)), *_concerns(hand_in, scorecard)]
    concerns = {concern: text for concern, text in found if text}
    points = None if Concern.NOT_MARKED in concerns else scorecard.points
    id, name = tidy(hand_in.id), tidy(hand_in.name)
    page = hand_in.feedback_path
    return Line(id, name, hand_in.late, points, scorecard, hand_in, page, concerns=concerns)


def _concerns(hand_in: HandIn, scorecard: Scorecard) -> Iterator[tuple[Concern, str]]:
    bot = hand_in.bot
    yield Concern.ATTEMPTS, hand_in.attempts
    if bot.problem and not bot.path:
        yield Concern.NOT_MARKED, " ".join([*hand_in.doubts, bot.problem])
        return
    if scorecard.why_unmarked:
        yield Concern.NOT_MARKED, scorecard.why_unmarked
        return
    faults = (result.fault for result in scorecard.results if result.fault)
    yield Concern.FAILED, next(faults, bot.problem)
    close = (result for result in scorecard.results if not result.is_sure)
    notes = (f"{words.goal(result.task)}: {words.outcome(result)}" for result in close)
    yield Concern.CLOSE, " ".join(notes)
    yield Concern.UNSURE, " ".join(filter(None, [*hand_in.doubts, which_played(bot)]))
    yield Concern.OMISSIONS, hand_in.omissions


def _linked(line: Line, student: Student, book: Gradebook) -> Line:
    """Add what the gradebook tells of the student."""
    if line.hand_in and line.hand_in.system == book.system != System.PLAIN:
        line.id = tidy(student.id)
    if student.is_draft:
        line.concerns[Concern.DRAFT] = "It is a draft, which the student has not submitted."
    has_name = student.name != student.id or not (line.hand_in and line.hand_in.school_id)
    line.name = tidy(student.name if has_name else "") or line.name
    line.late = line.late or student.late
    line.student = student
    return line


def _may_be_a_groups(hand_in: HandIn, found: Owners) -> bool:
    """Canvas names a file after its student, or else after a group, such as "Ada Quill's team"."""
    is_named = hand_in.system == System.CANVAS and hand_in.name != hand_in.id
    return is_named and any(
        folded(hand_in.name) not in spellings(student.name) for student in found.students
    )


def _missing(student: Student, owners: Mapping[HandIn, Owners], may_have_groups: bool) -> Line:
    concern, note = Concern.MISSING, "Nothing was handed in."
    if possible := [hand_in.id for hand_in, found in owners.items() if student in found.candidates]:
        concern = Concern.UNMATCHED
        note = f"No hand-in is clearly theirs: see {', '.join(possible)}."
    elif may_have_groups:
        concern, note = Concern.TEAM, TEAMMATE
    return Line(tidy(student.id), tidy(student.name), student=student, concerns={concern: note})
