"""Finds what a hand-in needs but the portable sandbox lacks, which is not its author's fault.

Reading finds the imports whose errors a bot would catch. Playing finds those that reading misses.
"""

import ast
import builtins
import dis
import re
import sys
from collections.abc import Iterable, Iterator
from importlib.util import decode_source
from pathlib import Path, PurePosixPath
from types import CodeType, FunctionType, ModuleType
from typing import NamedTuple

from rps_widgets.common import text
from rps_widgets.runner.advice import PYTHON_2
from rps_widgets.runner.faults import is_library
from rps_widgets.runner.interface import Report
from rps_widgets.runner.records import Entrant
from rps_widgets.runner.submissions import scopes
from rps_widgets.runner.submissions.folders import READ_ERRORS
from rps_widgets.runner.submissions.limited import within_limits
from rps_widgets.runner.submissions.sources import parse

NOT_IN_PYODIDE = {
    *("curses", "dbm", "ensurepip", "grp", "idlelib", "msvcrt", "multiprocessing", "pwd"),
    *("readline", "resource", "syslog", "tkinter", "turtle", "venv", "winreg", "winsound"),
}
PROVIDED = sys.stdlib_module_names - NOT_IN_PYODIDE | {
    "numpy",
    *("js", "pyodide", "pyodide_js"),
    "rps_widgets",
    "kaggle_environments",  # the loader stands in for it
}
MAX_LISTED = 5
NO_MODULE = re.compile(r"ModuleNotFoundError \((?:No module named|The module) '(\w+)")
ABILITIES = {"can't start new thread": "threads", "does not support processes": "other programs"}


class Lacking(NamedTuple):
    """Names of packages."""

    needed: frozenset[str] = frozenset()
    unused: frozenset[str] = frozenset()  # the loader leaves these imports out, at no cost

    def after(self, reports: Iterable[Report], name: str) -> frozenset[str]:
        """Return the needed ones, with those that the bot of this name missed in its matches."""
        found = set(self.needed)
        for report in reports:
            cause = report.causes[name].cause if name in report.causes else ""
            found |= _missed(cause) | _missed(report.remarks.get(name, "")) - self.unused
        return frozenset(found)


def lacking_imports(entrant: Entrant) -> Lacking:
    """Read the imports of each of an entrant's bots."""
    try:
        return within_limits(_read, entrant) if entrant.cells and not entrant.problem else Lacking()
    except READ_ERRORS:
        return Lacking()


def lacking_for_function(bot: object) -> Lacking:
    """Do the same for a function, class or object in the notebook that a student will hand in."""
    packages, values = set[str](), [bot]
    for value in values:
        is_module = isinstance(value, ModuleType)
        home = value if is_module else sys.modules.get(getattr(value, "__module__", ""))
        parts: Iterable[object] = ()
        if isinstance(home, ModuleType) and is_library(vars(home).get("__file__") or ""):
            packages.add(home.__name__)
        elif isinstance(value, FunctionType):
            steps = list(_instructions(value.__code__))
            packages.update(step.argval for step in steps if step.opname == "IMPORT_NAME")
            names = (step.argval for step in steps if step.opname == "LOAD_GLOBAL")
            parts = map(value.__globals__.get, names)
        elif not is_module and home is not builtins:
            parts = vars(value).values() if isinstance(value, type) else [type(value)]
        values += [part for part in parts if not any(part is seen for seen in values)]
    tops = {name.partition(".")[0] for name in packages} - PROVIDED
    return Lacking(frozenset(name for name in tops if not Path(f"{name}.py").exists()))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)


def why_not_played(packages: Iterable[str]) -> str:
    return text.printable(
        f"It needs {listed(packages)}, which the portable sandbox lacks. A teacher can run it in "
        "Linux's sandbox, or read it and then run it alone with sandbox=False or --no-sandbox."
    )


def listed(packages: Iterable[str]) -> str:
    return text.listed(sorted(packages)[:MAX_LISTED])


def _missed(message: str) -> set[str]:
    names = {name.lstrip("_") for name in NO_MODULE.findall(message)}
    abilities = {ability for error, ability in ABILITIES.items() if error in message}
    return {*filter(_is_python_3, names), *abilities}


def _is_python_3(module: str) -> bool:
    return not re.search(PYTHON_2, f"No module named '{module}'")


def _read(entrant: Entrant) -> Lacking:
    needed, imported = set[str](), set[str]()
    for bot in entrant.candidates or (entrant,):
        statements = list(_statements_run(bot))
        needed |= _libraries(bot, _needed_by(bot.bot, statements) if bot.bot else statements)
        imported |= _libraries(bot, statements)
    return Lacking(frozenset(needed), frozenset(imported - needed))


def _statements_run(bot: Entrant) -> Iterator[ast.stmt]:
    for cell in bot.cells:
        if tree := parse(cell.source):
            for index, statement in enumerate(scopes.unfolded(tree.body)):
                if cell.statements is None or index in cell.statements:
                    yield statement


def _needed_by(bot: str, statements: list[ast.stmt]) -> list[ast.stmt]:
    """Return the statements that define what the bot uses, or that may fill its variables."""
    uses = scopes.uses_by_name(statements)
    sets = {node: scopes.names_set_by(node) for node in statements}
    reads = {node: scopes.reachable(scopes.globals_read(node), uses) for node in statements}
    declarations = scopes.Definition | ast.Import | ast.ImportFrom
    actions = {node for node in statements if not isinstance(node, declarations)}
    variables = {name for node in actions for name in sets[node]}
    variables |= scopes.declared_global(*statements)
    known = variables.union(dir(builtins), *sets.values())
    used, needed = {bot}, set[ast.stmt]()
    while new := [
        node
        for node in statements
        if node not in needed
        and (sets[node] & used or (node in actions and reads[node] & used & variables))
    ]:
        needed.update(new)
        used = used.union(*(reads[node] for node in new))
        if used - known:  # such a name can only come from an `import *`
            used.add("*")
    return [node for node in statements if node in needed]


def _libraries(bot: Entrant, statements: list[ast.stmt]) -> set[str]:
    """Return the lacking packages that these statements import, also through the bot's helpers."""
    paths = [PurePosixPath(name) for name in (*bot.files, *dict(bot.written))]
    unread = {path for path in paths if path.suffix == ".py" and str(path) != bot.path}
    own = {part.removesuffix(".py") for path in unread for part in path.parts}
    reached, waiting = list(statements), list[ast.stmt]()
    while True:
        nodes = list(scopes.walk(reached))
        names = {getattr(node, key, None) for node in nodes for key in ("id", "attr", "name")}
        modules = (names | scopes.modules_imported(reached)) - sys.stdlib_module_names
        helpers = {path for path in unread if _module_name(path) in modules}
        unread -= helpers
        waiting += (node for path in helpers for node in _helpers_statements(bot, path))
        # A helper runs whole, but the imports within its functions wait for a call.
        definitions = (node for node in waiting if isinstance(node, scopes.Definition))
        new = set(waiting) - {node for node in definitions if node.name not in names}
        if not new:
            return set(filter(_is_python_3, set(_packages(nodes)) - PROVIDED - own))
        reached += new
        waiting = [node for node in waiting if node not in new]


def _module_name(path: PurePosixPath) -> str:
    return path.parent.name if path.stem == "__init__" else path.stem


def _helpers_statements(bot: Entrant, path: PurePosixPath) -> Iterable[ast.stmt]:
    try:
        written = dict(bot.written).get(str(path))
        tree = parse(written or decode_source(Path(bot.folder, path).read_bytes()))
    except (OSError, SyntaxError, UnicodeError, LookupError):
        return ()  # playing will report it
    return scopes.unfolded(tree.body if tree else (), with_main=False)


def _packages(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Import(aliases):
                yield from (alias.name.partition(".")[0] for alias in aliases)
            case ast.ImportFrom(str(module), level=0):
                yield module.partition(".")[0]
            case ast.Call(
                ast.Name("__import__" | "import_module") | ast.Attribute(attr="import_module"),
                [ast.Constant(str(module)), *_],
            ) if not module.startswith("."):
                yield module.partition(".")[0]
