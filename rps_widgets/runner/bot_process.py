"""An entrant in a process of its own, behind `choose` and `observe`, for a person to play."""

import random
import threading

from rps_widgets.bots.base import ResettableBot
from rps_widgets.hands import Hands
from rps_widgets.runner.auditions import AUDITION_SEEDS, settled
from rps_widgets.runner.backends import for_others_code, limited_reading, open_runner
from rps_widgets.runner.confined.pool import ProcessPool
from rps_widgets.runner.confined.side import Side
from rps_widgets.runner.entrants import one_entrant
from rps_widgets.runner.fatal_lines import without_fatal_line
from rps_widgets.runner.lacking import lacking_imports, why_not_played
from rps_widgets.runner.records import Entrant, MatchSettings
from rps_widgets.runner.settings import make_settings

THROWS = 1000  # what a bot is told if it asks; a game against a person has no end


class ForfeitError(Exception):
    """The bot has failed. The argument says how."""


class BotProcess(ResettableBot):
    def __init__(self, entrant: Entrant, settings: MatchSettings, seed: int | None = None) -> None:
        self.__name__ = entrant.name
        self._entrant, self._seed = entrant, seed
        self._pool = ProcessPool(settings, threading.Event())
        self.reset()

    def reset(self) -> None:
        self._pool.keep_only(())
        self._side: Side | None = None
        self._own: int | None = None
        self._other = 0

    def choose(self) -> int:
        if self._entrant.problem:
            raise ForfeitError(self._entrant.problem)
        side = self._side = self._side or self._loaded()
        if self._own is None and not side.faults:
            side.ask_to_throw(bytes([self._other]))
            side.allowance.begin(self._pool.settings.time_limit)  # it holds for each throw
            self._own = side.receive()[0]
        if side.faults or self._own is None:
            fault, number = side.faults[0]
            raise ForfeitError(fault.message(self._entrant.origin, number, "you"))
        return self._own

    def observe(self, own: int, other: int) -> None:
        self._own, self._other = None, other

    def close(self) -> None:
        self._pool.close()

    def _loaded(self) -> Side:
        self._entrant = settled(self._entrant, self._pool.settings)
        (process,) = self._pool.processes_for([self._entrant])
        side = Side(self._pool, process, [random.Random(self._seed).getrandbits(64)])
        self._pool.allowances = [side.allowance]
        side.ask_to_load()
        side.receive()
        if side.faults and (mended := without_fatal_line(self._entrant, side.faults[0][0])):
            self._entrant = mended
            return self._loaded()
        return side


def others_bot(entrant: Entrant, settings: MatchSettings) -> BotProcess:
    """Return an entrant that somebody else may have written, confined as in a tournament."""
    settings = for_others_code(settings, has_files=bool(entrant.cells))
    if settings.needs_proof:  # opening a runner proves its sandbox
        open_runner(settings, AUDITION_SEEDS, 1, threading.Event()).close()
    with limited_reading(settings):
        if settings.sandbox == "wasm" and (packages := lacking_imports(entrant).needed):
            entrant = entrant._replace(problem=why_not_played(packages))
    return BotProcess(entrant, settings)


def open_bot(file: object, hands: Hands, seed: int | None) -> BotProcess:
    """Return one's own bot from a file or a folder, confined as in `check`."""
    settings = make_settings(hands, THROWS, None)
    with limited_reading(settings):
        entrant = one_entrant(file)
    if entrant.problem:
        raise ValueError(entrant.problem)
    return BotProcess(entrant, settings, seed)
