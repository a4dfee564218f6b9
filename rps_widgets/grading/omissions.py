"""Names the lines that were replaced, or left out as try-outs."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rps_widgets.runner.records import Cell, Entrant, LineRange
from rps_widgets.runner.submissions import scopes
from rps_widgets.runner.submissions.folders import READ_ERRORS
from rps_widgets.runner.submissions.limited import within_limits
from rps_widgets.runner.submissions.notes import MAX_LISTED, lines
from rps_widgets.runner.submissions.sources import parse


class CellStatement(NamedTuple):
    node: ast.stmt | None  # None stands for a whole cell that has a syntax error
    place: LineRange
    is_run: bool


def omissions(bot: Entrant, with_replaced: bool = True) -> str:
    """Return a note on the definitions that were replaced and the lines that were skipped."""
    try:
        return within_limits(_note, bot.cells, with_replaced) if bot.bot else ""
    except READ_ERRORS:
        return "The code is too big to tell which of its lines were skipped."


def _note(cells: Sequence[Cell], with_replaced: bool) -> str:
    statements = list(statements_of(cells))
    sentences = [
        f"`{name}` is defined {'twice' if len(places) == 2 else f'{len(places)} times'}: "
        f"{lines(places[-1:])} replaces {lines(places[:-1])}."
        for name, places in _replaced(statements if with_replaced else [])
    ][:MAX_LISTED]
    if skipped := [
        statement.place
        for statement in statements
        if not statement.is_run and statement.node and not _is_inert(statement.node)
    ]:
        sentences.append(f"Left out as a try-out: {lines(skipped)}.")
    return " ".join(sentences)


def statements_of(cells: Sequence[Cell]) -> Iterator[CellStatement]:
    for cell in cells:
        if not (tree := parse(cell.source)):
            whole_cell = LineRange(cell.label, 1, len(cell.source.splitlines()))
            yield CellStatement(None, whole_cell, False)
            continue
        for number, node in enumerate(scopes.unfolded(tree.body)):
            place = LineRange(cell.label, node.lineno, node.end_lineno or node.lineno)
            yield CellStatement(node, place, cell.statements is None or number in cell.statements)


def _replaced(statements: Sequence[CellStatement]) -> Iterator[tuple[str, list[LineRange]]]:
    """Yield each name that is defined again by a line that is run, with all its places."""
    seen: dict[str, list[LineRange]] = defaultdict(list)
    replaced: dict[str, list[LineRange]] = {}
    for node, place, is_run in statements:
        if node and (is_run or isinstance(node, scopes.Definition)):
            for name, line in _defined_by(node):
                seen[name].append(LineRange(place.label, line, line))
                if is_run and len(seen[name]) > 1:
                    replaced[name] = seen[name].copy()
    for name, places in replaced.items():
        owner, _, method = name.partition(".")
        if not (method and owner in replaced):  # a replaced class is named without its methods
            yield name, places


def _defined_by(node: ast.stmt) -> Iterator[tuple[str, int]]:
    if isinstance(node, scopes.Definition):
        yield node.name, node.lineno
    if isinstance(node, ast.ClassDef):  # a property's setter has a decorator, and replaces nothing
        for method in node.body:
            if isinstance(method, ast.FunctionDef) and not method.decorator_list:
                yield f"{node.name}.{method.name}", method.lineno
    if isinstance(node, ast.Assign) and not scopes.asks_for_input(node.value):
        names = scopes.names_set(scopes.own_nodes(node)) - scopes.globals_read(node) - {"*", "_"}
        yield from ((name, node.lineno) for name in sorted(names))


def _is_inert(node: ast.stmt) -> bool:
    """Return whether a statement has no side effects, so that skipping it needs no note."""
    is_comment = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_comment or isinstance(node, scopes.Definition | ast.Import | ast.ImportFrom)
