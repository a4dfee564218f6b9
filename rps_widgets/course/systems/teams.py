"""Microsoft Teams keeps every assignment in Submitted files/STUDENT/ASSIGNMENT/Version N/."""

import re
from pathlib import Path

from rps_widgets.course.downloads.attempts import HandInAttempt, keep_last_attempt
from rps_widgets.course.downloads.entries import (
    chosen_assignment,
    folders_in,
    named_like,
    passed_over_in,
)
from rps_widgets.course.downloads.hand_in import Download, HandIn, System
from rps_widgets.runner.submissions.folders import visible

SYSTEM = System.TEAMS
SUBMITTED = "submitted files"
VERSION = re.compile(r"Vers(ion|ión|ione|ie|ió) (?P<number>\d+)")


def submitted_folder(root: Path) -> Path | None:
    """Return the folder of students, if `root` is that folder or the class's Student Work."""
    inner = folders_in(root)
    for folder in (root, *inner):
        if folder.name.lower() == SUBMITTED and _has_assignments(folder):
            return folder
    # In another language only its shape gives it away. "Working files" may lie beside it.
    return next(filter(_holds_a_class, [root, *inner] if len(inner) <= 2 else [root]), None)


def _has_assignments(folder: Path) -> bool:
    students = folders_in(folder)
    entries = [entry for student in students for entry in visible(student)]
    return any(map(_has_versions, students)) or (bool(entries) and all(map(Path.is_dir, entries)))


def _holds_a_class(folder: Path) -> bool:
    students = folders_in(folder)
    return sum(map(_has_versions, students)) > max(1, len(students) / 2)


def _has_versions(student: Path) -> bool:
    return any(_versions(assignment) for assignment in folders_in(student))


def _versions(assignment: Path) -> list[HandInAttempt]:
    found = named_like(VERSION, assignment).items()
    return [
        HandInAttempt(path.name, int(parts["number"]), {path: None})
        for path, parts in found
        if path.is_dir()
    ]


def read(submitted: Path, target: Path, assignment: str | None, title: str) -> Download:
    students = folders_in(submitted)
    name = chosen_assignment(students, assignment, title)
    folders = [student / name for student in students]
    return Download(
        SYSTEM,
        [_hand_in(folder, target) for folder in folders if folder.is_dir()],
        passed_over_in(submitted, name),
        assignment=name,
    )


def _hand_in(folder: Path, target: Path) -> HandIn:
    student = folder.parent.name
    hand_in = HandIn(SYSTEM, student, student, folder, f"{student}.html")
    if versions := _versions(folder):
        hand_in.folder = target / student
        keep_last_attempt(hand_in, versions)
    return hand_in
