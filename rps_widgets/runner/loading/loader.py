"""Makes a fresh player of an entrant, so that nothing is remembered from match to match."""

import os
import sys
from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any, NamedTuple

from rps_widgets import bots
from rps_widgets.bots.base import BuiltInBot
from rps_widgets.hands import FIVE
from rps_widgets.runner.loading import formats, kaggle, side_effects
from rps_widgets.runner.loading.imports import OwnImports
from rps_widgets.runner.loading.seeding import seed_modules, shared_chance
from rps_widgets.runner.loading.signatures import format_of, parameter_names
from rps_widgets.runner.records import Cell, Entrant, Format, MatchSettings, UnfitError

MODULE = "rps_submission"  # it is not "__main__", so `if __name__ == "__main__":` is left out
ALLOW_TOP_LEVEL_AWAIT, IS_COROUTINE = 0x2000, 0x80  # the flags of `ast` and `inspect`, slow imports


class Loaded(NamedTuple):
    generator: formats.MoveGenerator
    used_chance: Callable[[], bool]
    definition: tuple[str, int] = ("", 0)  # the file and line that a bad answer is blamed on


def load(
    entrant: Entrant, settings: MatchSettings, seed: int, folder: str, own_print: object
) -> Loaded:
    """Load an entrant for one match. `folder` is its private copy, if it came as files."""
    if entrant.built_in:
        return _load_built_in(entrant.built_in, settings, seed)
    if entrant.original is not None:
        seed_modules(seed)  # it has already imported them, so it gets no generators of its own
        return load_object(entrant.original, entrant.name, None, settings, seed)
    kaggle.hands = FIVE if settings.hands.is_built_in else settings.hands
    file = os.path.join(folder, entrant.path)
    folders = (os.path.dirname(file), folder) if folder else ()
    helpers_first = entrant.owns_folder or bool(entrant.written)
    imports = OwnImports(seed, folders, helpers_first, own_print)
    if entrant.pickle_data:
        with shared_chance.importing():
            from rps_widgets.runner.loading.pickling import unpickled  # files need no cloudpickle

            bot = unpickled(entrant.pickle_data, imports)
        loaded = load_object(bot, getattr(bot, "__name__", ""), None, settings, seed)
    else:
        # A pickle that the student made by running the file looks for its classes in `__main__`.
        module = sys.modules["__main__"] = imports.new_module(MODULE, file)
        loaded = load_cells(entrant, vars(module), settings, seed)
    return loaded._replace(used_chance=lambda: loaded.used_chance() or imports.used_chance())


def load_cells(
    entrant: Entrant, names: dict[str, Any], settings: MatchSettings, seed: int
) -> Loaded:
    """Run a submission with `names` as its globals."""
    script = [_compiled(cell) for cell in entrant.cells if cell.statements != ()]
    if entrant.format == "contest":
        return Loaded(formats.contest(script, names, settings), lambda: False)
    _run(script, names)
    if entrant.bot not in names:
        raise UnfitError(f"{entrant.bot} was not defined", "Define it outside any `if`.")
    return load_object(names[entrant.bot], entrant.bot, entrant.format, settings, seed)


def load_object(
    bot: Any, name: str, format: Format | None, settings: MatchSettings, seed: int
) -> Loaded:
    """Make a player of a function, a class or an object."""
    wanted = {}
    if isinstance(bot, type):
        offered = {"hands": len(settings.hands), "seed": seed}
        wanted = {key: offered[key] for key in parameter_names(bot) if key in offered}
        bot = bot(**wanted)
    if isinstance(bot, BuiltInBot) and bot.game.gains != settings.hands.gains:
        raise UnfitError(f"{name or 'it'} was made for other hands", "Pass it the same `hands`.")
    if _has_methods(bot, "choose", "observe"):
        generator, mover = formats.chooser(bot, settings), bot.choose
    elif _has_methods(bot, "move", "learn"):
        generator, mover = formats.udacity(bot, settings), bot.move
    elif callable(bot):
        generator, mover = formats.BY_FORMAT[format or format_of(bot, name)](bot, settings), bot
    else:
        raise UnfitError(f"{name} is no function", "Write `def play(mine, theirs):`.")
    return Loaded(generator, lambda: "seed" in wanted, _definition(mover))


def _load_built_in(name: str, settings: MatchSettings, seed: int) -> Loaded:
    with shared_chance.importing():
        bot = bots.create(name, settings.hands, seed)
    return Loaded(formats.chooser(bot, settings), lambda: bot.has_used_chance)


def _run(script: list[CodeType], names: dict[str, Any]) -> None:
    path = sys.path.copy()
    for code in script:
        result = eval(code, names)
        if code.co_flags & IS_COROUTINE:
            import asyncio

            asyncio.run(result)
    if sys.path != path:  # helpers that it imports from there would be shared by its matches
        side_effects.note()


@cache
def _compiled(cell: Cell) -> CodeType:
    if cell.statements is None:
        whole: CodeType = compile(cell.source, cell.label, "exec", ALLOW_TOP_LEVEL_AWAIT)
        return whole
    import ast

    from rps_widgets.runner.submissions.main_block import unfolded

    tree = ast.parse(cell.source, cell.label)
    statements = list(unfolded(tree.body))
    tree.body = [statements[place] for place in cell.statements]
    code: CodeType = compile(tree, cell.label, "exec", ALLOW_TOP_LEVEL_AWAIT)
    return code


def _has_methods(bot: object, *names: str) -> bool:
    return all(callable(getattr(bot, name, None)) for name in names)


def _definition(function: object) -> tuple[str, int]:
    code = getattr(function, "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else ("", 0)
