"""What the Mark step says, and `grade`'s sentences for a teacher who has no terminal."""

import re
from collections.abc import Sequence

from rps_widgets.common.text import printable
from rps_widgets.course.systems.google_classroom import RENAME
from rps_widgets.grading.edits import OUTDATED
from rps_widgets.grading.summary import OVERWRITE
from rps_widgets.teach.file_drop import MAX_BYTES

MAX_MB = MAX_BYTES // 10**6
HAND_INS = "Drop your class's download or the pupils' files here, or click to choose them."
GRADEBOOK = "Optional. Drop your class list or gradebook (CSV or Excel), and get it back filled in."
PRIVATE = "Your pupils' work stays on this computer."
STALE = "The files or the tasks have changed since these marks were made. Press Mark."
STOPPED = "You stopped the marking. Press Mark to go on."
GO_TO_SET = "Correct that under Set, and then press Mark."
ERASE = "Erase all hand-ins, marks and comments of this class from this browser? This is final."
IN_THE_ZIP = (
    "The download has the marks (marks.csv), a page for each pupil (feedback.zip) and, "
    "if you gave one, your gradebook with the marks filled in. Hand out only feedback.zip's pages."
)
QUESTIONS = {
    "column": "Which column of the gradebook gets the marks?",
    "assignment": "The download has several assignments. Which one is this?",
}
NO_CHOICE = "The gradebook has no column for marks. Add the assignment there, and export it again."
PROBLEMS = {
    "too_large": f"This page takes at most {MAX_MB} MB for a class. Leave out videos and the like.",
    "unreadable": "That could not be read. If it is a folder, open it and drop the files in it.",
}
ENDINGS = {
    "crash": "The marking ended early, perhaps for lack of memory. Close other tabs and try again.",
    "download": "A part of this page could not be fetched. Go online, and try again.",
}
ON_THE_PAGE = {
    RENAME: "Read the code, and say whose it is.",
    OVERWRITE: "",
    OUTDATED: (
        "Your change still counts, but the hand-in or the tasks are no longer the same. "
        "Press Save to confirm it."
    ),
    "name it as the rubric's `starter` and grade again": "add it as the starter, and mark again",
}
SEVERAL_FILES = re.compile(r" all seem to be from [^<]*\.$")
KEEP_ONE = "Keep only one under Hand-ins, or type the mark in the pupil's own row."
WITHOUT_SANDBOX = re.compile(r" ?(Only a|A) teacher can [^.<]*--no-sandbox\.")


def replace_question(names: Sequence[str]) -> str:
    first, *others = map(printable, names)
    which = f"{first} and {len(others)} more were" if others else f"{first} was"
    return f"{which} here already. Replace the earlier work? Keep both if it is another pupil's."


def for_the_page(text: str) -> str:
    """Replace advice that is meant for the commands.

    >>> for_the_page(f"It has no name. {RENAME}")
    'It has no name. Read the code, and say whose it is.'
    >>> for_the_page("Bo (2) and Bo all seem to be from Bo.").endswith(KEEP_ONE)
    True
    """
    for said, instead in ON_THE_PAGE.items():
        text = text.replace(said, instead)
    if SEVERAL_FILES.search(text):
        text = f"{text} {KEEP_ONE}"
    return WITHOUT_SANDBOX.sub("", text).strip()
