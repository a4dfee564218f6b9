"""The campaign's balance, by simulation: python -m tests.benchmarks.campaign [RUNS]"""

import random
import sys
from statistics import fmean

from rps_widgets import Match
from rps_widgets.hands import NAMES

THROWS_TO_SPOT = 10
SETTINGS = [
    {"rules": "original"},
    *({"difficulty": difficulty} for difficulty in ("easy", "normal", "hard")),
]


def at_random(match, rng):
    return rng.choice(NAMES)


def watchful(match, rng):
    return match.hint(0)


def learning(match, rng):
    """Throw at random for ten throws against each opponent, and then know the habit."""
    hint, run = match.hint(0), match.view(0).run
    return rng.choice(NAMES) if hint in NAMES and run.bout_length < THROWS_TO_SPOT else hint


def runs(player, count, **options):
    """Return the share of runs that were finished, and the mean throws of those."""
    rng, lengths = random.Random(0), []
    for seed in range(count):
        match = Match.start("campaign", seed=seed, **options)
        while not match.over:
            match.submit(0, player(match, rng))
        if match.winners == (0,):
            lengths.append(len(match.view(0).run.throws))
    return len(lengths) / count, fmean(lengths or [0])


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 4000
    for options in SETTINGS:
        for player in (at_random, learning, watchful):
            share, throws = runs(player, count, **options)
            print(f"{options!s:26} {player.__name__:10} {share:6.1%} {throws:4.0f} throws")
