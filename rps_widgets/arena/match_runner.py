"""Plays fixtures in worker processes, and finds out who is to blame when one goes wrong.

A match is first played with both bots in one process, which is fast. If anything at all goes
wrong there, nobody is blamed: the match is played again with a new process for each bot, where
whatever happens can only be that bot's own doing.
"""

import threading
from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from typing import Any

from rps_widgets.arena.faults import Fault
from rps_widgets.arena.process import Worker, WorkerDiedError
from rps_widgets.arena.records import LETTERS, Entrant, Fixture, MatchSettings, Report


class ForfeitError(Exception):
    """A bot failed while it had a process to itself. The argument says how."""


class BotProcess:
    """An entrant in a process of its own, behind `choose` and `observe`."""

    def __init__(
        self,
        entrant: Entrant,
        opponent: str,
        settings: MatchSettings,
        stop: threading.Event,
        repeat: int = 0,
    ) -> None:
        self.name = self.__name__ = entrant.name
        self._origin, self._opponent = entrant.origin, opponent
        self._round = 0
        self._own: int | None = None
        self._other: int | None = None
        self._forfeit = entrant.problem
        self._worker = Worker(stop)
        self._worker.send(("alone", settings, entrant, Fixture(entrant.name, opponent, repeat)))

    def choose(self) -> int:
        if self._own is None:
            if self._round == 0:
                self._answer("while loading")
            self._round += 1
            self._worker.send(self._other)
            self._own = int(self._answer(f"in round {self._round} against {self._opponent}"))
        return self._own

    def observe(self, own: int, other: int) -> None:
        self._own, self._other = None, other

    def close(self) -> None:
        self._worker.close()

    def _answer(self, when: str) -> Any:
        if not self._forfeit:
            try:
                answer = self._worker.receive()
                if not isinstance(answer, list):
                    return answer
                fault = Fault(*answer)
            except WorkerDiedError as death:
                fault = death.fault
            self._forfeit = fault.message(self._origin, when)
        raise ForfeitError(self._forfeit)


class MatchRunner:
    """Plays one batch at a time. It keeps its worker for as long as all goes well."""

    def __init__(self, stop: threading.Event) -> None:
        self._stop = stop
        self._worker: Worker | None = None

    def play(
        self, settings: MatchSettings, entrants: dict[str, Entrant], fixtures: Sequence[Fixture]
    ) -> list[Report]:
        """Report on the fixtures, leaving out those of a bot that has failed in an earlier one."""
        reports: list[Report] = []
        waiting = deque(fixtures)
        while waiting:
            self._worker = worker = self._worker or Worker(self._stop)
            worker.send(("together", settings, entrants, list(waiting)))
            with suppress(WorkerDiedError):
                while waiting:
                    reports.append(Report(waiting[0], worker.receive(), {}))
                    waiting.popleft()
            if waiting:
                self.close()
                report = self._play_apart(settings, entrants, waiting.popleft())
                reports.append(report)
                waiting = deque(f for f in waiting if not f.involves(report.faults))
        return reports

    def close(self) -> None:
        if self._worker:
            self._worker.close()
            self._worker = None

    def _play_apart(
        self, settings: MatchSettings, entrants: dict[str, Entrant], fixture: Fixture
    ) -> Report:
        first, second, repeat = fixture
        with ExitStack() as stack:
            sides = [
                stack.enter_context(
                    closing(BotProcess(entrants[a], b, settings, self._stop, repeat))
                )
                for a, b in ((first, second), (second, first))
            ]
            letters = []
            for _ in range(settings.throws):
                hands, faults = choices(sides)
                if faults:
                    return Report(fixture, "", faults)
                one, other = hands
                sides[0].observe(one, other)
                sides[1].observe(other, one)
                letters.append(LETTERS[one][other])
        return Report(fixture, "".join(letters), {})


def choices(sides: list[BotProcess]) -> tuple[list[int], dict[str, str]]:
    """Ask both bots, since both may fail in the same round."""
    hands, faults = [], {}
    for bot in sides:
        try:
            hands.append(bot.choose())
        except ForfeitError as forfeit:
            faults[bot.name] = str(forfeit)
    return hands, faults


def play_elsewhere(
    settings: MatchSettings, entrants: dict[str, Entrant], fixtures: Sequence[Fixture]
) -> list[Report]:
    """Play a batch as a task of the user's executor, perhaps on another machine."""
    with closing(MatchRunner(threading.Event())) as runner:
        return runner.play(settings, entrants, fixtures)
