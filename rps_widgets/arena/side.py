"""One entrant's side of the matches that are being played in step: its clock and its faults."""

from contextlib import suppress
from time import perf_counter
from typing import Any

from rps_widgets.arena.faults import Fault, Frame
from rps_widgets.arena.pool import ProcessPool, StoppedError
from rps_widgets.arena.process import GARBLED, OUT_OF_TIME, EntrantProcess, ProcessEndedError
from rps_widgets.arena.records import Printed
from rps_widgets.arena.watchdog import Allowance

# With several matches, a bot has this share of each limit. Beyond that it takes them one at a
# time, where the limits are exact. So a slow bot cannot use up many matches' time before it is out.
SHARE_OF_TIME, SHARE_OF_MEMORY = 0.5, 0.25

MALFORMED = (LookupError, TypeError, ValueError, OverflowError)


class Side:
    def __init__(self, pool: ProcessPool, process: EntrantProcess, seeds: list[int]) -> None:
        self.process, self._pool, self._seeds = process, pool, seeds
        self.count = len(seeds)
        self.allowance = Allowance(process, 1 if self.count == 1 else SHARE_OF_MEMORY)
        self.faults: dict[int, tuple[Fault, int]] = {}
        """For each match that it has lost by a mistake: the fault, and the round, 0 for loading."""
        self.has_ended = False
        self.used_chance: set[int] = set()
        self.remark = ""
        self.prints: dict[int, list[Printed]] = {}
        """Each match's last prints, if the settings keep them."""
        self._round = 0
        self._time_left, self._asked_at = pool.settings.load_limit, 0.0
        self._limit = pool.settings.time_limit
        self._earned_a_round = (self.count - 1) * SHARE_OF_TIME * self._limit / pool.settings.throws

    @property
    def must_play_singly(self) -> bool:
        """Whether it ended with several matches in its process, so that none of them counts."""
        return self.has_ended and self.count > 1

    def ask_to_load(self) -> None:
        self._watch()
        self.process.order("load", self._seeds)

    def ask_to_throw(self, opponents_hands: bytes) -> None:
        """Send what each opponent threw last. The first time, the bytes mean nothing."""
        if not self._round:
            self._time_left = self._limit
            self.allowance.cpu_limit = (
                self._limit + self._earned_a_round * self._pool.settings.throws
            )
        self._round += 1
        self._time_left += self._earned_a_round
        self._watch()
        self.process.send(opponents_hands)

    def ask_to_finish(self) -> None:
        self._time_left = self._pool.settings.load_limit
        self._watch()
        self.process.order("finish")

    def receive(self) -> bytes:
        """Return a hand for each match. In a match that it has lost, the hand means nothing."""
        self._watch()
        try:
            answer = self.process.answer(self.count)
            # The clock runs only while it is the one that is waited for, so others cost it nothing.
            self._time_left -= perf_counter() - self._asked_at
            if self._time_left < -0.2 and not self.process.verdict:  # the watchdog was slow
                raise ProcessEndedError(OUT_OF_TIME)
            return answer if type(answer) is bytes else self._read(answer)
        except ProcessEndedError as ended:
            self.end(ended.fault)
            return bytes(self.count)
        finally:
            self._pool.watchdog.awaited = None

    def end(self, fault: Fault) -> None:
        """Give up its process, whose fault belongs to a match only if there is just one."""
        self._give_up_process()
        if self.count == 1:
            self.faults.setdefault(0, (fault, self._round))
            with suppress(*MALFORMED):
                self._read_prints(self.process.last_prints)

    def _give_up_process(self) -> None:
        self._pool.end([self.process.entrant.name])
        if self._pool.stop.is_set():
            raise StoppedError
        self.has_ended = True

    def _watch(self) -> None:
        self._asked_at = now = perf_counter()
        longest = self._time_left if not self._round else min(self._time_left, self._limit)
        self._pool.watchdog.awaited = self.process, now + longest

    def _read(self, answer: dict[str, Any]) -> bytes:
        """Take in an answer in JSON. It comes from a student's process, and may be anything."""
        try:
            for place, (cause, hint, _file, _line, calls) in answer["faults"]:
                frames = (Frame(str(file), int(line), str(name)) for file, line, name in calls)
                fault = Fault(str(cause)[:300], str(hint)[:300]).at(frames)
                self.faults.setdefault(range(self.count)[place], (fault, self._round))
            self.used_chance.update(answer.get("used_chance", ()))
            self.remark = str(answer.get("remark", ""))[:200]
            self._read_prints(answer.get("prints", ()))
            hands = bytes(list(answer["hands"]))
        except MALFORMED:
            raise ProcessEndedError(GARBLED) from None
        if len(hands) != self.count:
            raise ProcessEndedError(GARBLED)
        if answer.get("shares_state") and self.count > 1:  # its matches could disturb each other
            self._give_up_process()
        elif answer.get("is_spent"):  # it has left files, threads or children behind
            self._pool.end([self.process.entrant.name])
        return hands

    def _read_prints(self, by_match: Any) -> None:
        for place, prints in enumerate(by_match):
            self.prints[place] = [Printed(int(number), str(text)) for number, text in prints]
