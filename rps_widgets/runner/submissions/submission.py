"""Makes an entrant of one student's programs, or says why none of them can be played."""

import ast
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum

from rps_widgets.runner.records import (
    FORMAT_BY_NAME,
    MAX_CANDIDATES,
    Cell,
    Entrant,
    Format,
    LineRange,
    letter_formats,
)
from rps_widgets.runner.submissions import notes, scopes
from rps_widgets.runner.submissions.candidates import Candidate, Evidence, candidates_in
from rps_widgets.runner.submissions.choice import choose
from rps_widgets.runner.submissions.limited import move_names
from rps_widgets.runner.submissions.shapes import Shape
from rps_widgets.runner.submissions.sources import Program, seems_to_define
from rps_widgets.runner.submissions.tryouts import Tryouts


class Author(IntEnum):
    """Who wrote a bot. Only those of the highest kind in a hand-in are played."""

    STARTER = 0
    OPPONENT = 1  # it is the same as one of the rubric's opponents
    STUDENT = 2


Starter = Callable[[Candidate, list[Program]], Author] | None  # recognises the course's code


def read_bots(programs: list[Program], starter: Starter) -> tuple[Entrant, list[Candidate]]:
    """Return the entrant without its name and folder, and the bots that it may be."""
    found = [bot for program in programs for bot in candidates_in(program)]
    if not found:
        return _refused(programs[0], notes.NO_BOT), []
    authors = {bot: _author(bot, programs, starter) for bot in found}
    # A student's small helper does not make a starter's bot needless.
    bots = [bot for bot in found if bot.evidence >= Evidence.TWO_PARAMETERS] or found
    author = max(authors[bot] for bot in bots)
    chosen, others = choose([bot for bot in found if authors[bot] >= author])
    return _entrant_of(chosen, others)._replace(is_starter=author == Author.STARTER), chosen


def _author(bot: Candidate, programs: list[Program], starter: Starter) -> Author:
    if bot.is_udacity_starter:
        return Author.STARTER
    return starter(bot, programs) if starter else Author.STUDENT


def _entrant_of(bots: list[Candidate], passed_over: list[Candidate]) -> Entrant:
    """Return the first candidate, which holds all of them if there are several."""
    if malformed := _malformed_bot(bots):
        return _refused(bots[0].program, notes.MALFORMED.format(malformed))
    labels = [(bot.name, bot.program.label) for bot in (*bots, *passed_over)]
    candidates: list[Entrant] = []
    for index, bot in enumerate(bots[:MAX_CANDIDATES]):
        rivals = [rival.name for rival in (*bots, *passed_over) if rival.program is bot.program]
        candidates += _versions(bot, rivals, notes.played(labels, index, len(bots)))
    return candidates[0]._replace(candidates=tuple(candidates) if len(candidates) > 1 else ())


def _refused(program: Program, why: str) -> Entrant:
    entrant = _entrant(program, [])
    return entrant._replace(problem=f"{entrant.origin}: {why}")


def _entrant(program: Program, cells: Iterable[Cell]) -> Entrant:
    cells = (*(cell._replace(statements=()) for cell in program.overwritten), *cells)
    origin, path = (program.written_by or program.path).name, str(program.path)
    return Entrant("", origin, cells=cells, written=program.written, path=path)


def _versions(bot: Candidate, rivals: list[str], played: str) -> Iterator[Entrant]:
    """Yield each way in which one bot can be read. Most bots have just one."""
    program = bot.program
    if not bot.name:  # a contest script runs whole, and the worker reports a syntax error
        whole = _entrant(program, program.broken_cells[:1] or program.cells)
        yield whole._replace(format=bot.format, played=played)
        return
    tryouts = Tryouts(program, bot.name, rivals)
    if broken := _needed_broken_cell(program, tryouts.used):
        yield _entrant(program, [broken])
        return
    versions = tryouts.versions()
    for statements in versions:
        note = notes.with_tryouts(played, _lines_of(program, statements - versions[0]))
        entrant = _entrant(program, _cells_with(program, statements))
        for format in _formats(bot):
            yield entrant._replace(bot=bot.name, format=format, played=note)


def _formats(bot: Candidate) -> list[Format | None]:
    if bot.format != "letters":
        return [bot.format]
    nodes = scopes.walk(bot.program.statements)
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    return [*letter_formats(constants, move_names.get())]


def _cells_with(program: Program, statements: set[ast.stmt]) -> Iterator[Cell]:
    """Yield the program's cells, each with the indexes of those of `statements` that are in it."""
    for cell, tree in program.parsed_cells:
        nodes = scopes.unfolded(tree.body if tree else [])
        indexes = tuple(index for index, node in enumerate(nodes) if node in statements)
        yield cell._replace(statements=indexes) if tree else cell


def _lines_of(program: Program, statements: set[ast.stmt]) -> list[LineRange]:
    return [
        LineRange(cell.label, statement.lineno, statement.end_lineno or statement.lineno)
        for cell, tree in program.parsed_cells
        for statement in scopes.unfolded(tree.body if tree else [])
        if statement in statements
    ]


def _malformed_bot(bots: list[Candidate]) -> str:
    """Return the signature of a likely `play` that is indented or has too many parameters."""
    if any(bot.format == "kaggle" or bot.has_usual_name or not bot.shape for bot in bots):
        return ""
    program = bots[0].program
    used = scopes.reachable((bot.name for bot in bots), program.uses)
    for outer in (node for name, node in program.definitions.items() if name not in used):
        for node in ast.walk(outer):
            if isinstance(node, ast.FunctionDef) and node.name in FORMAT_BY_NAME:
                shape = Shape(node, is_method=isinstance(outer, ast.ClassDef))
                is_driver = "as a function" in shape.uses or len(shape.parameters) < 2
                is_malformed = node is not outer or len(shape.required) > 2
                if is_malformed and shape.may_return_a_move and not is_driver:
                    return f"{node.name}({ast.unparse(node.args)})"
    return ""


def _needed_broken_cell(program: Program, used: set[str]) -> Cell | None:
    """Return a cell with a syntax error that is the last to define something that the bot uses."""
    for cell, tree in reversed(program.parsed_cells):
        if tree:
            used = used - scopes.names_set(scopes.top_level(tree.body))
        elif seems_to_define(cell.source, used):
            return cell
    return None
