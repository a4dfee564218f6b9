"""Picks the statements of a script or a notebook that a bot needs, and leaves out the try-outs.

A statement is needed if it sets or changes a name that the bot reads, directly or through other
needed statements. A try-out calls the bot, passes it to a function, or uses such a result.
"""

import ast
import builtins
from collections.abc import Iterable, Iterator
from pathlib import PureWindowsPath

from rps_widgets.runner.records import Cell
from rps_widgets.runner.submissions import scopes
from rps_widgets.runner.submissions.effects import FILES, called_name, calls_in, reads
from rps_widgets.runner.submissions.main_block import unfolded
from rps_widgets.runner.submissions.scopes import Definition, root_name
from rps_widgets.runner.submissions.sources import Program, seems_to_define

BOT_METHODS = {"choose", "observe", "move", "learn"}
SETUP_MODULES = {"sys", "os"}  # changing these can affect imports and file paths
READS_ANY_NAME = {"globals", "eval", "exec"}
UNPICKLES = {"pickle", "joblib", "torch", "load", "loads"}  # a pickle finds its classes by name


class Slice:
    """The statements that are `kept` for a bot, and the `names` that they read.

    A statement that plays one of the `rivals`, or calls `input`, is a try-out too.
    `with_tryouts` keeps those try-outs and `__main__` lines that directly change the bot's data.
    """

    def __init__(
        self, program: Program, bot: str, rivals: Iterable[str] = (), with_tryouts: bool = False
    ) -> None:
        self._program, self._bot, self._effects = program, bot, program.effects
        self._used_by_bot = scopes.reachable([bot], self._effects.uses)
        self._players = {bot} | ({*rivals, "input"} - self._used_by_bot)
        statements = unfolded(program.statements, with_main=with_tryouts)
        self._statements = [one for one in statements if not _leaves_folder(one)]
        self._tryouts = set(self._find_tryouts())
        self.kept: set[ast.stmt] = set()
        self.names = {bot}
        self._grow(with_tryouts)

    def cells(self) -> Iterator[Cell]:
        for cell, tree in zip(self._program.cells, self._program.trees, strict=True):
            body = unfolded(tree.body if tree else [])
            kept = tuple(place for place, one in enumerate(body) if one in self.kept)
            is_whole = tree and kept and self.kept.issuperset(tree.body)
            yield cell if is_whole else cell._replace(statements=kept)

    def _grow(self, with_tryouts: bool) -> None:
        sets = {one: self._effects.sets(one) for one in self._statements}
        changes = {one: self._effects.changes(one) for one in sets.keys() - self._tryouts}
        not_data = {FILES, "random", self._bot, *self._effects.definitions}
        for one in self._tryouts:
            if with_tryouts and "input" not in scopes.reachable(reads(one), self._effects.uses):
                changes[one] = self._effects.changes(one, self._used_by_bot) - not_data
            else:
                sets[one], changes[one] = sets[one] - _loop_variables(one), set()
        known = {FILES, *dir(builtins), *(name for names in sets.values() for name in names)}
        while more := [
            one
            for one in sets.keys() - self.kept
            if (sets[one] | changes[one]) & self.names
            or changes[one] & SETUP_MODULES
            or ("*" in sets[one] and (self.names - known or self._overrides(one)))
            or (one not in self._tryouts and self.names & READS_ANY_NAME)
            or (one not in self._tryouts and self.names - known and reads(one) & READS_ANY_NAME)
            or (self.names & UNPICKLES and isinstance(one, ast.ClassDef))
            or (isinstance(one, ast.ImportFrom) and one.module == "__future__")
        ]:
            self.kept.update(more)
            # A loop sets its own variable, so it does not need other loops that use that name.
            self.names.update(*(reads(one) - _loop_variables(one) for one in more))

    def _overrides(self, star_import: ast.stmt) -> bool:
        texts = map(self._program.helper_text, scopes.modules_imported([star_import]))
        return any(seems_to_define(text, self.names) for text in texts)

    def _find_tryouts(self) -> Iterator[ast.stmt]:
        results: set[str] = set()
        for statement in self._statements:
            if isinstance(statement, Definition):
                continue
            read = scopes.globals_read(statement) - _loop_variables(statement)
            if self._runs_the_bot(statement) or read & results:
                results |= scopes.names_set(scopes.own_nodes(statement)) - {self._bot}
                yield statement
            else:
                results -= scopes.names_set(scopes.own_nodes(statement))

    def _runs_the_bot(self, statement: ast.stmt) -> bool:
        if isinstance(statement, ast.Assert):
            return True
        nodes = list(scopes.own_nodes(statement))
        if self._bot in scopes.names_set(nodes) | scopes.names_stored_into(nodes):
            return False
        through_others = scopes.globals_read(statement) - {self._bot}
        mentions = {node for node in nodes if isinstance(node, ast.Name) and node.id == self._bot}
        set_ups = {node for call in calls_in(nodes) for node in self._set_up_by(call)}
        reached = scopes.reachable(through_others, self._effects.uses)
        return bool(mentions - set_ups or self._players & reached)

    def _set_up_by(self, call: ast.Call) -> list[ast.expr]:
        """Return what a call sets up without playing it, as in `bot.train()` or `train(bot)`."""
        if isinstance(call.func, ast.Attribute):
            return [] if call.func.attr in BOT_METHODS else [call.func.value]
        function = self._effects.definitions.get(root_name(call))
        is_object = self._bot not in self._effects.definitions
        if not (is_object and isinstance(function, ast.FunctionDef)):
            return []
        inner, parameters = calls_in(ast.walk(function)), {one.arg for one in function.args.args}
        plays = set(map(called_name, inner)) & {*BOT_METHODS, *parameters}
        calls_others = set(map(root_name, inner)) & self._effects.definitions.keys()
        return [] if plays or calls_others else call.args


def modules_used(program: Program, bot: str) -> set[str]:
    """Return the modules that a bot needs. A contest script has no name, and runs whole."""
    return scopes.modules_imported(Slice(program, bot).kept if bot else program.statements)


def _loop_variables(statement: ast.stmt) -> set[str]:
    loops = (node for node in scopes.own_nodes(statement) if isinstance(node, ast.For))
    return scopes.names_set(node for loop in loops for node in ast.walk(loop.target))


def _leaves_folder(statement: ast.stmt) -> bool:
    """Return whether it moves to a folder of the student's machine, as Colab notebooks do."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(attr="chdir"), [ast.Constant(str(folder))])):
            return bool(PureWindowsPath(folder).anchor)
    return False
