"""Which global names a piece of code reads, sets and changes."""

import ast
from collections.abc import Iterable, Iterator
from typing import Any

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def own_nodes(node: ast.AST, skip_inside: Any = Function | Definition) -> Iterator[ast.AST]:
    """Yield a node and its descendants, but not the insides of functions and classes."""
    stack = [node]
    while stack:
        yield (current := stack.pop())
        if not isinstance(current, skip_inside):
            stack += reversed(list(ast.iter_child_nodes(current)))


def body_nodes(function: Function) -> Iterator[ast.AST]:
    body = function.body if isinstance(function.body, list) else [function.body]
    return (node for statement in body for node in own_nodes(statement))


def names_set(nodes: Iterable[ast.AST]) -> set[str]:
    """Return the names that these nodes assign, define or import."""
    names: set[str] = set()
    nodes = list(nodes)
    targets = (node.target for node in nodes if isinstance(node, ast.comprehension))
    loop_variables = set(walk(targets))  # these are local
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store() | ast.Del()) if node not in loop_variables:
                names.add(name)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                names.add(node.name)
            case ast.alias(name, alias):
                names.add((alias or name).partition(".")[0])
    return names


def names_set_by(*statements: ast.AST) -> set[str]:
    return names_set(node for statement in statements for node in own_nodes(statement))


def walk(trees: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yield the nodes of several trees, at any depth."""
    return (node for tree in trees for node in ast.walk(tree))


def declared_global(*trees: ast.AST) -> set[str]:
    return {name for node in walk(trees) if isinstance(node, ast.Global) for name in node.names}


def local_names(function: Function) -> set[str]:
    arguments = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    return (arguments | names_set(body_nodes(function))) - declared_global(function)


def globals_read(node: ast.AST) -> set[str]:
    """Return the globals that a piece of code reads, now or when its functions are called."""
    names: set[str] = set()
    stack: list[tuple[ast.AST, set[str]]] = [(node, set())]
    while stack:
        current, local = stack.pop()
        if isinstance(current, ast.Name) and isinstance(current.ctx, ast.Load):
            names |= {current.id} - local
        elif isinstance(current, ast.Global):
            names.update(current.names)
        inner = local | local_names(current) if isinstance(current, Function) else local
        # A parameter's default is read where the function is defined.
        stack += (
            (child, local if isinstance(child, ast.arguments) else inner)
            for child in ast.iter_child_nodes(current)
        )
    return names


def root_name(node: ast.AST) -> str:
    """Return the name that an expression starts with: `table` for `table["a"].items()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def calls(nodes: Iterable[ast.AST]) -> list[ast.Call]:
    return [node for node in nodes if isinstance(node, ast.Call)]


def asks_for_input(value: ast.expr) -> bool:
    """Return whether it calls `input`. That fails, so `play = input()` replaces nothing."""
    return any(root_name(call) == "input" for call in calls(own_nodes(value)))


def names_stored_into(nodes: Iterable[ast.AST]) -> set[str]:
    """Return the names of which an item or an attribute is set, as in `plan["move"] = 1`."""
    parts = (node for node in nodes if isinstance(node, ast.Attribute | ast.Subscript))
    return {root_name(node) for node in parts if not isinstance(node.ctx, ast.Load)}


def unfolded(statements: Iterable[ast.stmt], with_main: bool = True) -> Iterator[ast.stmt]:
    """Yield the statements, with those inside a `__main__` block in place of the block.

    The reader and the worker both number a cell's statements in this order.
    """
    for statement in statements:
        if isinstance(statement, ast.If) and _is_main(statement.test):
            yield from statement.body if with_main else []
            yield from statement.orelse
        else:
            yield statement


def _is_main(test: ast.expr) -> bool:
    match test:
        case ast.Compare(left, [ast.Eq()], [right]):
            return {ast.unparse(left), ast.unparse(right)} == {"__name__", "'__main__'"}
    return False


def top_level(statements: Iterable[ast.stmt]) -> Iterator[ast.AST]:
    """Yield the nodes that run when a program is loaded, in the order of its text."""
    for statement in unfolded(statements, with_main=False):
        yield from own_nodes(statement)


def reachable(start: Iterable[str], uses: dict[str, set[str]]) -> set[str]:
    """Return the names in `start`, and all that they use, directly or not."""
    found, stack = set(), list(start)
    while stack:
        if (name := stack.pop()) not in found:
            found.add(name)
            stack += uses.get(name, ())
    return found


def uses_by_name(statements: Iterable[ast.stmt]) -> dict[str, set[str]]:
    """Return, for each global, the globals that its definition or its value reads."""
    uses: dict[str, set[str]] = {}
    for node in top_level(statements):
        if isinstance(node, Definition):
            uses[node.name] = globals_read(node)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for name in names_set_by(node) | names_stored_into(own_nodes(node)):
                uses[name] = uses.get(name, set()) | globals_read(node)
    return uses


def modules_imported(statements: Iterable[ast.stmt]) -> set[str]:
    """Return every part of every module's name that is imported, at any depth."""
    names: set[str] = set()
    for node in walk(statements):
        if isinstance(node, ast.Import):
            names.update(part for alias in node.names for part in alias.name.split("."))
        elif isinstance(node, ast.ImportFrom):
            names.update((node.module or "").split("."))
            if node.level:  # `from . import tools` names its modules after the `import`
                names.update(alias.name for alias in node.names)
    return names - {""}
