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
    Place,
    letter_formats,
)
from rps_widgets.runner.submissions import notes, scopes
from rps_widgets.runner.submissions.candidates import Candidate, Evidence, candidates_in
from rps_widgets.runner.submissions.choice import Choice, choose
from rps_widgets.runner.submissions.limited import move_names
from rps_widgets.runner.submissions.main_block import unfolded
from rps_widgets.runner.submissions.shapes import Shape
from rps_widgets.runner.submissions.sources import Program, seems_to_define
from rps_widgets.runner.submissions.tryouts import Tryouts, cells_with


class Author(IntEnum):
    """Who wrote a bot. Only those of the highest kind in a hand-in are played."""

    STARTER = 0
    OPPONENT = 1  # it is the same as one of the rubric's opponents
    STUDENT = 2


Starter = Callable[[Candidate, list[Program]], Author] | None  # recognises the course's code


def read_bots(programs: list[Program], starter: Starter) -> tuple[Entrant, list[Candidate]]:
    """Return the entrant without its name and folder, and the bots that it may be."""
    found = [one for program in programs for one in candidates_in(program)]
    if not found:
        return _refused(programs[0], notes.NO_BOT), []
    authors = {one: _author(one, programs, starter) for one in found}
    # A student's small helper does not make a starter's bot needless.
    bots = [one for one in found if one.evidence >= Evidence.TWO_PARAMETERS] or found
    author = max(authors[one] for one in bots)
    choice = choose([one for one in found if authors[one] >= author])
    return _entrant_of(choice)._replace(is_starter=author == Author.STARTER), choice.to_play


def _author(bot: Candidate, programs: list[Program], starter: Starter) -> Author:
    if bot.is_udacity_starter:
        return Author.STARTER
    return starter(bot, programs) if starter else Author.STUDENT


def _entrant_of(choice: Choice) -> Entrant:
    """Return the first candidate, which holds all of them if there are several."""
    bots = choice.to_play
    if malformed := _malformed_bot(bots):
        return _refused(bots[0].program, notes.MALFORMED.format(malformed))
    labels = [(one.name, one.program.label) for one in (*bots, *choice.passed_over)]
    candidates: list[Entrant] = []
    for place, bot in enumerate(bots[:MAX_CANDIDATES]):
        rivals = [one.name for one in (*bots, *choice.passed_over) if one.program is bot.program]
        candidates += _versions(bot, rivals, notes.played(labels, place, len(bots)))
    return candidates[0]._replace(candidates=tuple(candidates) if len(candidates) > 1 else ())


def _refused(program: Program, why: str) -> Entrant:
    entrant = _entrant(program, [])
    return entrant._replace(problem=f"{entrant.origin}: {why}")


def _entrant(program: Program, cells: Iterable[Cell]) -> Entrant:
    cells = (*(one._replace(statements=()) for one in program.overwritten), *cells)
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
        note = notes.with_tryouts(played, _places(program, statements - versions[0]))
        entrant = _entrant(program, cells_with(program, statements))
        yield from (entrant._replace(bot=bot.name, format=n, played=note) for n in _formats(bot))


def _formats(bot: Candidate) -> list[Format | None]:
    if bot.format != "letters":
        return [bot.format]
    nodes = (node for one in bot.program.statements for node in ast.walk(one))
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    return [*letter_formats(constants, move_names.get())]


def _places(program: Program, statements: set[ast.stmt]) -> list[Place]:
    return [
        Place(cell.label, one.lineno, one.end_lineno or one.lineno)
        for cell, tree in zip(program.cells, program.trees, strict=True)
        for one in unfolded(tree.body if tree else [])
        if one in statements
    ]


def _malformed_bot(bots: list[Candidate]) -> str:
    """Return the signature of a likely `play` that is indented or has too many parameters."""
    if any(one.format == "kaggle" or one.has_usual_name or not one.shape for one in bots):
        return ""
    program = bots[0].program
    used = scopes.reachable((one.name for one in bots), program.uses)
    for outer in (one for name, one in program.definitions.items() if name not in used):
        for node in ast.walk(outer):
            if isinstance(node, ast.FunctionDef) and node.name in FORMAT_BY_NAME:
                shape = Shape(node, is_method=isinstance(outer, ast.ClassDef))
                is_driver = "as a function" in shape.uses or len(shape.parameters) < 2
                is_malformed = node is not outer or len(shape.required) > 2
                if is_malformed and shape.may_return_a_move and not is_driver:
                    return f"{node.name}({ast.unparse(node.args)})"
    return ""


def _needed_broken_cell(program: Program, used: set[str]) -> Cell | None:
    """Return a cell with a syntax error that has the last word on something that the bot uses."""
    for cell, tree in reversed(list(zip(program.cells, program.trees, strict=True))):
        if tree:
            used = used - scopes.names_set(scopes.top_level(tree.body))
        elif seems_to_define(cell.source, used):
            return cell
    return None
