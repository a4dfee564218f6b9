"""Picks the statements of a notebook that its bot needs, and leaves out the try-outs.

A statement is needed if it sets or changes a name that the bot reads, directly or through other
needed statements. A try-out calls the bot or hands it on, or uses what came of that.
"""

import ast
import builtins
from collections.abc import Iterator

from rps_widgets.arena.reading import scopes
from rps_widgets.arena.reading.scopes import Definition, Function, root_name

BOT_METHODS = {"choose", "observe", "move", "learn"}
# A library's function is taken to change nothing, unless it has one of these names.
CHANGES_ITS_MODULE = {"seed", "manual_seed", "set_seed", "chdir", "append", "insert"}
CHANGES_ITS_ARGUMENT = {"shuffle", "setattr", "heappush", "heapify", "insort", "fill_diagonal"}
SETS_UP = {"sys", "os"}  # a change to these can decide what an import or a file's name means
READS_ANY_NAME = {"globals", "eval", "exec"}


class Slicer:
    def __init__(self, statements: list[ast.stmt], bot: str) -> None:
        self._statements = [one for one in statements if not scopes.is_main_guard(one)]
        self._bot = bot
        self._uses = scopes.uses_by_name(statements)
        nodes = list(scopes.top_level(statements))
        self._aliases = scopes.aliases(nodes)
        self._modules = scopes.names_set(node for node in nodes if isinstance(node, ast.alias))
        self._definitions = {node.name: node for node in nodes if isinstance(node, Definition)}

    def needed(self) -> tuple[set[ast.stmt], set[str]]:
        """Return the statements to run, and the names that they read."""
        tryouts = set(self._tryouts())
        sets = {one: self._sets(one) for one in self._statements}
        changes = {one: set() if one in tryouts else self._changes(one) for one in sets}
        known = {*dir(builtins), *(name for names in sets.values() for name in names)}
        kept: set[ast.stmt] = set()
        names = {self._bot}
        while more := [
            one
            for one in sets
            if one not in kept
            and (
                (sets[one] | changes[one]) & names
                or changes[one] & SETS_UP
                or ("*" in sets[one] and names - known)
                or (names & READS_ANY_NAME and one not in tryouts)
                or (isinstance(one, ast.ImportFrom) and one.module == "__future__")
            )
        ]:
            kept.update(more)
            names = names.union(*map(scopes.globals_read, more))
        return kept, names

    def _sets(self, statement: ast.stmt) -> set[str]:
        nodes = list(scopes.own_nodes(statement))
        return scopes.names_set(nodes) | self._with_aliases(scopes.names_stored_into(nodes))

    def _with_aliases(self, names: set[str]) -> set[str]:
        return scopes.reachable(names, self._aliases) - (self._modules - names)

    def _tryouts(self) -> Iterator[ast.stmt]:
        results: set[str] = set()
        for statement in self._statements:
            if isinstance(statement, Definition):
                continue
            if self._runs_the_bot(statement) or scopes.globals_read(statement) & results:
                results |= scopes.names_set(scopes.own_nodes(statement)) - {self._bot}
                yield statement
            else:
                results -= scopes.names_set(scopes.own_nodes(statement))

    def _runs_the_bot(self, statement: ast.stmt) -> bool:
        match statement:
            case ast.Assert():
                return True
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(self._bot), method))):
                return method in BOT_METHODS  # any other, such as `train`, sets it up
        read = scopes.globals_read(statement)
        return self._bot in scopes.reachable(read, self._uses) and self._bot not in self._sets(
            statement
        )

    def _changes(self, statement: ast.stmt) -> set[str]:
        """Return the names whose values a statement's calls may change."""
        calls = [node for node in scopes.own_nodes(statement) if isinstance(node, ast.Call)]
        if isinstance(statement, Definition):  # a decorator may register the function somewhere
            calls = [ast.Call(one, [], []) for one in statement.decorator_list]
        changed = {name for call in calls for name in self._changed_by(call)}
        called = scopes.reachable(map(root_name, calls), self._uses) & self._definitions.keys()
        for name in called:
            functions = (n for n in ast.walk(self._definitions[name]) if isinstance(n, Function))
            changed = changed.union(*map(self._globals_changed, functions))
        return self._with_aliases(changed)

    def _changed_by(self, call: ast.Call) -> Iterator[str]:
        root = root_name(call)
        function = call.func.attr if isinstance(call.func, ast.Attribute) else root
        is_method = isinstance(call.func, ast.Attribute) and root not in self._modules
        if is_method or function in CHANGES_ITS_MODULE:
            yield root
        if function in CHANGES_ITS_ARGUMENT or self._changes_an_argument(function):
            yield from map(root_name, [*call.args, *(one.value for one in call.keywords)])

    def _changes_an_argument(self, name: str) -> bool:
        function = self._definitions.get(name)
        if not isinstance(function, Function):
            return False
        nodes = list(scopes.body_nodes(function))
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        touched = scopes.names_stored_into(nodes) | set(map(root_name, calls))
        handed_on = any(root_name(call) in self._definitions for call in calls)
        return handed_on or bool(touched & {argument.arg for argument in function.args.args})

    def _globals_changed(self, function: Function) -> set[str]:
        nodes = list(scopes.body_nodes(function))
        calls = (node for node in nodes if isinstance(node, ast.Call))
        changed = scopes.names_stored_into(nodes).union(*map(self._changed_by, calls))
        return (changed - scopes.local_names(function)) | scopes.declared_global(function)
