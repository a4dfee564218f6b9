"""Asks each learning system whether a download or a gradebook is its own."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Protocol

from rps_widgets.course.downloads.hand_in import HandIn, System
from rps_widgets.course.gradebook.book import Gradebook
from rps_widgets.course.gradebook.sheet import naming, readings_of
from rps_widgets.course.systems import (
    blackboard,
    brightspace,
    canvas,
    google_classroom,
    moodle,
    nbgrader,
    repositories,
)


class Layout(Protocol):
    """A system's module, if its download has all hand-ins side by side."""

    SYSTEM: System

    def own_files(self, root: Path) -> Collection[Path]: ...
    def hand_ins(self, root: Path, target: Path) -> Iterator[HandIn]: ...


# The stricter patterns come first, since Blackboard's HW_1_2026_attempt… fits Canvas's too.
LAYOUTS: list[Layout] = [moodle, blackboard, brightspace, canvas, repositories]
GRADEBOOKS: list[type[Gradebook]] = [
    blackboard.GradeCenter,
    brightspace.GradesExport,
    nbgrader.GradesExport,
    canvas.GradesExport,
    moodle.GradingWorksheet,
    google_classroom.GradesExport,
    Gradebook,
]


def layout_of(root: Path) -> Layout | None:
    """Return the layout that most files have, since one file may fit another by chance."""
    best = max(LAYOUTS, key=lambda layout: len(layout.own_files(root)))
    return best if best.own_files(root) else None


def read_gradebook(path: Path, title: str, column: str | None, assignment: str) -> Gradebook:
    book = read_students(path, assignment)
    with naming(f"the gradebook {path.name!r}"):
        book.use_column(title, column)
    return book


def read_students(path: Path, assignment: str) -> Gradebook:
    """Read a gradebook only for who is in it."""
    with naming(f"the gradebook {path.name!r}"):
        readings = readings_of(path)
        for kind in GRADEBOOKS:
            if sheet := next(filter(kind.recognises, readings), None):
                return kind(sheet, assignment)
        raise ValueError(
            "it is not from a known learning system, and has no row of headings. "
            "Name a column ID, Name, Student, Username or Email"
        )
