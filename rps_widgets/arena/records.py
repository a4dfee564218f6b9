"""The plain records that travel between the tournament and its worker processes."""

import hashlib
from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

LOAD_SECONDS = 10  # for a bot's imports and set-up, before its first move
WORKER_FLAG = "RPS_WIDGETS_WORKER"  # an environment variable that is set in every worker


class MatchSettings(NamedTuple):
    hands: int
    throws: int
    seed: int
    time_limit: float  # seconds that one bot may think in one match


class Cell(NamedTuple):
    """A script, or one cell of a notebook."""

    label: str  # what messages call it: "ada.py" or "ada.ipynb, cell 2"
    source: str


class Entrant(NamedTuple):
    """A bot as data, from which a worker makes a fresh player for every match."""

    name: str
    origin: str  # the file's name, or the bot's own if it has no file
    built_in: str = ""
    cells: tuple[Cell, ...] = ()
    folder: str = ""  # where a file's helper modules lie
    pickle_data: bytes = b""  # a function, class or object
    problem: str = ""  # why it cannot even be sent to a worker


class Fixture(NamedTuple):
    """One match that is to be played."""

    first: str
    second: str
    repeat: int

    def involves(self, names: Container[str]) -> bool:
        return self.first in names or self.second in names

    def seed(self, settings: MatchSettings, name: str = "") -> int:
        """Return the seed of the bot called `name`, or of the match itself.

        It comes from names and not from places in a list, so that a match is the same
        whoever else enters and whichever worker plays it.
        """
        parts = (settings.seed, sorted((self.first, self.second)), self.repeat, name)
        return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest())


# A match is kept as a string with a letter for each throw: LETTERS[first's hand][second's hand].
LETTERS = ("abcde", "fghij", "klmno", "pqrst", "uvwxy")


@dataclass(frozen=True)  # not a NamedTuple, which Dask would send back as a plain tuple
class Report:
    """How a fixture went: its throws, or a message for each bot that failed in it."""

    fixture: Fixture
    throws: str
    faults: dict[str, str]
