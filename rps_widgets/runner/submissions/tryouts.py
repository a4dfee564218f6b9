"""Recognises the top-level statements that try a bot out. All others are run.

A try-out asks the bot for a move, hands it to something that may, or starts a test runner.
What goes on with a try-out's result belongs to it.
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
        plain = self._without_tryouts(unfolded(self._program.statements, with_main=False))
        set_ups = {one for one in everything if one not in plain and self.data_named(one)}
        if not set_ups:
            return [plain]
        full = self._without_tryouts(everything) | set_ups
        wanted: set[str] = set()
        for one in reversed(everything):  # a set-up may need the result of an earlier try-out
            if one in set_ups or (one not in full and wanted & _names_set([one])):
                full.add(one)
                wanted |= self._names_needed(one)
        is_plain_complete = self.used & _names_set(set_ups) <= _names_set(plain)
        return [plain, full] if is_plain_complete else [full]

    def _without_tryouts(self, statements: Iterable[ast.stmt]) -> set[ast.stmt]:
        kept: set[ast.stmt] = set()
        known, results = set(self.used), set[str]()
        for one in statements:
            goes_on = results and self._may_be_left_out(one) and results & self._names_needed(one)
            if goes_on or self.is_tryout(one):
                results |= _names_set([one]) - known
            else:
                kept.add(one)
                known |= (names := _names_set([one]))
                results -= names
        return kept

    def _names_needed(self, statement: ast.stmt) -> set[str]:
        """Return the globals that it or its functions read, and that they do not set themselves."""
        nodes = [statement, *self._definitions_called(_calls(own_nodes(statement)), self.used)]
        names = [node for one in nodes for node in ast.walk(one) if isinstance(node, ast.Name)]
        stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        return {name for one in nodes for name in globals_read(one)} - stored

    def _may_be_left_out(self, statement: ast.stmt) -> bool:
        return not isinstance(statement, Definition) and self._bot not in _names_set([statement])

    def is_tryout(self, statement: ast.stmt) -> bool:
        return self._may_be_left_out(statement) and (
            self._lines_up_players(statement)
            or any(map(self._may_play, self._calls_reached(statement)))
        )

    def _lines_up_players(self, statement: ast.stmt) -> bool:
        """Return whether it is like `bots = [play, rival]`, and the bot has no use for the list."""
        match statement:
            case ast.Assign(
                [ast.Name(name)], ast.List(items) | ast.Tuple(items) | ast.Dict(_, items)
            ):
                names = {one.id for one in items if isinstance(one, ast.Name)}
                return name not in self.used and bool(names & self._players)
        return False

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
        if root in ("setattr", "vars") or not self._players & _names_passed(call):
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
