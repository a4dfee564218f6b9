"""The regatta's balance, by simulation: python -m tests.benchmarks.regatta [RACES]"""

import random
import sys

from msgspec.structs import replace

from rps_widgets import Match
from rps_widgets.games.regatta import ai
from rps_widgets.games.regatta.difficulty import LEVELS
from rps_widgets.games.regatta.state import BUILDS

# Each has a boat, a share of slips, and Sprint always on, always off or as the hint says.
PLAYERS = [
    *((boat, 0.15, None) for boat in BUILDS),
    *(("koi", slips, None) for slips in (0, 1)),
    *(("koi", 0.15, sprint) for sprint in (True, False)),
]


def wins(races, slips, sprint=None, first_seed=0, **options):
    """Return the share of races won by following the hint, and acting at random on `slips`."""
    rng, won = random.Random(0), 0
    for seed in range(first_seed, first_seed + races):
        match = Match.start("regatta", seed, **options)
        while not match.over:
            order = ai.rash(match.view(0), rng) if rng.random() < slips else match.hint(0)
            match.submit(0, order if sprint is None else replace(order, sprint=sprint))
        won += 0 in match.winners
    return won / races


if __name__ == "__main__":
    races = int(sys.argv[1]) if sys.argv[1:] else 200
    for boat, slips, sprint in PLAYERS:
        shares = (wins(races, slips, sprint, difficulty=level, boat=boat) for level in LEVELS)
        print(
            f"{boat:8} slips {slips:4.0%} sprint {sprint}:",
            *(f"{s:6.1%}" for s in shares),
            flush=True,
        )
