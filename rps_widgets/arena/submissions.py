"""Reads scripts and notebooks into cells of Python. Nothing here runs them."""

import ast
import json
import re
from collections.abc import Iterator
from importlib.util import decode_source
from pathlib import Path

from rps_widgets.arena.records import Cell

SUFFIXES = (".py", ".ipynb")
MAX_FILE_MB = 20  # a notebook carries its pictures

# The body of these cell magics is the student's Python. Kaggle's notebooks use %%writefile.
PYTHON_CELL_MAGIC = re.compile(r"\A(\s*)%%(time|capture|(write)?file\s.*\.py)\b.*")
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def submissions_in(folder: Path) -> list[Path]:
    """Return a folder's scripts and notebooks, without hidden files and `__init__.py`."""
    return sorted(
        path
        for path in folder.iterdir()
        if path.suffix.lower() in SUFFIXES
        and not path.name.startswith((".", "__", "~$"))
        and path.is_file()
    )


def read_cells(path: Path, label: str) -> tuple[Cell, ...]:
    """Return a submission's code, or raise ValueError with what its author should do."""
    try:
        if path.stat().st_size > MAX_FILE_MB * 10**6:
            raise ValueError(f"the file is over {MAX_FILE_MB} MB. Clear its outputs or its data.")
        content = path.read_bytes()
    except OSError as error:
        raise ValueError(f"the file cannot be read: {error.strerror}.") from error
    if path.suffix.lower() == ".ipynb":
        return without_tryouts(list(notebook_cells(content, label)))
    try:
        return (Cell(label, decode_source(content)),)
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise ValueError("the file is not UTF-8 text. Save it again as UTF-8.") from error


def notebook_cells(content: bytes, label: str) -> Iterator[Cell]:
    try:
        sources = {
            number: "".join(cell["source"])
            for number, cell in enumerate(json.loads(content)["cells"], start=1)
            if cell["cell_type"] == "code"
        }
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise ValueError("the file is not a whole notebook. Save it again in Jupyter.") from error
    for number, source in sources.items():
        yield Cell(f"{label}, cell {number}", plain_python(source))


def plain_python(source: str) -> str:
    """Turn a cell's magics into calls of `get_ipython()`, and keep each line's number."""
    if parse(source):
        return source
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

    source = PYTHON_CELL_MAGIC.sub(r"\1", source)
    blank_lines = source[: len(source) - len(source.lstrip())].count("\n")  # IPython drops these
    try:
        return "\n" * blank_lines + TransformerManager().transform_cell(source)
    except (SyntaxError, RuntimeError):
        return source  # the worker will report it, with Python's own message


def without_tryouts(cells: list[Cell]) -> tuple[Cell, ...]:
    """Leave out the cells below the last definition, unless they set a name that the bot needs.

    Such cells try the bot out: they show a game, or run a tournament of their own.
    """
    trees = [parse(cell.source) for cell in cells]
    needed, last = {"play", "player", "agent"}, None
    for place, tree in enumerate(trees):
        if tree is None:
            last = place  # it may be the bot's own cell, so its syntax error must be told
            continue
        for definition in (node for node in ast.walk(tree) if isinstance(node, DEFINITIONS)):
            last = place
            needed |= names_in(definition, ast.Load) - names_in(definition, ast.Store)
    if last is None:
        return tuple(cells)
    kept = []
    for cell, tree in reversed(list(zip(cells, trees, strict=True))[last + 1 :]):
        if tree and needed & names_set_by(tree):
            kept.append(cell)
            needed |= names_in(tree, ast.Load)
    return (*cells[: last + 1], *reversed(kept))


def names_in(tree: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def names_set_by(tree: ast.AST) -> set[str]:
    aliases = [node for node in ast.walk(tree) if isinstance(node, ast.alias)]
    return names_in(tree, ast.Store) | {(a.asname or a.name).partition(".")[0] for a in aliases}


def parse(source: str) -> ast.Module | None:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
