"""Matches against the 43 RoShamBo competition bots that OpenSpiel ships.

The measures are those of Lanctot et al. (2023), "Population-based Evaluation in Repeated
Rock-Paper-Scissors as a Benchmark for Multiagent Reinforcement Learning".
"""

import ctypes
import time
from functools import partial
from itertools import product

import pyspiel  # type: ignore[import-not-found, import-untyped, unused-ignore]

from rps_widgets import bots
from tests.benchmarks.matches import THROWS, play, seed_for, until_clear

ENTRANTS: list[str] = sorted(pyspiel.roshambo_bot_names())
RANDOM_ENTRANT = "randbot"

_GAME = pyspiel.load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={THROWS})")
_seed_c_library = ctypes.CDLL(None).srandom


class Entrant:
    """One of the 43, for a single match: their own `restart` leaves state behind."""

    def __init__(self, name: str) -> None:
        self._bot = pyspiel.make_roshambo_bot(0, name, THROWS)
        self._state = _GAME.new_initial_state()

    def choose(self) -> int:
        """Call this exactly once a throw, since it also makes the entrant read the history."""
        return int(self._bot.step(self._state))

    def observe(self, own: int, other: int) -> None:
        self._state.apply_actions([own, other])


def contender(name: str, seed: int) -> bots.Bot:
    """Return one of the 43 or one of the project's bots."""
    return Entrant(name) if name in ENTRANTS else bots.create(name, seed=seed)


def match(name: str, entrant: str, seed: int, number: int) -> int:
    # The entrants all draw on the C library's generator, which OpenSpiel never seeds.
    _seed_c_library(ctypes.c_uint(seed_for(seed, entrant, number, "entrant")))
    return play(contender(name, seed_for(seed, entrant, number)), Entrant(entrant))


def margins(name: str, seed: int, matches: int, close: int) -> dict[str, list[int]]:
    return {
        rival: until_clear(partial(match, name, rival, seed), matches, close) for rival in ENTRANTS
    }


def seconds_a_move(names: list[str], seed: int, rounds: int) -> dict[str, float]:
    """Time live matches against all entrants, taking turns so that all meet the same load.

    Each match is then played again with a stand-in that only repeats the recorded hands,
    and that time, which is the opponent's and the loop's, is taken off.
    """
    seconds = dict.fromkeys(names, 0.0)
    for number, entrant, name in product(range(rounds), ENTRANTS, names):
        start = time.process_time()
        bot = Recorder(contender(name, seed_for(seed, entrant, number)))
        play(bot, Entrant(entrant))
        middle = time.process_time()
        play(Recorder(Playback(bot.hands)), Entrant(entrant))
        seconds[name] += (middle - start) - (time.process_time() - middle)
    return {name: total / (rounds * len(ENTRANTS) * THROWS) for name, total in seconds.items()}


class Recorder:
    """Notes the hands that a bot throws."""

    def __init__(self, bot: bots.Bot) -> None:
        self._bot = bot
        self.hands: list[int] = []

    def choose(self) -> int:
        return self._bot.choose()

    def observe(self, own: int, other: int) -> None:
        self.hands.append(own)
        self._bot.observe(own, other)


class Playback:
    """Throws the given hands."""

    def __init__(self, hands: list[int]) -> None:
        self._hands = iter(hands)

    def choose(self) -> int:
        return next(self._hands)

    def observe(self, own: int, other: int) -> None:
        pass
