"""The regatta's balance, by simulation: python -m tests.benchmarks.regatta [RACES]"""

import random
import sys

from rps_widgets import Match
from rps_widgets.games.regatta import ai
from rps_widgets.games.regatta.difficulty import LEVELS
from rps_widgets.games.regatta.state import BUILDS

PLAYERS = [*((boat, 0.15) for boat in BUILDS), ("koi", 0), ("koi", 1)]


def wins(races, slips, first_seed=0, **options):
    """Return the share of races won by following the hint, and acting at random on `slips`."""
    rng, won = random.Random(0), 0
    for seed in range(first_seed, first_seed + races):
        match = Match.start("regatta", seed, **options)
        while not match.over:
            match.submit(0, ai.rash(match.view(0), rng) if rng.random() < slips else match.hint(0))
        won += 0 in match.winners
    return won / races


if __name__ == "__main__":
    races = int(sys.argv[1]) if sys.argv[1:] else 500
    for boat, slips in PLAYERS:
        shares = (wins(races, slips, difficulty=level, boat=boat) for level in LEVELS)
        print(f"{boat:8} slips {slips:4.0%}:", *(f"{share:6.1%}" for share in shares), flush=True)
