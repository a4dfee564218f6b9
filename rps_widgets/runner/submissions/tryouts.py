"""Recognises the top-level statements that try a bot out. All others are run.

A try-out asks the bot for a move, hands it to something that may, or starts a test runner.
"""

import ast
from collections.abc import Iterable

from rps_widgets.runner.records import Cell
from rps_widgets.runner.submissions import scopes
from rps_widgets.runner.submissions.main_block import unfolded
from rps_widgets.runner.submissions.scopes import Definition, globals_read, own_nodes, reachable
from rps_widgets.runner.submissions.sources import Program

MOVE_METHODS = {"choose", "move", "__call__"}
RUNNERS = {"spar", "check", "tournament", "grade", "RpsGame", "Arena", "testmod"}
RUNNER_MODULES = ("rps_widgets", "rps", "doctest")
TEST_RUNNERS = {"unittest.main", "pytest.main"}


class Tryouts:
    """The try-outs of one bot, and of the `rivals` that stand beside it in its program."""

    def __init__(self, program: Program, bot: str, rivals: Iterable[str] = ()) -> None:
        self._program, self._bot = program, bot
        self.used = reachable([bot], program.uses)
        """The globals that the bot reads, directly or not."""
        self._players = {bot} | ({*rivals} - self.used)
        self._data = self.used & self._variables()

    def versions(self) -> list[set[ast.stmt]]:
        """Return the statements to run: without the try-outs, and with those that may set it up.

        Reading cannot tell whether a try-out or a `__main__` block prepares the bot or spoils it.
        So if one names the bot's data, there are two versions, and playing them decides.
        """
        everything = list(unfolded(self._program.statements))
        imported = unfolded(self._program.statements, with_main=False)
        plain = {one for one in imported if not self.is_tryout(one)}
        set_ups = {one for one in everything if one not in plain and self.data_named(one)}
        if not set_ups:
            return [plain]
        full = {one for one in everything if one in set_ups or not self.is_tryout(one)}
        is_plain_complete = self.used & _names_set(set_ups) <= _names_set(plain)
        return [plain, full] if is_plain_complete else [full]

    def is_tryout(self, statement: ast.stmt) -> bool:
        if isinstance(statement, Definition) or self._bot in _names_set([statement]):
            return False
        return any(map(self._may_play, self._calls_reached(statement)))

    def _calls_reached(self, statement: ast.stmt) -> list[ast.Call]:
        """Return a statement's calls, and those in the functions and classes that it calls."""
        calls = _calls(own_nodes(statement))
        return calls + [
            call
            for one in self._definitions_called(calls, self.used)
            for call in _calls(ast.walk(one))
            if scopes.root_name(call) not in self.used - self._players
        ]

    def _definitions_called(self, calls: list[ast.Call], ignored: set[str]) -> list[Definition]:
        uses = {name: used for name, used in self._program.uses.items() if name not in ignored}
        names = reachable(map(scopes.root_name, calls), uses) - ignored
        return [one for name, one in self._program.definitions.items() if name in names]

    def _may_play(self, call: ast.Call) -> bool:
        root, own = scopes.root_name(call), self._program.definitions
        last = call.func.attr if isinstance(call.func, ast.Attribute) else root
        is_runner = last in RUNNERS and root in (last, *RUNNER_MODULES) and root not in own
        is_a_move = last in MOVE_METHODS and root not in (last, *self.used) and not call.args
        if is_runner or is_a_move or f"{root}.{last}" in TEST_RUNNERS:
            return True
        if root in self._players:  # but `bot.train()` and `bot = Bot()` only set it up
            is_made = isinstance(own.get(root), ast.ClassDef) and last == root
            return last in MOVE_METHODS or (last == root and not is_made)
        if root == "setattr" or not self._players & _names_passed(call):
            return False
        definitions = self._definitions_called([call], set())
        return root not in own or any(map(_plays_an_argument, definitions))

    def data_named(self, statement: ast.stmt) -> set[str]:
        """Return the bot's variables that it names, other than by calling the bot."""
        uses = {name: used for name, used in self._program.uses.items() if name != self._bot}
        named = reachable(globals_read(statement), uses) | _names_set([statement])
        return named & self._data | scopes.names_stored_into(own_nodes(statement)) & self.used

    def _variables(self) -> set[str]:
        statements = list(unfolded(self._program.statements))
        changed = {name for one in statements for name in scopes.declared_global(one)}
        return (_names_set(statements) | changed) - self._program.definitions.keys() - {"random"}


def cells_with(program: Program, statements: set[ast.stmt]) -> list[Cell]:
    """Return the program's cells, each with the places of those of `statements` that are in it."""
    return [
        cell._replace(
            statements=tuple(n for n, one in enumerate(unfolded(tree.body)) if one in statements)
        )
        if tree
        else cell
        for cell, tree in zip(program.cells, program.trees, strict=True)
    ]


def _plays_an_argument(definition: Definition) -> bool:
    nodes = list(ast.walk(definition))
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    called = (call.func for call in _calls(nodes))
    names = {
        one.attr if isinstance(one, ast.Attribute) else scopes.root_name(one) for one in called
    }
    return bool(names & (parameters | MOVE_METHODS | RUNNERS))


def _names_passed(call: ast.Call) -> set[str]:
    """Return the names that are arguments, or items of arguments, as in `run([bot, "rival"])`."""
    arguments = [*call.args, *(one.value for one in call.keywords)]
    inside = (own_nodes(one, ast.Attribute | ast.Subscript) for one in arguments)
    return {node.id for nodes in inside for node in nodes if isinstance(node, ast.Name)}


def _calls(nodes: Iterable[ast.AST]) -> list[ast.Call]:
    return [node for node in nodes if isinstance(node, ast.Call)]


def _names_set(statements: Iterable[ast.stmt]) -> set[str]:
    return scopes.names_set(node for one in statements for node in own_nodes(one))
