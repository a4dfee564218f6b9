"""What every back end offers: it takes fixtures, and returns a report of each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from rps_widgets.runner.faults import Fault
from rps_widgets.runner.records import Entrant, Fixture, Printed

OnProgress = Callable[[float], object]  # called with the number of matches played


class StoppedError(Exception):
    """The tournament was told to stop."""


@dataclass(frozen=True)  # Dask would send a NamedTuple back as a plain tuple
class Report:
    """How a fixture went: its throws, and a message for each bot that failed in it."""

    fixture: Fixture
    throws: bytes  # up to the first fault; each is 16 * the first's hand + the second's
    faults: dict[str, str]
    used_chance: bool = False
    remarks: dict[str, str] = field(default_factory=dict)  # these three are by the bot's name
    causes: dict[str, Fault] = field(default_factory=dict)
    prints: dict[str, list[Printed]] = field(default_factory=dict)


def pairs(throws: bytes) -> list[tuple[int, int]]:
    """Return both hands of each throw.

    >>> pairs(bytes([0x01, 0xE2]))
    [(0, 1), (14, 2)]
    """
    return [divmod(throw, 16) for throw in throws]


class Runner(Protocol):
    """For the same settings and seeds, every runner gives the same throws."""

    def play(
        self, entrants: Mapping[str, Entrant], fixtures: Sequence[Fixture], on_progress: OnProgress
    ) -> list[Report]:
        """Report on the fixtures. Once a bot has failed, its others may be left out."""

    def close(self) -> None: ...
