"""Makes a fresh player of an entrant, so that nothing is remembered from match to match."""

import os
import sys
from collections.abc import Callable, Sequence
from functools import cache
from types import CodeType
from typing import Any, Literal, NamedTuple

from rps_widgets import bots
from rps_widgets.bots.base import BuiltInBot
from rps_widgets.bots.moves import NotAMoveError
from rps_widgets.hands import FIVE
from rps_widgets.runner.faults import Fault, diagnose
from rps_widgets.runner.loading import formats, kaggle
from rps_widgets.runner.loading.imports import OwnImports
from rps_widgets.runner.loading.remarks import Remarks
from rps_widgets.runner.loading.script import TopLevel, compile_whole
from rps_widgets.runner.loading.seeding import seed_modules, shared_chance
from rps_widgets.runner.loading.signatures import format_of, parameter_names
from rps_widgets.runner.loading.spelling import tells_watched_from_plain
from rps_widgets.runner.records import Entrant, Format, MatchSettings, UnplayableError

MODULE = "rps_submission"  # it is not "__main__", so `if __name__ == "__main__":` is left out

_contest_code = cache(compile_whole)


class Loaded(NamedTuple):
    generator: formats.MoveGenerator
    used_chance: Callable[[], bool]
    remarks: Remarks | Literal[""] = ""
    code: CodeType | None = None  # of the function that a bad answer is blamed on
    top_level: TopLevel | None = None

    def cause_of(self, error: BaseException) -> BaseException:
        return self.top_level.cause_of(error) if self.top_level else error

    def fault(self, error: BaseException, hands: Sequence[str]) -> Fault:
        if (cause := self.cause_of(error)) is not error:
            return diagnose(cause, hands)._replace(is_from_loading=True)
        fault = diagnose(error, hands, self.code)
        has_no_answer = isinstance(error, NotAMoveError) and error.answer == "None"
        return self.remarks.blame_spelling(fault) if has_no_answer and self.remarks else fault


def load(entrant: Entrant, settings: MatchSettings, seed: int, folder: str) -> Loaded:
    """Load an entrant for one match. `folder` is its private copy, if it came as files."""
    if entrant.built_in:
        return _load_built_in(entrant.built_in, settings, seed)
    if entrant.original is not None:
        seed_modules(seed)  # it has already imported them, so it gets no generators of its own
        return load_object(entrant.original, entrant.name, None, settings, seed, Remarks())
    kaggle.hands = FIVE if settings.hands.is_built_in else settings.hands
    file = os.path.join(folder, entrant.path)
    folders = (os.path.dirname(file), folder) if folder else ()
    helpers_first = entrant.owns_folder or bool(entrant.written)
    imports = OwnImports(seed, folders, helpers_first)
    if entrant.pickle_data:
        with shared_chance.importing():
            from rps_widgets.runner.loading.pickling import unpickled  # files need no cloudpickle

            bot = unpickled(entrant.pickle_data, imports)
        loaded = load_object(bot, getattr(bot, "__name__", ""), None, settings, seed, Remarks())
    else:
        # A pickle that the student made by running the file looks for its classes in `__main__`.
        module = sys.modules["__main__"] = imports.new_module(MODULE, file)
        loaded = load_cells(entrant, vars(module), settings, seed)
    return loaded._replace(used_chance=lambda: loaded.used_chance() or imports.used_chance())


def load_cells(
    entrant: Entrant, names: dict[str, Any], settings: MatchSettings, seed: int
) -> Loaded:
    """Run a submission with `names` as its globals."""
    remarks = Remarks(not any(tells_watched_from_plain(cell.source) for cell in entrant.cells))
    if entrant.format == "contest":
        code = [_contest_code(cell) for cell in entrant.cells if cell.statements != ()]
        return Loaded(formats.contest(code, names, settings, remarks), lambda: False, remarks)
    top_level = TopLevel(entrant, names, remarks)
    bot = top_level.run()
    try:
        loaded = load_object(bot, entrant.bot, entrant.format, settings, seed, remarks)
    except NameError as error:
        raise top_level.cause_of(error) from None
    return loaded._replace(top_level=top_level)


def load_object(
    bot: Any, name: str, format: Format | None, settings: MatchSettings, seed: int, remarks: Remarks
) -> Loaded:
    """Make a player of a function, a class or an object."""
    wanted = {}
    if isinstance(bot, type):
        offered = {"hands": len(settings.hands), "seed": seed}
        wanted = {key: offered[key] for key in parameter_names(bot) if key in offered}
        bot = bot(**wanted)
    if isinstance(bot, BuiltInBot) and bot.game.gains != settings.hands.gains:
        raise UnplayableError(
            f"{name or 'it'} was made for other hands", "Pass it the same `hands`."
        )
    if _has_methods(bot, "choose", "observe"):
        generator, mover = formats.chooser(bot, settings), bot.choose
    elif _has_methods(bot, "move", "learn"):
        generator, mover = formats.udacity(bot, settings, remarks), bot.move
    elif callable(bot):
        format = format or format_of(bot, name, settings.hands)
        generator, mover = formats.BY_FORMAT[format](bot, settings, remarks), bot
    else:
        raise UnplayableError(f"{name} is not a function", "Write `def play(mine, theirs):`.")
    return Loaded(generator, lambda: "seed" in wanted, remarks, getattr(mover, "__code__", None))


def _load_built_in(name: str, settings: MatchSettings, seed: int) -> Loaded:
    with shared_chance.importing():
        bot = bots.create(name, settings.hands, seed)
    return Loaded(formats.chooser(bot, settings), lambda: bot.has_used_chance)


def _has_methods(bot: object, *names: str) -> bool:
    return all(callable(getattr(bot, name, None)) for name in names)
