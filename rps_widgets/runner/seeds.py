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
        own, other = first.fingerprint, second.fingerprint
        if self.is_grading:
            sides = ("entrant", other), ("opponent", other)
        elif own == other:  # with one seed, twins would mirror each other's every throw
            sides = (str(first.name < second.name), own), (str(second.name < first.name), own)
        else:
            sides = (own, other), (other, own)
        first_seed, second_seed = (int(fingerprint(self.seed, repeat, side), 16) for side in sides)
        return first_seed, second_seed


def fingerprint(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=8).hexdigest()
