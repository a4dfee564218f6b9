"""The back end that plays in the caller's own process, with no sandbox and no limits.

It imports nothing that Pyodide lacks. Two bots that both draw on a library's generator, as SciPy's
functions do, share that generator here, so only their throws can differ from a confined runner's.
"""

import linecache
import os
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager, nullcontext
from pathlib import Path, PurePosixPath
from threading import Event

from rps_widgets.runner.faults import Fault
from rps_widgets.runner.interface import OnProgress, Report, StoppedError
from rps_widgets.runner.loading import formats
from rps_widgets.runner.loading.imports import is_helper
from rps_widgets.runner.loading.loader import MODULE, Loaded, load
from rps_widgets.runner.loading.prints import Prints, output
from rps_widgets.runner.loading.seeding import shared_chance
from rps_widgets.runner.records import Entrant, Fixture, MatchSettings
from rps_widgets.runner.seeds import Seeds


class InProcessRunner:
    def __init__(self, settings: MatchSettings, seeds: Seeds, stop: Event) -> None:
        self._settings, self._seeds, self._stop = settings, seeds, stop
        self.last_error: BaseException | None = None
        """What a bot raised in the last match, with the traceback that a debugger needs."""

    def play(
        self, entrants: Mapping[str, Entrant], fixtures: Sequence[Fixture], on_progress: OnProgress
    ) -> list[Report]:
        reports = []
        for fixture in fixtures:
            if self._stop.is_set():
                raise StoppedError
            pair = entrants[fixture.first], entrants[fixture.second]
            with self.sides(pair) as sides:
                reports.append(self._play_match(fixture, sides))
            on_progress(len(reports))
        return reports

    def close(self) -> None:
        """It holds nothing between matches."""

    @contextmanager
    def sides(self, entrants: Sequence[Entrant]) -> Iterator[list["Side"]]:
        """Yield a side for each entrant of one match, and then undo what they did to Python."""
        capture = output.captured() if self._settings.max_prints else nullcontext()
        with shared_chance.borrowed(), _own_modules(entrants), chdir("."), capture:
            yield [self._new_side(entrant) for entrant in entrants]

    def _new_side(self, entrant: Entrant) -> "Side":
        return Side(entrant, self._settings)

    def _play_match(self, fixture: Fixture, sides: list["Side"]) -> Report:
        first, second = sides
        both = self._seeds.of_match(first.entrant, second.entrant, fixture.repeat)
        seeds = dict(zip(sides, both, strict=True))
        # The shared generators keep the seed of the last to load, which a built-in bot never uses.
        for side in sides if first.entrant.built_in else reversed(sides):
            side.load(seeds[side])
        throws = bytearray()
        first_hand = second_hand = None
        while len(throws) < self._settings.throws and not (first.error or second.error):
            first_hand, second_hand = first.throw(second_hand), second.throw(first_hand)
            if first_hand is not None and second_hand is not None:
                throws.append(16 * first_hand + second_hand)
        errors = (side.loaded.cause_of(side.error) for side in sides if side.error)
        self.last_error = next(errors, None)
        return _report(fixture, bytes(throws), dict(zip(fixture[:2], sides, strict=True)))


class Side:
    """One entrant's player in one match. It keeps the error that ends it."""

    caught: tuple[type[BaseException], ...] = (Exception, SystemExit)  # Ctrl-C is the caller's

    def __init__(self, entrant: Entrant, settings: MatchSettings) -> None:
        self.entrant, self._settings, self.round = entrant, settings, 0
        self._home = str(Path(entrant.folder, entrant.path).parent) if entrant.cells else ""
        self.loaded = Loaded(formats.idle(), lambda: False)
        self.prints = Prints(lambda: self.round, settings.max_prints)
        self._listener = self.prints.write if settings.max_prints else None
        self.error: BaseException | None = None
        self._drew_while_loading = False

    def used_chance(self) -> bool:
        return self._drew_while_loading or shared_chance.was_used or self.loaded.used_chance()

    def fault(self, error: BaseException) -> Fault:
        return self.loaded.fault(error, self._settings.hands.names)

    def load(self, seed: int) -> None:
        shared_chance.seed(seed)
        output.listener = self._listener
        if self._home:
            os.chdir(self._home)
        try:
            self.loaded = load(self.entrant, self._settings, seed, self.entrant.folder)
        except self.caught as error:
            self.error = error
        self._drew_while_loading = shared_chance.was_used

    def throw(self, opponents_hand: int | None) -> int | None:
        self.round += 1
        output.listener = self._listener
        if self._home:
            os.chdir(self._home)
        try:
            moves = self.loaded.generator
            return next(moves) if opponents_hand is None else moves.send(opponents_hand)
        except self.caught as error:
            self.error = error
            return None


def _report(fixture: Fixture, throws: bytes, sides: dict[str, Side]) -> Report:
    causes: dict[str, Fault] = {}
    messages = {}
    for (name, side), opponent in zip(sides.items(), reversed(sides), strict=True):
        if side.error:
            causes[name] = side.fault(side.error)
            messages[name] = causes[name].message(side.entrant.origin, side.round, opponent)
    used_chance = any(side.used_chance() for side in sides.values())
    remarks = {name: str(side.loaded.remarks) for name, side in sides.items()}
    prints = {name: side.prints.kept for name, side in sides.items()}
    return Report(fixture, throws, messages, used_chance, remarks, causes, prints)


@contextmanager
def _own_modules(entrants: Collection[Entrant]) -> Iterator[None]:
    """Show the entrants' lines in tracebacks, and forget their modules after the match."""
    files = [(bot.folder, PurePosixPath(file)) for bot in entrants for file in bot.files]
    for folder, file in files:
        if file.suffix == ".py":
            _cache_lines(file.name, linecache.updatecache(str(Path(folder, file))))
    for cell in (cell for entrant in entrants for cell in entrant.cells):
        _cache_lines(cell.label, cell.source.splitlines(keepends=True))
    helpers = {MODULE, *(file.parts[0].removesuffix(".py") for _, file in files)}
    before = sys.modules.copy()
    is_helper.cache_clear()
    try:
        yield
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] in helpers]:
            del sys.modules[name]
        sys.modules.update(before)


def _cache_lines(name: str, lines: list[str]) -> None:
    linecache.cache[name] = 0, None, lines, name
