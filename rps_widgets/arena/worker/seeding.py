"""Seeds the sources of chance that a bot reaches without asking us."""

import random
import sys
from typing import Any

from rps_widgets.arena.worker.adapters import set_numpy_entropy

_entropy = random.Random(0)
_numpy_seed: int | None = None  # kept here until something imports numpy.random


def take_over_entropy() -> None:
    """Make `random.Random()` and `random.seed()` draw on the match's seed, not on the system."""
    system_seed = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        system_seed(self, _entropy.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign]


def begin_match(seed: int) -> None:
    """Seed the global generators, which libraries such as SciPy use on a bot's behalf."""
    global _numpy_seed
    _entropy.seed(seed)
    random.seed(_entropy.getrandbits(64))
    _numpy_seed = _entropy.getrandbits(32)
    seed_numpy()


def seed_numpy() -> None:
    """Seed NumPy once in a match, as soon as it is there."""
    global _numpy_seed
    if _numpy_seed is not None and (numpy_random := sys.modules.get("numpy.random")):
        set_numpy_entropy(numpy_random, _entropy.getrandbits)
        numpy_random.seed(_numpy_seed)
        _numpy_seed = None
