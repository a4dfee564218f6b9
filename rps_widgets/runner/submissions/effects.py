"""Which global names a statement may set or change, found without running it."""

import ast
import builtins
import sys
from collections.abc import Container, Iterable, Iterator
from functools import cache

from rps_widgets.runner.submissions import scopes
from rps_widgets.runner.submissions.scopes import Definition, Function, reachable, root_name

# A function of these libraries is taken to change nothing, unless it has one of the names below.
LIBRARIES = {
    *sys.stdlib_module_names,
    *("numpy", "pandas", "scipy", "sklearn", "matplotlib", "seaborn", "plotly", "tqdm", "torch"),
    *("IPython", "ipywidgets", "google", "kaggle_environments", "rps_widgets"),
}
CHANGES_ITS_MODULE = ("seed", "chdir", "append", "insert", "setrecursionlimit")
CHANGES_NOTHING = {"index", "count", "get", "keys", "values", "items", "copy", "lower", "format"}
CHANGES_ITS_ARGUMENT = {
    *("shuffle", "setattr", "heappush", "heappop", "heapify", "insort", "next"),
    *("fill_diagonal", "at", "put", "copyto", "place"),
}
FILES = "the files"  # a made-up global that stands for the files in the bot's folder
WRITES_FILES = ("write", "dump", "save", "to_csv", "to_json", "to_pickle", "mkdir", "makedirs")
CHANGES_FILES, SHELL_MODULES = {"extract", "extractall", "system"}, {"shutil", "subprocess"}
READS_FILES = ("open", "read", "load", "genfromtxt")


class Effects:
    def __init__(self, statements: list[ast.stmt]) -> None:
        nodes = list(scopes.top_level(statements))
        self.uses = scopes.uses_by_name(statements)
        self.definitions = {node.name: node for node in nodes if isinstance(node, Definition)}
        self._imported = scopes.names_set(node for node in nodes if isinstance(node, ast.alias))
        self._libraries = {name for node in nodes for name in _library_names(node)}
        self._aliases: dict[str, set[str]] = {}
        for node in nodes:
            self._note_aliases(node)
        self._cached_globals_changed = cache(self._globals_changed)

    def sets(self, statement: ast.stmt) -> set[str]:
        nodes = list(scopes.own_nodes(statement))
        return scopes.names_set(nodes) | reachable(scopes.names_stored_into(nodes), self._aliases)

    def changes(self, statement: ast.stmt, ignoring: Container[str] = ()) -> set[str]:
        """Return the names whose values a statement's calls may change."""
        calls = calls_in(scopes.own_nodes(statement))
        if isinstance(statement, Definition):  # a decorator may register the function somewhere
            calls = [ast.Call(one, [], []) for one in statement.decorator_list]
        changed = {name for call in calls for name in self._changed_by(call)}
        called = set(map(root_name, calls))
        if {"map", "Thread"} & set(map(called_name, calls)):  # these call what they are given
            called |= scopes.globals_read(statement)
        for name in reachable(called, self.uses) & self.definitions.keys():
            if name not in ignoring:
                functions = (n for n in ast.walk(self.definitions[name]) if isinstance(n, Function))
                changed = changed.union(*map(self._cached_globals_changed, functions))
        return reachable(changed, self._aliases)

    def _note_aliases(self, node: ast.AST) -> None:
        """Record names that may refer to the same object, as after `row = table[0]`."""
        match node:
            case ast.Assign([target, *_], value) | ast.For(target, value):
                if root_name(value) not in self._libraries:
                    shared = scopes.globals_read(value) - self._libraries - set(dir(builtins))
                    for name in scopes.names_set(ast.walk(target)):
                        self._aliases.setdefault(name, set()).update(shared - {*self.definitions})
            case ast.ImportFrom(names=aliases) if not _library_names(node):
                together = scopes.names_set(aliases)  # one module's functions share its globals
                self._aliases |= {name: set(together) for name in together}

    def _changed_by(self, call: ast.Call) -> Iterator[str]:
        root, function = root_name(call), called_name(call)
        is_students_module = root in self._imported - self._libraries
        may_change = isinstance(call.func, ast.Attribute) and function not in CHANGES_NOTHING
        is_method = may_change and root not in self._imported
        if is_method or is_students_module or function.endswith(CHANGES_ITS_MODULE):
            yield root
        if function.startswith(WRITES_FILES) or function in CHANGES_FILES or root in SHELL_MODULES:
            yield FILES
        if is_students_module or function in CHANGES_ITS_ARGUMENT or self._changes_args(function):
            yield from map(root_name, [*call.args, *(one.value for one in call.keywords)])

    def _changes_args(self, name: str) -> bool:
        """Return whether a function of the program may change an argument."""
        function = self.definitions.get(name)
        if not isinstance(function, Function):
            return function is not None  # any class's constructor may
        nodes = list(scopes.body_nodes(function))
        called = set(map(root_name, calls_in(nodes)))
        touched, own_calls = scopes.names_stored_into(nodes) | called, called & {*self.definitions}
        return bool(own_calls or touched & {argument.arg for argument in function.args.args})

    def _globals_changed(self, function: Function) -> set[str]:
        nodes = list(scopes.body_nodes(function))
        changed = scopes.names_stored_into(nodes).union(*map(self._changed_by, calls_in(nodes)))
        return (changed - scopes.local_names(function)) | scopes.declared_global(function)


def reads(statement: ast.stmt) -> set[str]:
    reads_files = any(called_name(c).startswith(READS_FILES) for c in calls_in(ast.walk(statement)))
    return scopes.globals_read(statement) | ({FILES} if reads_files else set())


def calls_in(nodes: Iterable[ast.AST]) -> list[ast.Call]:
    return [node for node in nodes if isinstance(node, ast.Call)]


def called_name(call: ast.Call) -> str:
    return call.func.attr if isinstance(call.func, ast.Attribute) else root_name(call)


def _library_names(node: ast.AST) -> set[str]:
    match node:
        case ast.Import(aliases):
            return scopes.names_set(a for a in aliases if a.name.partition(".")[0] in LIBRARIES)
        case ast.ImportFrom(str(module), aliases) if module.partition(".")[0] in LIBRARIES:
            return scopes.names_set(aliases)
    return set()
