"""Finds submissions whose code is alike beyond names, comments and layout."""

import ast
import builtins
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path, PurePosixPath
from typing import Any

from rps_widgets.grading.starter import held_by_most
from rps_widgets.runner.records import Entrant
from rps_widgets.runner.submissions.folders import READ_ERRORS
from rps_widgets.runner.submissions.limited import within_limits
from rps_widgets.runner.submissions.main_block import unfolded
from rps_widgets.runner.submissions.scopes import modules_imported
from rps_widgets.runner.submissions.sources import UnreadableError, parse, read_programs

RUN_LENGTH = 8  # code is compared as runs of so many nodes of its syntax tree
LEAST_RUNS = 35  # about six full lines; with fewer, honest bots are often the same
LEAST_SHARE = 0.8  # of the shorter bot's runs, which must be in the other too

Runs = set[tuple[str, ...]]


def alike_groups(bots: Sequence[Entrant], starter_files: Iterable[Path]) -> list[list[int]]:
    """Return groups of places in `bots`. Code that the course gave out does not count."""
    runs = [_within_limits(_runs_of, bot) for bot in bots]
    given = held_by_most(Counter(run for own in runs for run in own), len(bots))
    given = given.union(*(_within_limits(_runs_in, file.resolve()) for file in starter_files))
    own = {n: left for n, one in enumerate(runs) if len(left := one - given) >= LEAST_RUNS}
    groups = {n: {n} for n in own}
    for one, other in combinations(own, 2):
        if other in groups[one]:
            continue
        if len(own[one] & own[other]) >= LEAST_SHARE * min(len(own[one]), len(own[other])):
            joined = groups[one] | groups[other]
            groups.update(dict.fromkeys(joined, joined))
    return [sorted(group) for n, group in groups.items() if len(group) > 1 and n == min(group)]


def _within_limits(read: Callable[[Any], Runs], code: Entrant | Path) -> Runs:
    try:
        return within_limits(read, code)
    except READ_ERRORS:  # code that is too big to read is compared with nobody's
        return set()


def _runs_of(bot: Entrant) -> Runs:
    return _runs(_statements_of(bot))


def _runs_in(file: Path) -> Runs:
    return _runs(_statements_in(file))


def _statements_of(bot: Entrant) -> list[ast.stmt]:
    """Return the code that is run for a bot, with that of its own helpers."""
    statements: list[ast.stmt] = []
    for cell in bot.cells:
        body = list(unfolded(tree.body)) if (tree := parse(cell.source)) else []
        statements += body if cell.statements is None else (body[n] for n in cell.statements)
    imported = modules_imported(statements) if bot.owns_folder else set()
    helpers = [one for one in map(Path, bot.files) if one.suffix == ".py" and one.stem in imported]
    return statements + [one for file in helpers for one in _statements_in(bot.folder / file)]


def _statements_in(file: Path) -> list[ast.stmt]:
    try:
        programs = read_programs(file.parent, PurePosixPath(file.name))
    except UnreadableError:
        return []
    return [statement for program in programs for statement in program.statements]


def _runs(statements: Iterable[ast.stmt]) -> Runs:
    """No run spans two statements, so that their order does not matter."""
    runs: Runs = set()
    for statement in statements:
        nodes = list(_nodes(statement))
        runs.update(zip(*(nodes[start:] for start in range(RUN_LENGTH)), strict=False))
    return runs


def _nodes(statement: ast.stmt) -> Iterator[str]:
    """Yield a word for each node, in the order of the text. The author's own names leave none."""
    waiting: list[ast.AST] = [statement]
    while waiting:
        match node := waiting.pop():
            case ast.Expr(ast.Constant()) | ast.expr_context():  # a docstring is a comment too
                continue
            case ast.Name(name) if hasattr(builtins, name):
                yield name
            case ast.Attribute(attr=name) if any(hasattr(one, name) for one in (list, dict, str)):
                yield name
            case _:
                yield type(node).__name__
        waiting += reversed(list(ast.iter_child_nodes(node)))
