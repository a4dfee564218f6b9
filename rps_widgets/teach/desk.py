"""What the three steps of the teacher's page share."""

from typing import NamedTuple
from urllib.parse import quote

from traitlets import HasTraits, Instance, Unicode

from rps_widgets.grading.assignment import Assignment
from rps_widgets.teach.school_class import MarkedPupil, SchoolClass
from rps_widgets.teach.storage import Storage


class MarkedClass(NamedTuple):
    school_class: SchoolClass
    pupils: list[MarkedPupil]


class Desk(HasTraits):
    """Each step observes the traits that another one sets."""

    step = Unicode("set", help='The step that is shown: "set", "mark" or "final".')
    assignment = Instance(
        Assignment, allow_none=True, help="Set by the Set step, once it has read the storage."
    )
    marked = Instance(
        MarkedClass, allow_none=True, help="Set by the Mark step, while its marks are up to date."
    )

    def __init__(self) -> None:
        super().__init__()
        self.storage = Storage()

    @staticmethod
    def class_prefix(assignment: Assignment) -> str:
        """Return the prefix of every key with pupils' data, so that one erasure removes all."""
        return f"class/{quote(assignment.id, safe='')}/"  # an id may have a slash of its own
