"""Makes a fresh player of an entrant, so that nothing is remembered from match to match."""

import ast
import sys
from functools import cache
from types import CodeType
from typing import Any, NamedTuple

from rps_widgets import bots
from rps_widgets.arena.faults import UnfitError
from rps_widgets.arena.records import Cell, Entrant, MatchSettings
from rps_widgets.arena.worker import formats, recognition
from rps_widgets.arena.worker.imports import OwnImports

MODULE = "rps_submission"  # not "__main__", so a file's `if __name__ == "__main__":` is left out


class Loaded(NamedTuple):
    generator: formats.MoveGenerator
    definition: tuple[str, int] = ("", 0)  # the file and line that a bad answer is blamed on


def load(entrant: Entrant, settings: MatchSettings, seed: int) -> Loaded:
    if entrant.built_in:
        return Loaded(
            formats.chooser(bots.create(entrant.built_in, settings.hands, seed), settings)
        )
    imports = OwnImports(seed, entrant.folder)
    if entrant.pickle_data:
        from rps_widgets.arena.worker.pickling import unpickled  # files need no cloudpickle

        bot = unpickled(entrant.pickle_data, imports)
        return generator_for(bot, getattr(bot, "__name__", ""), settings, seed)
    return load_file(entrant, imports, settings, seed)


def load_file(entrant: Entrant, imports: OwnImports, settings: MatchSettings, seed: int) -> Loaded:
    script, is_contest = compiled(entrant.cells)
    names = fresh_names(entrant, imports)
    if not is_contest:
        for code in script:
            exec(code, names)
        if name := recognition.name_of_bot(names):
            return generator_for(names[name], name, settings, seed)
        if "output" not in names:
            raise UnfitError("no bot was found", "Write `def play(mine, theirs):`, unindented.")
        names = fresh_names(entrant, imports)  # a contest script that never looks at `input`
    return Loaded(formats.contest(script, names, settings))


def fresh_names(entrant: Entrant, imports: OwnImports) -> dict[str, Any]:
    # A dataclass looks its module up by name.
    module = sys.modules[MODULE] = imports.new_module(MODULE, entrant.origin)
    return vars(module)


@cache
def compiled(cells: tuple[Cell, ...]) -> tuple[list[CodeType], bool]:
    """Return the cells' code, and whether they make an rpscontest script."""
    trees = [ast.parse(cell.source, cell.label) for cell in cells]
    script = [compile(tree, cell.label, "exec") for tree, cell in zip(trees, cells, strict=True)]
    return script, any(map(recognition.is_contest_script, trees, script))


def generator_for(bot: Any, name: str, settings: MatchSettings, seed: int) -> Loaded:
    if isinstance(bot, type):
        wanted = {parameter.name for parameter in formats.parameters(bot)}
        offered = {"hands": settings.hands, "seed": seed}
        bot = bot(**{key: value for key, value in offered.items() if key in wanted})
    if recognition.is_chooser(bot):
        return Loaded(formats.chooser(bot, settings), definition_of(bot.choose))
    return Loaded(recognition.format_of(bot, name)(bot, settings), definition_of(bot))


def definition_of(function: object) -> tuple[str, int]:
    code = getattr(function, "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else ("", 0)
