"""A class on the page, and its form in the browser's storage."""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from msgspec import Struct, msgpack
from msgspec.structs import replace

from rps_widgets.course.systems.student_names import NameFinder, without_copy_number
from rps_widgets.grading.assignment import Assignment
from rps_widgets.runner.submissions.folders import is_code
from rps_widgets.teach.school_class import (
    Change,
    Files,
    Inputs,
    Marked,
    Overview,
    Pupil,
    SchoolClass,
)
from rps_widgets.teach.uploads import plain_name, unused_name

FILES, INPUTS, RESULT = "files", "inputs", "result"  # the keys, after the class's prefix
PLAYED = "played/"  # and a number


class StampedMarks(Struct):
    marked: Marked
    stamp: str  # of all that the marks were made from


@dataclass
class ClassState:
    school_class: SchoolClass = field(default_factory=SchoolClass)
    result: StampedMarks | None = None

    @classmethod
    def from_stored(cls, entries: dict[str, bytes]) -> "ClassState":
        state = cls()
        if FILES in entries:
            hand_ins, gradebook = msgpack.decode(entries[FILES], type=tuple[Files, Files])
            inputs = msgpack.decode(entries[INPUTS], type=Inputs)
            state.school_class = SchoolClass(inputs=inputs, hand_ins=hand_ins, gradebook=gradebook)
        if RESULT in entries:
            state.take(msgpack.decode(entries[RESULT], type=StampedMarks))
        played = (value.decode() for key, value in entries.items() if key.startswith(PLAYED))
        state.school_class.played = list(played)
        return state

    def stored(self, keys: Iterable[str]) -> dict[str, bytes]:
        files = self.school_class.hand_ins, self.school_class.gradebook
        parts = {FILES: files, INPUTS: self.inputs, RESULT: self.result}
        return {key: msgpack.encode(parts[key]) for key in keys}

    @property
    def inputs(self) -> Inputs:
        return self.school_class.inputs

    @property
    def overview(self) -> Overview | None:
        return self.result.marked.overview if self.result else None

    @property
    def pupils(self) -> list[Pupil]:
        """The pupils, with the changes that `grade` has yet to be told of."""
        pupils = self.overview.pupils if self.overview else []
        changes = {change.id: change for change in self.inputs.changes}
        return [
            _changed(pupil, changes[pupil.id]) if pupil.id in changes else pupil for pupil in pupils
        ]

    def take(self, result: StampedMarks) -> None:
        self.result, self.school_class.output = result, result.marked.output
        self.school_class.played = []

    def stamp(self, assignment: Assignment) -> str:
        files = assignment.files, self.school_class.hand_ins, self.school_class.gradebook
        settings = self.inputs.names, self.inputs.choices, self.inputs.overwrite
        return sha256(msgpack.encode([files, settings], order="sorted")).hexdigest()

    def add_hand_ins(self, files: list[tuple[str, bytes]]) -> int:
        """Keep each file under a name of its own. Return how many were here already.

        Within one drop, equal files are from different pupils, and all are kept.
        """
        kept = self.school_class.hand_ins
        earlier = [(without_copy_number(name), content) for name, content in kept.items()]
        repeated = 0
        for name, content in files:
            file = without_copy_number(plain_name(name)), content
            if file in earlier and plain_name(name) in kept:
                earlier.remove(file)
                repeated += 1
            else:
                kept[unused_name(name, kept)] = content
        return repeated

    def newer_versions(self, earlier: Container[str]) -> dict[str, str]:
        """Map each of the `earlier` files to a newer one that has the same pupil's name."""
        namesakes = defaultdict(list)
        for name in self.school_class.hand_ins:
            namesakes[Path(without_copy_number(name))].append(name)
        return {
            names[0]: names[1]
            for file, names in namesakes.items()
            if [name in earlier for name in names] == [True, False]
            if is_code(file) and not NameFinder([], "").is_nameless(file.stem)
        }


def _changed(pupil: Pupil, change: Change) -> Pupil:
    points = pupil.earned if change.points is None else change.points
    return replace(pupil, points=points, comment=change.comment)
