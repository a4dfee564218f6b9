"""`spar()`: one short match in the caller's own process, for finding a bot's mistakes."""

import linecache
import os
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager, nullcontext
from itertools import starmap
from pathlib import Path, PurePosixPath
from types import ModuleType, TracebackType
from typing import Any, ParamSpec, TypeVar, cast

from rps_widgets import bots
from rps_widgets.arena.api import checked_seed, make_settings
from rps_widgets.arena.entrants import code_fingerprint, one_entrant, tidy
from rps_widgets.arena.faults import diagnose, is_library
from rps_widgets.arena.records import WORKER_FLAG, Entrant, MatchSettings, UnfitError
from rps_widgets.arena.report_html import in_cell, lead_plot, throws_strip
from rps_widgets.arena.seeds import Seeds
from rps_widgets.arena.worker import formats
from rps_widgets.arena.worker.imports import Ignored
from rps_widgets.arena.worker.loading import MODULE, load_cells, load_object
from rps_widgets.hands import LOSS, NAMES, TIE, WIN, outcome
from rps_widgets.markup import join, tag
from rps_widgets.moves import NotAMoveError

THROWS_SHOWN, MOVES_IN_AN_ERROR = 60, 5

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class PracticeMatch:
    """A finished practice match. A notebook shows its throws as pictures, and plots the lead."""

    def __init__(self, throws: list[tuple[int, int]], opponent: str, seed: int) -> None:
        self._throws, self._opponent = throws, opponent
        self.moves = [(NAMES[own], NAMES[other]) for own, other in throws]
        """Your move and the opponent's, in each round."""
        self.margin = sum(starmap(outcome, throws))
        """Wins minus losses."""
        self.seed = seed

    def __repr__(self) -> str:
        won, tied, lost = map(list(starmap(outcome, self._throws)).count, (WIN, TIE, LOSS))
        return f"Won {won}, tied {tied} and lost {lost} against {self._opponent} (seed {self.seed})"

    def _repr_html_(self) -> str:
        shown = "The throws" if len(self._throws) <= THROWS_SHOWN else "The last throws"
        strip = throws_strip(self._throws, THROWS_SHOWN, self._opponent)
        return in_cell(
            join(
                tag("p.report-score", repr(self)),
                tag("figure", tag("figcaption", shown), strip),
                tag("figure", tag("figcaption", "Your lead"), lead_plot(self._throws)),
            )
        )


def skipped_in_a_submission(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Let a try-out that was left in a script do nothing while that script is being played."""
    return cast(Any, Ignored()) if os.environ.get(WORKER_FLAG) else function


def skipped_in_a_helper(
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Let a submission tune its bot with `spar`, and let a try-out in a helper module do nothing.

    A call in the bot's own file is run only if the bot needs what it returns.
    """

    def in_a_submission(*args: Any, **kwargs: Any) -> Any:
        if sys._getframe(1).f_globals.get("__name__") != MODULE:
            return Ignored()
        if kwargs.get("seed") is None:  # a mark must be the same in every run
            kwargs["seed"] = 0
        return function(*args, **kwargs)

    return in_a_submission if os.environ.get(WORKER_FLAG) else function


@skipped_in_a_helper
def spar(
    bot: object, opponent: object, *, throws: int = 30, hands: int = 3, seed: int | None = None
) -> PracticeMatch:
    """Play one match here, with no time limit: prints show, errors raise and `%debug` works.

    Each side is a function, a class, an object, a file or a built-in bot's name.

    >>> spar(lambda mine, theirs: "paper", "constant", throws=5, seed=1)
    Won 5, tied 0 and lost 0 against constant (seed 1)
    """
    __tracebackhide__ = True  # IPython then leaves this frame out
    settings, seed = make_settings(hands, throws, None), checked_seed(seed)
    sides = _described(bot), _described(opponent)
    # These are the seeds of the first match that a rubric with this seed plays.
    seeds = Seeds(seed, is_grading=True).of_match(*sides, repeat=0)
    played: list[tuple[int, int]] = []
    try:
        with _seeded(seeds[0]), _helpers_of(sides):
            one, other = map(_player, (bot, opponent), sides, [settings] * 2, seeds)
            played.append((next(one), next(other)))
            while len(played) < throws:
                played.append((one.send(played[-1][1]), other.send(played[-1][0])))
    except Exception as error:
        failure = _with_story(error, played, sides[1].name)
    else:
        return PracticeMatch(played, sides[1].name, seed)
    raise failure


def _described(bot: object) -> Entrant:
    """Return a side's name and fingerprint. An object is not copied, since it plays here."""
    if isinstance(bot, str | os.PathLike):
        if (entrant := one_entrant(bot)).problem:
            raise ValueError(entrant.problem)
        return entrant
    if not (callable(bot) or hasattr(bot, "choose") or hasattr(bot, "move")):
        raise TypeError(f"{bot!r:.60} is no bot: pass the function itself, without brackets")
    name = tidy(getattr(bot, "__name__", type(bot).__name__))
    return Entrant(name, name, fingerprint=code_fingerprint(bot))


def _player(
    bot: object, side: Entrant, settings: MatchSettings, seed: int
) -> formats.MoveGenerator:
    if side.built_in:
        return formats.chooser(bots.create(side.built_in, settings.hands, seed), settings)
    if not side.cells:
        return load_object(bot, side.name, None, settings, seed).generator
    for cell in side.cells:  # a traceback and the debugger look a file's lines up here
        linecache.cache[cell.label] = 0, None, cell.source.splitlines(keepends=True), cell.label
    module = sys.modules[MODULE] = ModuleType(MODULE)
    vars(module).update(
        __file__=str(Path(side.folder, side.path)), get_ipython=Ignored(), display=Ignored()
    )
    # A pickle that the student made by running the file looks for its classes in `__main__`.
    main, sys.modules["__main__"] = sys.modules["__main__"], module
    try:
        return load_cells(side, vars(module), settings, seed).generator
    finally:
        sys.modules["__main__"] = main


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Seed the generators that a bot may use, and then leave them as they were."""
    with ExitStack() as restore:
        restore.callback(random.setstate, random.getstate())
        random.seed(seed)
        if numpy_random := sys.modules.get("numpy.random"):
            restore.callback(numpy_random.set_state, numpy_random.get_state())
            numpy_random.seed(seed % 2**32)
        yield


@contextmanager
def _helpers_of(sides: tuple[Entrant, Entrant]) -> Iterator[None]:
    """Let a file import and read what lies beside it, afresh in each match."""
    folders = [str(Path(side.folder, side.path).parent) for side in sides if side.cells]
    modules = set(sys.modules)
    helpers = {
        PurePosixPath(file).parts[0].removesuffix(".py") for side in sides for file in side.files
    }
    sys.path += folders
    try:
        with chdir(folders[0]) if folders else nullcontext():
            yield
    finally:
        sys.path[:] = [folder for folder in sys.path if not any(folder is one for one in folders)]
        for name in sys.modules.keys() - modules:
            if name.partition(".")[0] in helpers:
                del sys.modules[name]


def _with_story(error: Exception, played: list[tuple[int, int]], opponent: str) -> BaseException:
    """Return the error without our own frames, and with the round and the moves before it."""
    if isinstance(error, RuntimeError) and isinstance(error.__cause__, StopIteration):
        error = error.__cause__  # our generator wrapped what the bot raised
    hint = "" if isinstance(error, NotAMoveError) else diagnose(error, not played, ("", 0)).hint
    error.__suppress_context__ |= isinstance(error, NotAMoveError)  # ours was a failed look-up
    if isinstance(error, UnfitError):
        error, hint = ValueError(error.args[0]), error.args[1]
    error.add_note(f"That was in round {len(played) + 1} against {opponent}. {hint}".strip())
    for name, side in (("mine", 0), ("theirs", 1)) if played else ():
        moves = ", ".join(repr(NAMES[throw[side]]) for throw in played[-MOVES_IN_AN_ERROR:])
        error.add_note(f"{name} = [{'..., ' * (len(played) > MOVES_IN_AN_ERROR)}{moves}]")
    return error.with_traceback(_from_the_bots_code(error.__traceback__))


def _from_the_bots_code(traceback: TracebackType | None) -> TracebackType | None:
    while traceback and is_library(traceback.tb_frame.f_code.co_filename):
        traceback = traceback.tb_next
    return traceback
