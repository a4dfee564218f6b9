"""Makes an entrant of one student's programs, or says why none of them can be played."""

import ast
import re
from collections.abc import Container, Iterable
from typing import NamedTuple

from rps_widgets.arena.reading import scopes
from rps_widgets.arena.reading.candidates import USUAL_NAMES, Evidence
from rps_widgets.arena.reading.choice import Choice, choose_bot, misshapen_bot
from rps_widgets.arena.reading.slicing import Slice
from rps_widgets.arena.reading.sources import Program
from rps_widgets.arena.records import Cell, Entrant

# Where a format's own runner looks: Kaggle's, and freeCodeCamp's.
RUNNERS_FILES = {"submission.py", "RPS.py"}
USUAL_STEMS = {"bot", "agent", "player", "rps", "main"}
MOST_NAMED = 6


class Found(NamedTuple):
    program: Program
    choice: Choice

    def modules_used(self) -> set[str]:
        """Return the modules that its bot needs, without those that only a try-out imports."""
        statements, names = self.program.statements, [one.name for one in self.choice.best]
        if not all(names):  # a contest script runs whole
            return scopes.modules_imported(statements)
        return scopes.modules_imported(s for name in names for s in Slice(statements, name).kept)


def examine(program: Program) -> Found:
    return Found(program, choose_bot(program.statements))


def entrant_of(name: str, programs: list[Found]) -> Entrant:
    """Return the entrant without its folder, or with a `problem` that its author can act on."""
    best = _best_programs(programs)
    program, choice = best[0]
    entrant = Entrant(name, (program.written_by or program.path).name, written=program.written)
    entrant = entrant._replace(path=str(program.path))
    if len(best) > 1:
        files = _listed(one.program.label for one in best)
        return _unclear(entrant, files, "Hand in only one of them.")
    if broken := _broken_cell_in_the_way(program, choice):
        return entrant._replace(cells=(broken,))  # the worker gives Python's own message for it
    if not choice.best:
        return _refused(entrant, "no bot was found. Write `def play(mine, theirs):`, unindented.")
    if odd := misshapen_bot(program.statements, choice):
        hint = "Write `def play(mine, theirs):`, unindented, or end with `bot = ` and your bot."
        return _refused(entrant, f"`{odd}` looks like the bot, but no format calls it so. {hint}")
    if len(choice.best) > 1:
        names = _listed(one.name for one in choice.best)
        hint = f"Say which with a last line such as `bot = {choice.best[0].name}`."
        return _unclear(entrant, names, hint)
    (bot,) = choice.best
    rivals = [one.name for one in choice.others]
    helpers = best[0].modules_used() if len(programs) > 1 else set()
    rivals += [
        one.program.label for one in programs if one is not best[0] and _is_rival(one, helpers)
    ]
    played = f"{bot.name} in {program.label}" if bot.name else f"all of {program.label}"
    played += f", and not {_listed(rivals, 'or')}" if rivals else ""
    cells, warning = _cells_to_run(program, bot.name)
    return entrant._replace(
        cells=cells,
        bot=bot.name,
        format=bot.format,
        played=played + warning,
    )


def _refused(entrant: Entrant, why: str) -> Entrant:
    return entrant._replace(problem=f"{entrant.origin}: {why}")


def _unclear(entrant: Entrant, candidates: str, hint: str) -> Entrant:
    refused = _refused(entrant, f"{candidates} could each be the bot. {hint}")
    return refused._replace(is_unclear=True)


def without_starter(programs: list[Found], starter: Container[str]) -> list[Found]:
    """Leave out the files that the course gave out, if the student's own ones hold a bot."""
    own = [one for one in programs if _file_of(one) not in starter]
    if max(map(_evidence_despite_errors, own), default=Evidence.NONE) < Evidence.NAMES_MOVES:
        return programs
    modules = {one.program.path.stem for one in own}

    def is_filled_in(given: Found) -> bool:
        return given.choice.evidence >= Evidence.SHAPE and bool(given.modules_used() & modules)

    return [one for one in programs if _file_of(one) not in starter or is_filled_in(one)]


def _file_of(found: Found) -> str:
    return str(found.program.written_by or found.program.path)


def _listed(names: Iterable[str], word: str = "and") -> str:
    *first, last = names
    if len(first) >= MOST_NAMED:
        first, last = first[:MOST_NAMED], f"{len(first) + 1 - MOST_NAMED} more"
    return f"{', '.join(first)} {word} {last}" if first else last


def _is_rival(other: Found, helpers: set[str]) -> bool:
    return other.choice.evidence >= Evidence.NAMES_MOVES and other.program.path.stem not in helpers


def _best_programs(programs: list[Found]) -> list[Found]:
    """Return the program that holds the bot, or several if that is open."""
    if len(programs) == 1:
        return programs
    bots = [one for one in programs if one.choice.evidence >= Evidence.NAMES_MOVES]
    helpers = {name for one in bots for name in one.modules_used()}
    # On Kaggle, only a file that the notebook writes is ever run.
    writers = {one.program.written_by for one in bots}

    def strength(found: Found) -> tuple[int, ...]:
        program, choice = found
        evidence = _evidence_despite_errors(found)
        is_kaggle = bool(choice.best) and choice.best[0].format == "kaggle"
        return (
            program.path.name in RUNNERS_FILES and evidence > Evidence.NONE,
            evidence > Evidence.NONE and program.path.stem not in helpers,
            not (is_kaggle and program.path in writers),
            Evidence.SHAPE if is_kaggle and program.written_by else evidence,
            program.path.stem.lower() in USUAL_STEMS - {"main"}
            or (is_kaggle and program.path.stem == "main"),
        )

    top = max(map(strength, programs))
    best = [one for one in programs if strength(one) == top]
    return best if _evidence_despite_errors(best[0]) else best[:1]


def _evidence_despite_errors(found: Found) -> Evidence:
    """Return the evidence for a program. A syntax error must not make it lose to a starter."""
    broken = "\n".join(cell.source for cell in found.program.broken_cells)
    if _defines(broken, USUAL_NAMES | {"output"}):
        return Evidence.SHAPE_AND_NAME
    guess = Evidence.SHAPE if _defines(broken, {r"\w+"}, only_functions=True) else Evidence.NONE
    return max(found.choice.evidence, guess)


def _defines(source: str, names: set[str], only_functions: bool = False) -> bool:
    """Return whether a text that is no valid Python seems to define or change one of `names`."""
    name = f"(?:{'|'.join(sorted(names))})"
    assignment = "" if only_functions else rf"|^\s*{name}\s*(?:[-+]?=(?!=)|\[|\.\w)"
    return bool(re.search(rf"^\s*(?:def|class)\s+{name}\b{assignment}", source, re.MULTILINE))


def _broken_cell_in_the_way(program: Program, choice: Choice) -> Cell | None:
    """Return a cell with a syntax error, unless it is a scratch cell that the bot does not need."""
    broken = program.broken_cells
    if not broken:
        return None
    if not program.is_notebook or len(choice.best) != 1 or not choice.best[0].name:
        return broken[0]
    needed = Slice(program.statements, choice.best[0].name).names
    for place, cell in enumerate(program.cells):
        if cell in broken:
            later = [one for tree in program.trees[place:] if tree for one in tree.body]
            still_wanted = needed - scopes.names_set(scopes.top_level(later))
            could_be_the_bot = choice.evidence < Evidence.SHAPE_AND_NAME
            if _defines(cell.source, still_wanted | {"(?!)"}) or (
                could_be_the_bot and _defines(cell.source, {r"\w+"}, only_functions=True)
            ):
                return cell
    return None


def _cells_to_run(program: Program, bot: str) -> tuple[tuple[Cell, ...], str]:
    """Return a script whole, and of a notebook what is needed, with a warning if that is unsure."""
    if not bot or not (program.is_notebook or _asks_a_person(program.statements)):
        return tuple(program.cells), ""
    needed = Slice(program.statements, bot)
    cells, doubts, warning = [], needed.doubts(), ""
    for cell, tree in zip(program.cells, program.trees, strict=True):
        body = tree.body if tree else []
        if places := tuple(place for place, one in enumerate(body) if one in needed.kept):
            cells.append(cell._replace(statements=places))
        for one in filter(doubts.get, body):
            names, place = _listed(sorted(doubts[one])), f"{cell.label}, line {one.lineno}"
            warning = (
                warning or f". Check {place}: it was left out as a try-out, but may change {names}"
            )
    return tuple(cells), warning


def _asks_a_person(statements: list[ast.stmt]) -> bool:
    """Return whether loading a script would start a game at the keyboard, as course files do."""
    calls = (node for node in scopes.top_level(statements) if isinstance(node, ast.Call))
    called = {name for call in calls for name in scopes.globals_read(call)}
    return "input" in scopes.reachable(called, scopes.uses_by_name(statements))
