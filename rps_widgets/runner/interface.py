"""What both back ends offer: they take fixtures, and return a report of each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from rps_widgets.runner.faults import Fault
from rps_widgets.runner.records import Entrant, Fixture, Printed

# A match is kept as a string with a letter for each throw: LETTERS[first's hand][second's hand].
LETTERS = ("abcde", "fghij", "klmno", "pqrst", "uvwxy")
HANDS = {letter: (a, b) for a, row in enumerate(LETTERS) for b, letter in enumerate(row)}

OnProgress = Callable[[float], object]  # it hears how many matches have been played


class StoppedError(Exception):
    """The tournament was told to stop."""


@dataclass(frozen=True)  # Dask would send a NamedTuple back as a plain tuple
class Report:
    """How a fixture went: its throws, and a message for each bot that failed in it."""

    fixture: Fixture
    throws: str  # up to the first fault, if there was one
    faults: dict[str, str]
    used_chance: bool = False
    remarks: dict[str, str] = field(default_factory=dict)  # these three are by the bot's name
    causes: dict[str, Fault] = field(default_factory=dict)
    prints: dict[str, list[Printed]] = field(default_factory=dict)


class Runner(Protocol):
    """For the same settings and seeds, every runner gives the same throws."""

    def play(
        self, entrants: Mapping[str, Entrant], fixtures: Sequence[Fixture], on_progress: OnProgress
    ) -> list[Report]:
        """Report on the fixtures. Once a bot has failed, its others may be left out."""

    def close(self) -> None: ...
