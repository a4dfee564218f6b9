"""An entrant in a process of its own, behind `choose` and `observe`, for a person to play."""

import secrets
import threading

from rps_widgets.runner.confined.pool import ProcessPool
from rps_widgets.runner.confined.side import Side
from rps_widgets.runner.records import Entrant, MatchSettings


class ForfeitError(Exception):
    """The bot has failed. The argument says how."""


class BotProcess:
    def __init__(self, entrant: Entrant, opponent: str, settings: MatchSettings) -> None:
        self.__name__ = entrant.name
        self._entrant, self._opponent = entrant, opponent
        self._pool = ProcessPool(settings, threading.Event())
        self._side: Side | None = None
        self._own: int | None = None
        self._other = 0

    def choose(self) -> int:
        if self._entrant.problem:
            raise ForfeitError(self._entrant.problem)
        side = self._side = self._side or self._loaded()
        if self._own is None and not side.faults:
            side.ask_to_throw(bytes([self._other]))
            self._own = side.receive()[0]
        if side.faults or self._own is None:
            fault, number = side.faults[0]
            raise ForfeitError(fault.message(self._entrant.origin, number, self._opponent))
        return self._own

    def observe(self, own: int, other: int) -> None:
        self._own, self._other = None, other

    def close(self) -> None:
        self._pool.close()

    def _loaded(self) -> Side:
        (process,) = self._pool.processes_for([self._entrant])
        side = Side(self._pool, process, [secrets.randbits(64)])
        self._pool.watchdog.allowances = [side.allowance]
        side.ask_to_load()
        side.receive()
        return side
