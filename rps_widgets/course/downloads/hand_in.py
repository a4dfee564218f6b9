"""The records that a download is read into."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from rps_widgets.runner.records import Entrant

NOT_READ_YET = Entrant("", "")


class System(StrEnum):
    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    TEAMS = "Microsoft Teams"
    GOOGLE_CLASSROOM = "Google Classroom"
    REPOSITORIES = "a repository for each student"
    NBGRADER = "nbgrader"
    PLAIN = "a plain folder"


@dataclass(eq=False)
class HandIn:
    """All that one student, or one group, has handed in."""

    system: System
    id: str
    name: str
    folder: Path | None = None  # None if its file lies among other students' files
    feedback_path: str = ""  # where in feedback.zip the system expects this student's page
    late: bool = False
    has_internal_id: bool = False  # other systems may use the same number for somebody else
    school_id: str = ""  # the gradebook's id or login, if the download has that too
    if_unmatched: str = ""  # what to say if it fits no student, where it could be anybody's
    signature: str = ""  # the name that the workshop wrote into the bot's file
    attempts: str = ""  # a note on which attempt replaces which
    beside_feedback: dict[str, bytes] = field(default_factory=dict)  # more files for that zip
    notes: list[str] = field(default_factory=list)  # on what was done to its files
    doubts: list[str] = field(default_factory=list)  # notes that the teacher should check
    common_files: set[str] = field(default_factory=set)  # scripts that most of the class has too
    checksum: str = ""  # of its files' contents
    code: dict[str, str] = field(default_factory=dict)  # for the teacher to read, by file or cell
    bot: Entrant = NOT_READ_YET  # once it is marked, the candidate that counts
    omissions: str = ""  # for a mark under full: the lines that were skipped or replaced


@dataclass
class Download:
    system: System
    hand_ins: list[HandIn]
    passed_over: dict[str, str] = field(default_factory=dict)  # the reason, by file name
    starter: Path | None = None  # what the course gave out, if the download has it
    assignment: str = ""
