"""Picks the statements of a notebook that its bot needs, and leaves out the try-outs.

A statement is needed if it sets or changes a name that the bot reads, directly or through other
needed statements. A try-out calls the bot or hands it on, or uses what came of that.
"""

import ast
import builtins
from collections.abc import Iterator
from pathlib import PureWindowsPath

from rps_widgets.arena.reading import scopes
from rps_widgets.arena.reading.effects import FILES, Effects, called_name, calls_in, reads
from rps_widgets.arena.reading.scopes import Definition, root_name

BOT_METHODS = {"choose", "observe", "move", "learn"}
SETS_UP = {"sys", "os"}  # a change to these can decide what an import or a file's name means
READS_ANY_NAME = {"globals", "eval", "exec"}


class Slice:
    """The statements that are `kept` for a bot, and the `names` that they read."""

    def __init__(self, statements: list[ast.stmt], bot: str) -> None:
        self._all, self._bot, self._effects = statements, bot, Effects(statements)
        self._statements = [
            one for one in statements if not scopes.is_main_guard(one) and not _leaves_folder(one)
        ]
        self._tryouts = set(self._find_tryouts())
        self.kept: set[ast.stmt] = set()
        self.names = {bot}
        self._grow()

    def doubts(self) -> dict[ast.stmt, set[str]]:
        """Return the statements that are left out, yet change by themselves what the bot reads."""
        effects, bots_own = self._effects, scopes.reachable([self._bot], self._effects.uses)
        data = self.names - effects.definitions.keys() - {self._bot, FILES, "random"}
        left_out = (
            one
            for one in self._all
            if one not in self.kept and (one in self._tryouts or scopes.is_main_guard(one))
        )
        changed = {one: (effects.sets(one) | effects.changes(one, bots_own)) for one in left_out}
        return {one: names & data for one, names in changed.items() if names & data}

    def _grow(self) -> None:
        sets = {one: self._effects.sets(one) for one in self._statements}
        sets |= {one: sets[one] - _loop_variables(one) for one in self._tryouts}
        changes = {
            one: set() if one in self._tryouts else self._effects.changes(one) for one in sets
        }
        known = {FILES, *dir(builtins), *(name for names in sets.values() for name in names)}
        while more := [
            one
            for one in sets
            if one not in self.kept
            and (
                (sets[one] | changes[one]) & self.names
                or changes[one] & SETS_UP
                or ("*" in sets[one] and self.names - known)
                or (self.names & READS_ANY_NAME and one not in self._tryouts)
                or (isinstance(one, ast.ImportFrom) and one.module == "__future__")
            )
        ]:
            self.kept.update(more)
            # A loop's variable is its own, whatever other loops have used the same name.
            self.names.update(*(reads(one) - _loop_variables(one) for one in more))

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
        return bool(mentions - set_ups) or self._bot in scopes.reachable(
            through_others, self._effects.uses
        )

    def _set_up_by(self, call: ast.Call) -> list[ast.expr]:
        """Return what a call prepares and does not play, as in `bot.train()` or `train(bot)`."""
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


def _loop_variables(statement: ast.stmt) -> set[str]:
    loops = (node for node in scopes.own_nodes(statement) if isinstance(node, ast.For))
    return scopes.names_set(node for loop in loops for node in ast.walk(loop.target))


def _leaves_folder(statement: ast.stmt) -> bool:
    """Return whether it moves to a folder of the student's machine, as Colab notebooks do."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(attr="chdir"), [ast.Constant(str(folder))])):
            return bool(PureWindowsPath(folder).anchor)
    return False
