"""What the screen asks of the bot's worker, and what that answers.

A bot can make its worker say anything, so an answer is plain data, which the screen escapes.
"""

from msgspec import Struct

from rps_widgets.runner.records import Printed

MAX_PRINTS = 5000  # the last lines of one match


class MarkRequest(Struct, tag="Mark"):
    code: str
    assignment: bytes  # packed


class ThrowRequest(Struct, tag="Throw"):
    """One throw of the student against their bot. With `code`, it begins a new match."""

    hand: int
    code: str | None = None
    assignment: bytes = b""


class Replay(Struct, tag=True):
    """A match, with the bot's hand first in each throw."""

    throws: bytes = b""
    prints: list[Printed] = []
    fault: str = ""
    line: int = 0  # of the fault


class TaskMark(Struct, tag=True):
    task: int  # its place in the rubric
    verdict: str
    points: float
    outcome: str
    replay: Replay | None = None


class Finished(Struct, tag=True):
    notes: list[str]


class Unmarked(Struct, tag=True):
    """The run cannot go on, through no fault of the student's."""

    why: str


Request = MarkRequest | ThrowRequest
Answer = TaskMark | Finished | Unmarked | Replay
