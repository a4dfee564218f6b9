"""One entrant's side of the matches that are being played in step: its answers and its faults."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from threading import Event
from typing import Any

from rps_widgets.runner.confined.allowance import Allowance
from rps_widgets.runner.confined.process import GARBLED, EntrantProcess, ProcessEndedError
from rps_widgets.runner.faults import Fault, Frame
from rps_widgets.runner.interface import StoppedError
from rps_widgets.runner.records import Entrant, MatchSettings, Printed

MALFORMED = (LookupError, TypeError, ValueError, OverflowError)
MAX_REMARK_LENGTH = 2000


class Pool(ABC):
    """The workers that are alive. It ends one that exceeds its allowance, with a `verdict`."""

    def __init__(self, settings: MatchSettings, stop: Event) -> None:
        self.settings, self.stop = settings, stop
        self.allowances: list[Allowance[Any]] = []
        self.awaited: Allowance[Any] | None = None
        """The allowance of the worker whose answer is being waited for."""
        self._processes: dict[str, Any] = {}  # by the entrant's name

    @abstractmethod
    def processes_for(self, entrants: Collection[Entrant]) -> Sequence[EntrantProcess]:
        """Return each entrant's process, and start those that are missing."""

    @abstractmethod
    def end(self, names: Iterable[str]) -> None: ...

    def keep_only(self, names: Collection[str]) -> None:
        self.end([name for name in self._processes if name not in names])

    def close(self) -> None:
        self.keep_only(())


class Side:
    def __init__(
        self, pool: Pool, process: EntrantProcess, seeds: list[int], column: int = 0
    ) -> None:
        self.process, self._pool, self._seeds = process, pool, seeds
        self.count = len(seeds)
        self.columns = slice(column, column + self.count)
        """Where its matches stand among the hands of a step."""
        self.allowance = Allowance(process, self.count)
        self.faults: dict[int, tuple[Fault, int]] = {}
        """For each match that it has lost by a mistake: the fault, and the round, 0 for loading."""
        self.has_ended = False
        self.used_chance: set[int] = set()
        self.remark = ""
        self.prints: dict[int, list[Printed]] = {}
        """Each match's last prints, if the settings keep them."""
        self._round = 0

    @property
    def must_play_singly(self) -> bool:
        """Whether it ended with several matches in its process, so that none of them counts."""
        return self.has_ended and self.count > 1

    def ask_to_load(self) -> None:
        self.process.order("load", self._seeds)

    def ask_to_throw(self, opponents_hands: bytes) -> None:
        """Send what each opponent threw last. The first time, the bytes mean nothing."""
        if self.has_ended:
            return
        if not self._round:
            self.allowance.begin(self._pool.settings.time_limit, self._pool.settings.throws)
        self.allowance.requests = self._round = self._round + 1
        self.process.send(opponents_hands)

    def ask_to_finish(self) -> None:
        # The watchdog looks only now and then, and a result must not depend on when it did.
        if fault := self.process.verdict or self.allowance.exceeded():
            self.end(fault)
        else:
            self.allowance.begin(self._pool.settings.load_limit)
            self.process.order("finish")

    def receive(self) -> bytes:
        """Return a hand for each match. In a match that it has lost, the hand means nothing."""
        if self.has_ended:
            return bytes(self.count)
        self._pool.awaited = self.allowance
        try:
            answer = self.process.answer(self.count)
            return answer if type(answer) is bytes else self._read(answer)
        except ProcessEndedError as ended:
            self.end(ended.fault)
            return bytes(self.count)
        finally:
            self._pool.awaited = None

    def end(self, fault: Fault) -> None:
        """Give up its process, whose fault belongs to a match only if there is just one."""
        self._give_up_process()
        if self.count == 1:
            self._record(0, fault._replace(is_fatal=True))
            with suppress(*MALFORMED):
                self._read_prints(self.process.last_prints)

    def _record(self, index: int, fault: Fault) -> None:
        if name := self.process.entrant.built_in:
            raise OSError(f"the built-in bot {name} was stopped ({fault.cause}): run it again")
        self.faults.setdefault(index, (fault, self._round))

    def _give_up_process(self) -> None:
        self._pool.end([self.process.entrant.name])
        if self._pool.stop.is_set():
            raise StoppedError
        self.has_ended = True

    def _read(self, answer: dict[str, Any]) -> bytes:
        """Take in an answer in JSON. It comes from a student's process, and may be anything."""
        # A bot that has filled its disk may fail with any error, or with none.
        disk_fault = self.allowance.disk_fault()
        try:
            for index, (cause, hint, file, line, calls, _, is_from_loading) in answer["faults"]:
                steps = calls or [(file, line, "")]
                frames = (Frame(str(file), int(line), str(name)) for file, line, name in steps)
                fault = disk_fault or Fault(str(cause)[:300], str(hint)[:300])
                fault = fault._replace(is_from_loading=bool(is_from_loading))
                self._record(range(self.count)[index], fault.at(frames))
            self.used_chance.update(answer.get("used_chance", ()))
            self.remark = str(answer["remark"])[:MAX_REMARK_LENGTH]
            self._read_prints(answer.get("prints", ()))
            hands = bytes(list(answer["hands"]))
        except MALFORMED:
            raise ProcessEndedError(GARBLED) from None
        if disk_fault or len(hands) != self.count:
            raise ProcessEndedError(disk_fault or GARBLED)
        if answer.get("shares_state") and self.count > 1:  # its matches could disturb each other
            self._give_up_process()
        elif answer.get("has_side_effects"):  # the bot has left files, threads or children behind
            self._pool.end([self.process.entrant.name])
        return hands

    def _read_prints(self, by_match: Any) -> None:
        for index, prints in enumerate(by_match):
            self.prints[index] = [Printed(int(number), str(text)) for number, text in prints]
