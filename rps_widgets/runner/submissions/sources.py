"""Reads a script or a notebook into programs: cells of Python that share their globals."""

import ast
import json
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path, PurePosixPath

from rps_widgets.runner.records import Cell
from rps_widgets.runner.seeds import fingerprint
from rps_widgets.runner.submissions import scopes

SUFFIXES = (".py", ".ipynb")
MAX_FILE_MB = 20  # this leaves room for a notebook's pictures
MIN_TABLE_NODES = 1000
TABLES = (ast.List, ast.Tuple, ast.Set, ast.Dict)
TABLE_PARTS = (*TABLES, ast.Constant, ast.Name, ast.Load, ast.UnaryOp, ast.USub)

WRITEFILE = re.compile(r"\A(\s*)%%(?:write)?file[ \t]+(-a[ \t]+|--append[ \t]+)?(\S.*)")
# These magics only measure or hide the Python that follows them.
WRAPPING_MAGIC = re.compile(r"\A(\s*)%%(?:time|capture)\b.*|^([ \t]*)%time[ \t]+", re.MULTILINE)
RUN_MAGIC = re.compile(r"^%run[ \t]+(?:-i[ \t]+)?(?:\./)?(\w+)\.py[ \t]*$", re.MULTILINE)
# Jupyter takes these words for magics even without their %.
BARE_MAGIC = re.compile(
    r"^(?=(?:pip3?|conda|mamba|cd|ls|cat|cp|mv|rm|mkdir|env|run|matplotlib|load_ext|autoreload"
    r"|config|time|timeit)[ \t]+[\w./~'\"-])",
    re.MULTILINE,
)


class UnreadableError(ValueError):
    """A file cannot be read. The message says what its author should do."""


@dataclass(eq=False)
class Program:
    """A script, a notebook's own cells, or a file that a notebook writes."""

    folder: Path
    path: PurePosixPath  # within the submission's folder
    cells: list[Cell]
    written_by: PurePosixPath | None = None  # the notebook whose %%writefile makes this file
    written: tuple[tuple[str, str], ...] = ()  # the name and text of all that the notebook writes
    overwritten: tuple[Cell, ...] = ()  # the cells that wrote this file before

    @cached_property
    def trees(self) -> list[ast.Module | None]:
        """Each cell's syntax tree, or None if the cell has a syntax error."""
        return [parse(cell.source, self.path.suffix.lower() == ".py") for cell in self.cells]

    @property
    def parsed_cells(self) -> list[tuple[Cell, ast.Module | None]]:
        return list(zip(self.cells, self.trees, strict=True))

    @property
    def statements(self) -> list[ast.stmt]:
        return [statement for tree in self.trees if tree for statement in tree.body]

    @cached_property
    def uses(self) -> dict[str, set[str]]:
        return scopes.uses_by_name(self.statements)

    @cached_property
    def definitions(self) -> dict[str, scopes.Definition]:
        nodes = scopes.top_level(self.statements)
        return {node.name: node for node in nodes if isinstance(node, scopes.Definition)}

    @property
    def broken_cells(self) -> list[Cell]:
        return [cell for cell, tree in self.parsed_cells if tree is None]

    @property
    def label(self) -> str:
        return f"{self.path.name} of {self.written_by}" if self.written_by else str(self.path)


def read_programs(folder: Path, path: PurePosixPath) -> list[Program]:
    """Return the file's own program, and then those that it writes. Raise `UnreadableError`."""
    file = folder / path
    try:
        if file.stat().st_size > MAX_FILE_MB * 10**6:
            raise UnreadableError(f"the file is over {MAX_FILE_MB} MB. Clear its outputs or data.")
        content = file.read_bytes()
    except OSError as error:
        raise UnreadableError(f"the file cannot be read: {error.strerror}.") from error
    if path.suffix.lower() == ".ipynb":
        return _notebook_programs(folder, path, _code_cells(content, path.name))
    try:
        return [Program(folder, path, [Cell(path.name, decode_source(content))])]
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise UnreadableError("the file is not UTF-8 text. Save it again as UTF-8.") from error


def _code_cells(content: bytes, filename: str) -> list[Cell]:
    try:
        return [
            Cell(f"{filename}, cell {number}", "".join(cell["source"]).replace("\r\n", "\n"))
            for number, cell in enumerate(json.loads(content)["cells"], start=1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        message = "the file is damaged, or is not a notebook. Save it again in Jupyter."
        raise UnreadableError(message) from error


def _notebook_programs(folder: Path, path: PurePosixPath, cells: list[Cell]) -> list[Program]:
    own: list[Cell] = []
    files: dict[str, list[Cell]] = {}
    overwritten: dict[str, tuple[Cell, ...]] = {}
    for cell in cells:
        if magic := WRITEFILE.match(cell.source):
            name = PurePosixPath(magic[3].strip().strip("'\"").replace("\\", "/")).name
            earlier = files.pop(name, []) if magic[2] else []
            overwritten[name] = (*overwritten.get(name, ()), *files.get(name, ()))
            # The magic's line stays as a blank one, so that messages count lines as the cell does.
            files[name] = [*earlier, cell._replace(source=WRITEFILE.sub(r"\1", cell.source))]
        else:
            own.append(cell._replace(source=plain_python(cell.source)))
    written = tuple(
        (name, "".join(part.source.lstrip().rstrip("\n") + "\n" for part in parts))
        for name, parts in files.items()
        if name.strip(".")
    )
    scripts = (
        Program(folder, path.with_name(name), files[name], path, written, overwritten[name])
        for name, _ in written
        if name.endswith(".py")
    )
    return [Program(folder, path, own, written=written), *scripts]


def plain_python(source: str) -> str:
    """Turn a cell's magics into calls of `get_ipython()`, and keep each line's number."""
    if parse(source):
        return source
    from IPython.core.inputtransformer2 import TransformerManager  # importing it is slow

    source = WRAPPING_MAGIC.sub(r"\1\2", BARE_MAGIC.sub("%", source))
    source = RUN_MAGIC.sub(r"from \1 import *", source)
    blank_lines = source[: len(source) - len(source.lstrip())].count("\n")  # IPython drops these
    try:
        return "\n" * blank_lines + TransformerManager().transform_cell(source)
    except (SyntaxError, RuntimeError, IndexError):
        return source  # the worker will report it, with Python's own message


def parse(source: str, is_script: bool = False) -> ast.Module | None:
    """Return the syntax tree, or None if Python cannot compile it."""
    try:
        with warnings.catch_warnings(action="ignore"):  # such as the warning for "\d" in a string
            tree = ast.parse(source)
            _shorten_tables(tree)
            compile(tree, "", "exec", 0 if is_script else ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except (SyntaxError, ValueError):
        return None
    return tree


def _shorten_tables(tree: ast.Module) -> None:
    """Replace each big literal with its hash and its names, so that walking the tree is fast."""
    for table in scopes.own_nodes(tree, skip_inside=()):
        nodes = list(ast.walk(table)) if isinstance(table, TABLES) else []
        if len(nodes) > MIN_TABLE_NODES and all(isinstance(node, TABLE_PARTS) for node in nodes):
            names = {node.id: node for node in nodes if isinstance(node, ast.Name)}
            digest = fingerprint([getattr(node, "value", 0) for node in nodes])
            items = [ast.copy_location(ast.Constant(digest), table), *names.values()]
            vars(table).update(keys=items, values=items, elts=items)


def seems_to_define(source: str, names: Iterable[str]) -> bool:
    """Return whether a text, which need not be valid Python, defines or changes one of `names`."""
    name = f"(?:{'|'.join(names) or '(?!)'})"
    pattern = rf"^[ \t]*(?:(?:def|class)\s+{name}\b|{name}\s*(?:[-+]?=(?!=)|\[|\.\w))"
    return bool(re.search(pattern, source, re.MULTILINE))
