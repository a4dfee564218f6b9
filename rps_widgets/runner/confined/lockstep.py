"""Plays many matches in step, so that one message carries a throw of each.

Every entrant has a process of its own. A round trip to it takes far longer than a simple bot's
move, so in each step it gets its opponents' hands from all its matches, and answers them all.
"""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from operator import itemgetter

from rps_widgets.runner.confined.process import GARBLED
from rps_widgets.runner.confined.side import Pool, Side
from rps_widgets.runner.interface import OnProgress, Report, StoppedError
from rps_widgets.runner.records import GIVEN_UP, Entrant, Fixture
from rps_widgets.runner.seeds import Seeds
from rps_widgets.runner.settings import usable_cores


class Lockstep:
    """One group of matches. A step's answers are joined, so each side of a match has a column."""

    def __init__(
        self,
        pool: Pool,
        entrants: Mapping[str, Entrant],
        fixtures: Sequence[Fixture],
        seeds: Seeds,
        workers: int,
    ) -> None:
        self._pool, self._workers = pool, workers
        own_seeds: dict[str, list[int]] = {}
        # Each side of a match has a name, and the match's index among its own matches.
        self._matches: dict[Fixture, list[tuple[str, int]]] = {}
        for fixture in fixtures:
            names = fixture.first, fixture.second
            both = seeds.of_match(entrants[names[0]], entrants[names[1]], fixture.repeat)
            self._matches[fixture] = [(name, len(own_seeds.setdefault(name, []))) for name in names]
            for name, seed in zip(names, both, strict=True):
                own_seeds[name].append(seed)
        processes = pool.processes_for([entrants[name] for name in own_seeds])
        *starts, self._width = accumulate(map(len, own_seeds.values()), initial=0)
        self._sides = {
            name: Side(pool, process, own_seeds[name], start)
            for name, process, start in zip(own_seeds, processes, starts, strict=True)
        }
        self._steps: list[bytes] = []
        # With a worker for each core, all sides are asked at once, which keeps the cores busiest.
        sides = list(self._sides.values())
        size = workers if workers < usable_cores() else len(sides)
        self._batches = [sides[start : start + size] for start in range(0, len(sides), size)]

    @property
    def must_play_singly(self) -> set[str]:
        return {name for name, side in self._sides.items() if side.must_play_singly}

    def play(self, on_progress: OnProgress) -> list[Report]:
        """Report on each match, except those of bots that `must_play_singly`."""
        throws = self._pool.settings.throws
        self._pool.allowances = [side.allowance for side in self._sides.values()]
        self._ask_all(Side.ask_to_load)
        hands, known_faults, opponents = bytes(self._width), -1, None
        for number in range(throws):
            if (faults := self._count_faults()) != known_faults:
                known_faults, opponents = faults, self._opponents_columns()
            if opponents is None:
                break
            hands = self._step(bytes(opponents(hands + bytes([GIVEN_UP]))))
            self._steps.append(hands)
            if number % 64 == 0:
                on_progress(len(self._matches) * number / throws)
        self._ask_all(Side.ask_to_finish)
        self._pool.allowances = []
        table, left_out = b"".join(self._steps), self.must_play_singly
        counted = (fixture for fixture in self._matches if not fixture.involves(left_out))
        return [self._report(fixture, table) for fixture in counted]

    def _step(self, opponents_hands: bytes) -> bytes:
        if self._pool.stop.is_set():
            raise StoppedError
        answers, legal = [], bytes(range(len(self._pool.settings.hands)))
        for batch in self._batches:
            for side in batch:
                side.ask_to_throw(opponents_hands[side.columns])
            answers += _answers_of(batch)
        hands = b"".join(answers)
        if hands.translate(None, legal):
            for side, answer in zip(self._sides.values(), answers, strict=True):
                if answer.translate(None, legal):
                    side.end(GARBLED)
        return hands

    def _ask_all(self, ask: Callable[[Side], None]) -> None:
        """Have the sides load or finish, with no more than one for each worker at a time."""
        waiting: deque[Side] = deque()
        for side in self._sides.values():
            if len(waiting) == self._workers:
                waiting.popleft().receive()
            if not side.has_ended:
                ask(side)
                waiting.append(side)
        _answers_of(waiting)

    def _count_faults(self) -> int:
        return sum(len(side.faults) + side.has_ended for side in self._sides.values())

    def _opponents_columns(self) -> Callable[[bytes], tuple[int, ...]] | None:
        """Return what turns a step's hands into each column's opponent's, or None if all are over.

        A match that is given up reads the column after the last, which holds `GIVEN_UP`.
        """
        columns = [self._width] * self._width
        for match in self._matches.values():
            sides = [(self._sides[name], index) for name, index in match]
            if not any(side.has_ended or index in side.faults for side, index in sides):
                first, second = (side.columns.start + index for side, index in sides)
                columns[first], columns[second] = second, first
        return itemgetter(*columns) if min(columns) < self._width else None

    def _report(self, fixture: Fixture, table: bytes) -> Report:
        sides = [(name, self._sides[name], index) for name, index in self._matches[fixture]]
        opponents = {fixture.first: fixture.second, fixture.second: fixture.first}
        messages, causes, finished = {}, {}, len(self._steps)
        for name, side, index in sides:
            if index in side.faults:
                fault, number = side.faults[index]
                messages[name] = fault.message(side.process.entrant.origin, number, opponents[name])
                causes[name], finished = fault, min(finished, max(number - 1, 0))
        first, second = (
            table[side.columns.start + index :: self._width][:finished] for _, side, index in sides
        )
        # As one large number each, all throws are combined at once: 16 * first + second.
        codes = (16 * int.from_bytes(first) + int.from_bytes(second)).to_bytes(finished)
        return Report(
            fixture,
            codes,
            messages,
            used_chance=any(index in side.used_chance for _, side, index in sides),
            remarks={name: side.remark for name, side, _ in sides},
            causes=causes,
            prints={
                name: side.prints[index] for name, side, index in sides if index in side.prints
            },
        )


def _answers_of(sides: Sequence[Side]) -> list[bytes]:
    # The last to be asked is likely to answer last, so waiting for it first saves many wake-ups.
    return [side.receive() for side in reversed(sides)][::-1]
