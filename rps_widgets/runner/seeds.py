"""Gives each side of each match its seed.

Seeds come from code, and not from names or places in a list. So a bot gets the same score under
any name, whoever else enters and whichever worker plays it. A worker is given only its own seeds.
They are hashes, so they tell nothing of the opponent's unless the run's seed can be guessed.
"""

import hashlib
from typing import NamedTuple

from rps_widgets.runner.records import Entrant


class Seeds(NamedTuple):
    seed: int
    is_grading: bool  # every entrant is then to meet the very same opponents

    def of_match(self, first: Entrant, second: Entrant, repeat: int) -> tuple[int, int]:
        one, other = first.fingerprint, second.fingerprint
        if self.is_grading:
            sides = ("entrant", other), ("opponent", other)
        elif one == other:  # with one seed, twins would mirror each other's every throw
            sides = (str(first.name < second.name), one), (str(second.name < first.name), one)
        else:
            sides = (one, other), (other, one)
        return _number(self.seed, repeat, sides[0]), _number(self.seed, repeat, sides[1])


def fingerprint(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=8).hexdigest()


def _number(*parts: object) -> int:
    return int(fingerprint(*parts), 16)
