"""Finds a student's name in a file's name, before or after " - "."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from rps_widgets.common.text import folded
from rps_widgets.course.gradebook.matching import spellings

DASH = " - "
COPY_NUMBER = re.compile(r"(?<=.) ?\(\d+\)(?=(\.\w+)*$)")  # as in "bot(1).py"
ENDING = re.compile(r"(\.(py|ipynb|tar))?\.\w+$|$", re.IGNORECASE)
WORD = re.compile(r"[^\W\d_]+")
# A file's name that is made of such words tells what it is, and not whose.
TASK_WORDS = {
    *("bot", "agent", "player", "rps", "main", "rock", "paper", "scissors", "my", "mybot"),
    *("homework", "hw", "assignment", "submission", "solution", "final", "untitled", "copy"),
}


class NamedFile(NamedTuple):
    student: str
    file: str  # the file's name without the student's


def without_copy_number(name: str) -> str:
    return COPY_NUMBER.sub("", name)


class NameFinder:
    """It knows the gradebook's names. Without a gradebook, it goes by how a name looks.

    >>> NameFinder([], "").named("bot - Cy Dunn(1).py")
    NamedFile(student='Cy Dunn', file='bot.py')
    >>> NameFinder(["Dunn, Cy"], "").named("cy dunn - Sly Fox.py")
    NamedFile(student='Dunn, Cy', file='Sly Fox.py')
    """

    def __init__(self, students: Sequence[str], title: str) -> None:
        self.students = students
        self._task_words = TASK_WORDS | set(map(folded, WORD.findall(title)))
        self._by_spelling: dict[str, list[str]] = {}
        for student in filter(WORD.search, students):
            for spelling in spellings(student):
                self._by_spelling.setdefault(spelling, []).append(student)

    def named(self, file: str) -> NamedFile | None:
        """Return whose file it is, if exactly one end of its name is a student's."""
        file = without_copy_number(unicodedata.normalize("NFC", file))
        stem = ENDING.sub("", file, count=1)
        first, _, after = stem.partition(DASH)
        before, _, last = stem.rpartition(DASH)
        found = [
            NamedFile(student, rest.strip() + file.removeprefix(stem))
            for part, rest in ((first, after), (last, before))
            if rest.strip() and (student := self._student(part.strip()))
        ]
        return found[0] if len({named.student for named in found}) == 1 else None

    def is_one_student(self, name: str) -> bool:
        return len(self._by_spelling.get(folded(name), [])) == 1

    def is_nameless(self, stem: str) -> bool:
        words = set(map(folded, WORD.findall(stem)))
        return bool(words) and words <= self._task_words and not self._student(stem)

    def _student(self, text: str) -> str:
        if not self.students:
            return text if self._looks_like_a_name(text) else ""
        fitting = self._by_spelling.get(folded(text), [])
        return text if len(fitting) > 1 else min(fitting, default="")

    def _looks_like_a_name(self, text: str) -> bool:
        words = text.split()
        if len(words) < 2 or re.search(r"[\d_]", text):
            return False
        has_capitals = not (words[0].islower() or words[-1].islower())
        return has_capitals and self._task_words.isdisjoint(map(folded, words))
