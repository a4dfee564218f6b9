"""nbgrader collects into submitted/STUDENT/ASSIGNMENT/, with a timestamp.txt."""

import re
from datetime import datetime
from pathlib import Path

from rps_widgets.course.downloads.entries import chosen_assignment, folders_in, passed_over_in
from rps_widgets.course.downloads.hand_in import Download, HandIn, System
from rps_widgets.course.gradebook.book import Gradebook
from rps_widgets.course.gradebook.sheet import Sheet
from rps_widgets.runner.submissions.folders import visible

CONFIG = "nbgrader_config.py"
SECRET = "submission_secret.txt"  # older versions of nbgrader write none, and need none


class GradesExport(Gradebook):
    """The grades.csv of `nbgrader export`, in which a score is 0 until there is a mark."""

    system = System.NBGRADER
    id_headings = ("studentid",)
    blank_cell = re.compile(r"(0([.,]0+)?)?")

    @staticmethod
    def recognises(sheet: Sheet) -> bool:
        return len(sheet.columns({"assignment", "studentid", "rawscore", "maxscore"})) == 4


def submitted_folder(root: Path) -> Path | None:
    """Return the folder of students, if `root` is that folder or a course's."""
    for folder in (root / "submitted", root):
        is_so_named = folder.name == "submitted" and any(folder.glob("*/*/*.ipynb"))
        stamped = {stamp.parents[1] for stamp in folder.glob("*/*/timestamp.txt")}
        if is_so_named or (stamped and len(stamped) > len(visible(folder)) / 2):
            return folder
    return None


def read(submitted: Path, assignment: str | None, title: str, due: datetime | None) -> Download:
    students = folders_in(submitted)
    name = chosen_assignment(students, assignment, title)
    folders = [student / name for student in students]
    release = submitted.parent / "release" / name
    has_secrets = any((folder / SECRET).is_file() for folder in folders)
    return Download(
        System.NBGRADER,
        [_hand_in(folder, due, has_secrets) for folder in folders if folder.is_dir()],
        passed_over_in(submitted, name),
        release if release.is_dir() else None,
        name,
    )


def _hand_in(folder: Path, due: datetime | None, has_secrets: bool) -> HandIn:
    student, stamp = folder.parent.name, folder / "timestamp.txt"
    hand_in = HandIn(System.NBGRADER, student, student, folder, f"{student}.html")
    _address_feedback(hand_in, folder, has_secrets)
    if due:
        try:
            written = stamp.read_text(encoding="utf-8-sig").strip().replace(" UTC", "+00:00")
            hand_in.late = datetime.fromisoformat(written) > due
        except (OSError, ValueError, TypeError):
            hand_in.doubts.append("It may be late: its timestamp.txt gives no time in UTC.")
    return hand_in


def _address_feedback(hand_in: HandIn, folder: Path, has_secrets: bool) -> None:
    """nbgrader releases a page that has a notebook's name and lies beside these files."""
    beside = [file for file in (folder / "timestamp.txt", folder / SECRET) if file.is_file()]
    stem = min((file.stem for file in folder.glob("*.ipynb")), default="")
    if has_secrets and (len(beside) < 2 or not stem):
        # The page stays out of feedback/, where a missing file would stop the whole release.
        lacking = f"timestamp.txt and {SECRET}" if stem else "a notebook"
        hand_in.doubts.append(f"nbgrader cannot hand this feedback back without {lacking}.")
        return
    feedback = f"feedback/{hand_in.id}/{folder.name}"
    hand_in.feedback_path = f"{feedback}/{stem or 'feedback'}.html"
    hand_in.beside_feedback = {f"{feedback}/{file.name}": file.read_bytes() for file in beside}
