"""Finds submissions whose code is alike beyond names, comments and layout."""

import ast
import builtins
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path

from rps_widgets.course.starter import held_by_most, statements_in
from rps_widgets.grading.omissions import statements_of
from rps_widgets.runner.records import Entrant
from rps_widgets.runner.submissions.folders import READ_ERRORS
from rps_widgets.runner.submissions.limited import within_limits
from rps_widgets.runner.submissions.scopes import modules_imported

RUN_LENGTH = 8  # code is compared by its n-grams, or runs, of this many syntax nodes
MIN_RUNS = 35  # about six full lines; with fewer, honest bots are often the same
MIN_SHARED = 0.8  # of the shorter bot's runs, which must be in the other too

Runs = set[tuple[str, ...]]


def alike_groups(bots: Sequence[Entrant], starter_files: Iterable[Path]) -> list[list[int]]:
    """Return groups of indexes into `bots`. Code that the course gave out does not count."""
    runs = [_runs_within_limits(bot) for bot in bots]
    given = held_by_most(Counter(run for own in runs for run in own), len(bots))
    given = given.union(*(_runs_within_limits(file.resolve()) for file in starter_files))
    own = {n: left for n, found in enumerate(runs) if len(left := found - given) >= MIN_RUNS}
    groups = {n: {n} for n in own}
    for first, second in combinations(own, 2):
        if second in groups[first]:
            continue
        if len(own[first] & own[second]) >= MIN_SHARED * min(len(own[first]), len(own[second])):
            joined = groups[first] | groups[second]
            groups.update(dict.fromkeys(joined, joined))
    return [sorted(group) for n, group in groups.items() if len(group) > 1 and n == min(group)]


def _runs_within_limits(code: Entrant | Path) -> Runs:
    try:
        return within_limits(_runs, code)
    except READ_ERRORS:  # code that is too big to read is compared with nobody's
        return set()


def _code_run_for(bot: Entrant) -> list[ast.stmt]:
    """Return the code that is run for a bot, with that of its own helpers."""
    statements = [part.node for part in statements_of(bot.cells) if part.node and part.is_run]
    imported = modules_imported(statements) if bot.owns_folder else set()
    helpers = [
        file for file in map(Path, bot.files) if file.suffix == ".py" and file.stem in imported
    ]
    return statements + [node for file in helpers for node in statements_in(bot.folder / file)]


def _runs(code: Entrant | Path) -> Runs:
    """No run spans two statements, so that their order does not matter."""
    runs: Runs = set()
    for statement in statements_in(code) if isinstance(code, Path) else _code_run_for(code):
        nodes = list(_nodes(statement))
        runs.update(zip(*(nodes[start:] for start in range(RUN_LENGTH)), strict=False))
    return runs


def _nodes(statement: ast.stmt) -> Iterator[str]:
    """Yield a word for each node, in the order of the text. The author's own names are ignored."""
    stack: list[ast.AST] = [statement]
    while stack:
        match node := stack.pop():
            case ast.Expr(ast.Constant()) | ast.expr_context():  # a docstring is a comment too
                continue
            case ast.Name(name) if hasattr(builtins, name):
                yield name
            case ast.Attribute(attr=name) if any(hasattr(kind, name) for kind in (list, dict, str)):
                yield name
            case _:
                yield type(node).__name__
        stack += reversed(list(ast.iter_child_nodes(node)))
