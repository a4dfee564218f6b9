"""What the three steps of the teacher's page share."""

from typing import NamedTuple

from traitlets import HasTraits, Instance, Unicode

from rps_widgets.grading.assignment import Assignment
from rps_widgets.teach.storage import Storage


class MarkedPupil(NamedTuple):
    name: str  # as the class knows it, and as the final shows it
    entry: str  # the name under which `grade` knows the hand-in
    mark: float  # with the teacher's change, if there is one
    margin: float = 0  # the mean over the tasks, which settles a tie for a place in the final


class Desk(HasTraits):
    """Each step observes the traits that another one sets."""

    step = Unicode("set", help='The step that is shown: "set", "mark" or "final".')
    assignment = Instance(
        Assignment, allow_none=True, help="Set by the Set step, once it has read the storage."
    )
    marked = Instance(
        tuple,
        allow_none=True,
        help="Set by the Mark step: a `MarkedPupil` for each bot of this assignment that played."
        " None while there are no marks, or while they are being read or made.",
    )

    def __init__(self) -> None:
        super().__init__()
        self.storage = Storage()

    @staticmethod
    def class_prefix(assignment: Assignment) -> str:
        """Begin the key of all that is kept about pupils with this, so one erasure removes it."""
        return f"class/{assignment.id}/"
