"""Makes an entrant of one student's programs, or says why none of them can be played."""

import ast
from collections.abc import Callable, Iterable

from rps_widgets.runner.records import FORMAT_BY_NAME, MAX_CANDIDATES, Cell, Entrant, Place
from rps_widgets.runner.submissions import notes, scopes
from rps_widgets.runner.submissions.candidates import Candidate, Evidence, candidates_in
from rps_widgets.runner.submissions.choice import Choice, choose
from rps_widgets.runner.submissions.main_block import unfolded
from rps_widgets.runner.submissions.shapes import Shape
from rps_widgets.runner.submissions.slicing import Slice
from rps_widgets.runner.submissions.sources import Program, seems_to_define

Starter = Callable[[Candidate, list[Program]], bool] | None  # recognises starter code


def own_choice(programs: list[Program], starter: Starter) -> Choice | None:
    """Choose among the student's own bots, or among the starter's if there are none."""
    found = [one for program in programs for one in candidates_in(program)]
    own = [n for n in found if not (n.is_udacity_starter or (starter and starter(n, programs)))]
    if own == found or any(one.evidence >= Evidence.TWO_PARAMETERS for one in own):
        return choose(own) if own else None
    return choose(found)._replace(to_mark=[])


def entrant_of(programs: list[Program], choice: Choice | None) -> Entrant:
    """Return the entrant without its name and folder, or with a `problem` for its author."""
    if not choice:
        return _refused(programs[0], notes.NO_BOT)
    first, labels = choice.best[0], [(one.name, one.program.label) for one in choice.possible]
    if malformed := _malformed_bot(choice.best):
        return _refused(first.program, notes.MALFORMED.format(malformed))
    candidates: list[Entrant] = []
    for bot in choice.to_mark[:MAX_CANDIDATES]:
        rivals = [one.name for one in choice.to_mark if one.program is bot.program]
        played = notes.played(labels, choice.possible.index(bot), len(choice.to_mark))
        candidates += _versions(bot, rivals, played)
    if len(choice.best) == 1:
        entrant = _versions(first, [], notes.played(labels))[0]
    else:
        entrant = _refused(first.program, notes.unclear(labels[: len(choice.best)]))
    return entrant._replace(candidates=tuple(candidates), is_unclear=len(choice.best) > 1)


def _refused(program: Program, why: str) -> Entrant:
    entrant = _entrant(program, [])
    return entrant._replace(problem=f"{entrant.origin}: {why}")


def _entrant(program: Program, cells: Iterable[Cell]) -> Entrant:
    cells = (*(one._replace(statements=()) for one in program.overwritten), *cells)
    origin, path = (program.written_by or program.path).name, str(program.path)
    return Entrant("", origin, cells=cells, written=program.written, path=path)


def _versions(bot: Candidate, rivals: list[str], played: str) -> list[Entrant]:
    """Return the bot without its try-outs, and again with those that may set it up, if any."""
    program = bot.program
    if not bot.name:  # a contest script runs whole, and the worker reports a syntax error
        whole = _entrant(program, program.broken_cells[:1] or program.cells)
        return [whole._replace(format=bot.format, played=played)]
    plain, set_up = (Slice(program, bot.name, rivals, tryouts) for tryouts in (False, True))
    if broken := _needed_broken_cell(bot, plain.names):
        return [_entrant(program, [broken])]
    doubts = [
        Place(cell.label, one.lineno, one.end_lineno or one.lineno)
        for cell, tree in zip(program.cells, program.trees, strict=True)
        for one in unfolded(tree.body if tree else [])
        if one in set_up.kept and one not in plain.kept and not isinstance(one, scopes.Definition)
    ]
    return [
        _entrant(program, needed.cells())._replace(bot=bot.name, format=bot.format, played=note)
        for needed, note in zip((plain, set_up), notes.versions(played, doubts), strict=False)
    ]


def _malformed_bot(best: list[Candidate]) -> str:
    """Return the signature of a likely `play` that is indented or has too many parameters."""
    if any(one.format == "kaggle" or one.has_usual_name or not one.shape for one in best):
        return ""
    effects = best[0].program.effects
    used = scopes.reachable((one.name for one in best), effects.uses)
    for outer in (one for name, one in effects.definitions.items() if name not in used):
        for node in ast.walk(outer):
            if isinstance(node, ast.FunctionDef) and node.name in FORMAT_BY_NAME:
                shape = Shape(node, is_method=isinstance(outer, ast.ClassDef))
                is_driver = "as a function" in shape.uses or len(shape.parameters) < 2
                is_malformed = node is not outer or len(shape.required) > 2
                if is_malformed and shape.may_return_a_move and not is_driver:
                    return f"{node.name}({ast.unparse(node.args)})"
    return ""


def _needed_broken_cell(bot: Candidate, needed: set[str]) -> Cell | None:
    """Return a cell with a syntax error, unless it is a scratch cell that the bot does not need."""
    for cell, tree in reversed(list(zip(bot.program.cells, bot.program.trees, strict=True))):
        if tree:
            needed = needed - scopes.names_set(scopes.top_level(tree.body))
        elif seems_to_define(cell.source, needed):
            return cell
    return None
