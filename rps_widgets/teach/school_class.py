"""All that the browser keeps of a class, and what the marker's worker answers about it."""

import secrets
from typing import NamedTuple

from msgspec import Struct, field

from rps_widgets.course.choices import Option
from rps_widgets.grading.secret import SECRET_BYTES

Files = dict[str, bytes]  # by name
ONE_PUPIL, A_CLASS = "one pupil", "several pupils"  # whose work an archive holds


class Change(NamedTuple):
    """A mark or a comment of the teacher's, which replaces their earlier one for that pupil."""

    id: str
    points: float | None  # None keeps what the rubric gave
    comment: str


class Inputs(Struct, kw_only=True):
    """What `grade` is given. The files are kept beside this, since they seldom change."""

    secret: str = field(default_factory=lambda: secrets.token_hex(SECRET_BYTES))
    names: dict[str, str] = {}  # the pupil that the teacher has given a file, by the file's name
    choices: dict[str, str] = {}  # by `Option`, and ONE_PUPIL or A_CLASS by an archive's name
    overwrite: bool = False
    changes: list[Change] = []  # those that the output folder does not hold yet
    dropped_rows: list[int] = []  # of its marks.csv, whose changes are to be undone


class SchoolClass(Struct, kw_only=True):
    inputs: Inputs = field(default_factory=Inputs)
    hand_ins: Files = {}  # downloads and loose files, in the order in which they came
    gradebook: Files = {}  # one at most
    output: Files = {}  # the folder that `grade` saved last
    played: list[str] = []  # the packed matches of runs since then that did not finish


class MarkClass(Struct, tag=True):
    assignment: Files
    school_class: SchoolClass
    retries: bool = False  # whether the bots that failed last time are played again


class Pupil(Struct, kw_only=True):
    """A line of marks.csv."""

    id: str
    name: str
    points: float | None
    earned: float | None  # what the rubric gave
    comment: str
    is_late: bool
    concerns: dict[str, str]  # a note under each heading of the summary
    entry: str = ""  # the id of the hand-in, if there is one
    file: str = ""  # a hand-in that only its file's name ties to a pupil
    feedback: str = ""  # HTML
    code: dict[str, str] = {}  # by the name of the file or the cell


class MarkedPupil(NamedTuple):
    """A pupil or a group whose bot has played, and so may enter the final."""

    name: str  # as the class knows it; no two are the same
    checksum: str  # of the hand-in
    mark: float  # with the teacher's change, if there is one
    margin: float  # the mean over the tasks


class Overview(Struct, kw_only=True):
    headline: str
    read_as: str
    maximum: float
    remarks: list[str]
    warnings: list[str]
    lists: dict[str, list[tuple[str, str]]]  # the summary's lists that are of no single pupil
    pupils: list[Pupil]
    pictures: str = ""  # the CSS for the hands in their feedback
    contenders: list[MarkedPupil] = []


class Marked(Struct, tag=True):
    output: Files
    overview: Overview


class Choose(Struct, tag=True):
    option: Option
    choices: list[str]


class UnclearArchives(Struct, tag=True):
    """Each holds several bots, which may be one pupil's or a class's."""

    entries: dict[str, list[str]]  # the names in each archive


class UnusableChange(Struct, tag=True):
    """A change of the teacher's no longer fits, as when its hand-in has been removed."""

    source: int | str  # its row in marks.csv, or the id of one that is not there yet
    name: str
    points: float | None
    comment: str


class Refused(Struct, tag=True):
    why: str


Obstacle = Choose | UnclearArchives | UnusableChange | Refused
Answer = Marked | Obstacle
