"""What the workshop knows: who is there, their last run, and their match against the bot."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rps_widgets.workshop.messages import Replay, TaskMark

BY_HAND = -1  # the row below the tasks


class RefusalError(ValueError):
    pass


class OlderCode(NamedTuple):
    """Code in this browser that may be the pupil's. It is shown only once they say so."""

    title: str
    lines: int


@dataclass
class BotRun:
    code: str
    status: Literal["starting", "running", "finished", "stopped"] = "starting"
    marks: dict[int, TaskMark] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    problem: str = ""  # why it has no total

    @property
    def is_busy(self) -> bool:
        return self.status in ("starting", "running")

    @property
    def points(self) -> float:
        return sum(mark.points for mark in self.marks.values())


@dataclass
class HandMatch:
    code: str
    replay: Replay = field(default_factory=Replay)
    is_busy: bool = True


@dataclass
class WorkshopState:
    pupil: str = ""
    scene: Literal["bad link", "name", "older code", "editor"] = "name"
    link_problem: str = ""
    older_code: list[OlderCode] = field(default_factory=list)
    is_new: bool = False  # the browser has no code under this name
    is_saved: bool = True
    run: BotRun | None = None
    by_hand: HandMatch | None = None
    open_row: int | None = None  # a task's place, or BY_HAND
    round: int = 1
    hints: set[int] = field(default_factory=set)  # the tasks whose hint is shown

    @property
    def is_busy(self) -> bool:
        return any(job and job.is_busy for job in (self.run, self.by_hand))

    @property
    def replay(self) -> Replay | None:
        """The match of the open row."""
        if self.open_row == BY_HAND:
            return self.by_hand.replay if self.by_hand else None
        mark = self.run.marks.get(self.open_row) if self.run and self.open_row is not None else None
        return mark.replay if mark else None
