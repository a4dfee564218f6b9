"""Recognises the top-level statements that try a bot out. All others are run.

A try-out asks the bot for a move, hands it to something that may, or starts a test runner.
A statement that uses a try-out's result counts as one too.
"""

import ast
from collections.abc import Iterable

from rps_widgets.runner.submissions import scopes
from rps_widgets.runner.submissions.scopes import Definition, globals_read, names_set_by, own_nodes
from rps_widgets.runner.submissions.sources import Program

MOVE_METHODS = {"choose", "move", "__call__"}
RUNNERS = {"spar", "check", "tournament", "grade", "RpsGame", "Arena", "testmod"}
RUNNER_MODULES = ("rps_widgets", "rps", "doctest")
TEST_RUNNERS = {"unittest.main", "pytest.main"}


class Tryouts:
    """The try-outs of one bot, and of the `rivals` that stand beside it in its program."""

    def __init__(self, program: Program, bot: str, rivals: Iterable[str] = ()) -> None:
        self._program, self._bot = program, bot
        self.used = scopes.reachable([bot], program.uses)
        """The globals that the bot reads, directly or not."""
        self._players = {bot} | ({*rivals} - self.used)
        self._data = self.used & self._variables()

    def versions(self) -> list[set[ast.stmt]]:
        """Return the statements to run: without the try-outs, and with those that may set it up.

        Reading cannot tell whether a try-out or a `__main__` block prepares the bot or spoils it.
        So if one names the bot's data, there are two versions, and playing them decides.
        """
        everything = list(scopes.unfolded(self._program.statements))
        plain = self._without_tryouts(scopes.unfolded(self._program.statements, with_main=False))
        set_ups = {node for node in everything if node not in plain and self.data_named(node)}
        if not set_ups:
            return [plain]
        full = self._without_tryouts(everything) | set_ups
        wanted: set[str] = set()
        for statement in reversed(everything):  # a set-up may need the result of an earlier try-out
            if statement in set_ups or (statement not in full and wanted & names_set_by(statement)):
                full.add(statement)
                wanted |= self._names_needed(statement)
        is_plain_complete = self.used & names_set_by(*set_ups) <= names_set_by(*plain)
        return [plain, full] if is_plain_complete else [full]

    def _without_tryouts(self, statements: Iterable[ast.stmt]) -> set[ast.stmt]:
        kept: set[ast.stmt] = set()
        known, results = set(self.used), set[str]()
        for statement in statements:
            is_optional = results and self._may_be_left_out(statement)
            uses_a_result = is_optional and results & self._names_needed(statement)
            if uses_a_result or self.is_tryout(statement):
                results |= names_set_by(statement) - known
            else:
                kept.add(statement)
                known |= (names := names_set_by(statement))
                results -= names
        return kept

    def _names_needed(self, statement: ast.stmt) -> set[str]:
        """Return the globals that it or its functions read, and that they do not set themselves."""
        calls = scopes.calls(own_nodes(statement))
        trees = [statement, *self._definitions_called(calls, self.used)]
        names = [node for node in scopes.walk(trees) if isinstance(node, ast.Name)]
        stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        return {name for tree in trees for name in globals_read(tree)} - stored

    def _may_be_left_out(self, statement: ast.stmt) -> bool:
        return not isinstance(statement, Definition) and self._bot not in names_set_by(statement)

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
                names = {item.id for item in items if isinstance(item, ast.Name)}
                return name not in self.used and bool(names & self._players)
        return False

    def _calls_reached(self, statement: ast.stmt) -> list[ast.Call]:
        """Return a statement's calls, and those in the functions and classes that it calls."""
        calls = scopes.calls(own_nodes(statement))
        inner = scopes.calls(scopes.walk(self._definitions_called(calls, self.used)))
        bots_parts = self.used - self._players
        return calls + [call for call in inner if scopes.root_name(call) not in bots_parts]

    def _definitions_called(self, calls: list[ast.Call], ignored: set[str]) -> list[Definition]:
        uses = {name: used for name, used in self._program.uses.items() if name not in ignored}
        names = scopes.reachable(map(scopes.root_name, calls), uses) - ignored
        return [node for name, node in self._program.definitions.items() if name in names]

    def _may_play(self, call: ast.Call) -> bool:
        root, last, own = scopes.root_name(call), _last_name(call), self._program.definitions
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
        named = scopes.reachable(globals_read(statement), uses) | names_set_by(statement)
        return named & self._data | scopes.names_stored_into(own_nodes(statement)) & self.used

    def _variables(self) -> set[str]:
        statements = list(scopes.unfolded(self._program.statements))
        changed = scopes.declared_global(*statements)
        return (names_set_by(*statements) | changed) - self._program.definitions.keys() - {"random"}


def _plays_an_argument(definition: Definition) -> bool:
    nodes = list(ast.walk(definition))
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    called = set(map(_last_name, scopes.calls(nodes)))
    return bool(called & (parameters | MOVE_METHODS | RUNNERS))


def _last_name(call: ast.Call) -> str:
    """Return `move` for `rival.move()`, and `play` for `play()`."""
    return call.func.attr if isinstance(call.func, ast.Attribute) else scopes.root_name(call)


def _names_passed(call: ast.Call) -> set[str]:
    """Return the names that are arguments, or items of arguments, as in `run([bot, "rival"])`."""
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    inside = (own_nodes(argument, ast.Attribute | ast.Subscript) for argument in arguments)
    return {node.id for nodes in inside for node in nodes if isinstance(node, ast.Name)}
