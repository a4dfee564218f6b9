"""Seeds the sources of chance that a whole process shares, and notices when they are used.

A bot's own `random` and `numpy.random` are in `imports.py`. These are the ones that it reaches
through a library such as SciPy, or by making a generator without a seed.
"""

import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from rps_widgets.runner.loading.adapters import set_numpy_entropy


class SharedChance:
    def __init__(self) -> None:
        self._entropy = random.Random(0)  # it stands in for the system's
        self._seed, self.is_importing, self._has_numpy = 0, False, False
        self._draws, self._has_taken_over = 0, False
        self._untouched: object = None

    def take_over_entropy(self) -> None:
        """Make `random.Random()` and `random.seed()` draw on the match's seed, not the system."""
        system_seed, self._has_taken_over = random.Random.seed, True

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            system_seed(generator, self._random_bits(64) if a is None else a, version)

        random.Random.seed = seed  # type: ignore[method-assign, assignment]

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """Take over the caller's own generators for a block, and then leave them as they were."""
        with ExitStack() as restore:
            restore.callback(vars(self).update, vars(self).copy())
            restore.callback(random.setstate, random.getstate())
            restore.callback(setattr, random.Random, "seed", random.Random.seed)
            numpy_random = sys.modules.get("numpy.random")
            restore.callback(_restore_numpy, numpy_random and numpy_random.get_state())
            self.take_over_entropy()
            yield

    def seed(self, seed: int) -> None:
        self.seed_entropy(seed)
        random.seed(seed + 1)
        self._has_numpy = False
        self._seed_numpy()
        self._untouched = self._state()

    def seed_entropy(self, seed: int) -> bool:
        """Seed only what new generators draw on. Return whether any has drawn since last time."""
        had_draws, self._seed, self._draws = self._draws > 0, seed, 0
        return had_draws

    @property
    def was_used(self) -> bool:
        """Whether anything has drawn on it since it was seeded."""
        return self._draws > 0 or self._state() != self._untouched

    @contextmanager
    def importing(self) -> Iterator[None]:
        """Count no draw of a library's first import, which happens in only one of the matches."""
        was_importing, self.is_importing = self.is_importing, True
        try:
            yield
        finally:
            self.is_importing = was_importing
            if not self._has_numpy and "numpy.random" in sys.modules:
                was_used = self._state() != self._untouched
                self._seed_numpy()
                self._untouched = None if was_used else self._state()

    def _random_bits(self, count: int) -> int:
        if not self._has_taken_over:  # NumPy still calls this after `borrowed`
            return random.SystemRandom().getrandbits(count)
        if self.is_importing:
            return 0
        self._draws += 1
        self._entropy.seed(f"{self._seed} {self._draws}")
        return self._entropy.getrandbits(count)

    def _seed_numpy(self) -> None:
        if numpy_random := sys.modules.get("numpy.random"):
            set_numpy_entropy(numpy_random, self._random_bits)
            numpy_random.seed(numpy_seed(self._seed + 1))
            self._has_numpy = True

    def _state(self) -> object:
        numpy = sys.modules["numpy.random"].get_state() if self._has_numpy else None
        return random.getstate(), numpy and (numpy[1].tobytes(), *numpy[2:])


def numpy_seed(seed: int) -> list[int]:
    """Split a seed, since NumPy takes only 32 bits in one number, and so few can be searched."""
    return [seed % 2**32, (seed >> 32) % 2**32]


def seed_modules(seed: int) -> None:
    """Seed `random` and `numpy.random` as `imports.py` seeds a bot's own views of them."""
    random.seed(seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(numpy_seed(seed))


def _restore_numpy(state: object) -> None:
    if state:
        sys.modules["numpy.random"].set_state(state)
    elif numpy_random := sys.modules.get("numpy.random"):  # a bot has imported it
        numpy_random.seed(random.SystemRandom().getrandbits(32))


shared_chance = SharedChance()
