"""Runs a submission's top level statement by statement, and goes on after one that fails."""

import __future__

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import CodeType, FrameType
from typing import Any, NamedTuple, NoReturn

from rps_widgets.runner.loading import side_effects
from rps_widgets.runner.loading.remarks import Remarks
from rps_widgets.runner.records import Cell, Entrant, LineRange, UnplayableError
from rps_widgets.runner.submissions.scopes import names_set_by, unfolded

IS_COROUTINE = 0x80  # the flag of `inspect`, which is slow to import
MAX_PROMPTS = 3  # a statement that catches the error of `input()` may ask again without end
ANY_NAME = "*"


class CompiledStatement(NamedTuple):
    lines: LineRange
    code: CodeType
    names: set[str]  # those that it sets


class TopLevel:
    """One run of an entrant's cells, with `names` as their globals."""

    def __init__(self, entrant: Entrant, names: dict[str, Any], remarks: Remarks) -> None:
        self._entrant, self._names, self._remarks = entrant, names, remarks
        self._errors: dict[str, BaseException] = {}  # by each name that a failure left unset

    def run(self) -> object:
        """Return the bot. Raise the error that kept it from being defined."""
        path, bot = sys.path.copy(), self._entrant.bot
        for cell in self._entrant.cells:
            try:
                statements = _compiled(cell) if cell.statements != () else []
            except (SyntaxError, ValueError) as error:
                self._leave_out(
                    LineRange(cell.label, 1, len(cell.source.splitlines())), {""}, error
                )
            else:
                for statement in statements:
                    self._try(statement)
        if sys.path != path:  # helpers that it imports from there would be shared by its matches
            side_effects.note()
        if bot in self._errors:
            raise self._errors[bot]
        if bot not in self._names:
            raise UnplayableError(f"{bot} was not defined", "Define it outside any `if`.")
        return self._names[bot]

    def cause_of(self, error: BaseException) -> BaseException:
        """Return the failure that left a name unset, in lines of the NameError that it led to."""
        if type(error) is not NameError:
            return error
        return self._errors.get(error.name or "") or self._errors.get(ANY_NAME) or error

    def _try(self, statement: CompiledStatement) -> None:
        try:
            self._refuse_if_fatal(statement.lines)
            with _without_input(self._names["__builtins__"]):
                _run(statement.code, self._names)
        except (Exception, SystemExit) as error:
            self._leave_out(statement.lines, statement.names, error)
        else:
            for name in statement.names & self._errors.keys() - {ANY_NAME}:
                del self._errors[name]

    def _refuse_if_fatal(self, lines: LineRange) -> None:
        for cause, hint, label, line in self._entrant.fatal_lines:
            if label == lines.label and lines.first <= line <= lines.last:
                raise UnplayableError(cause, hint, label, line)

    def _leave_out(self, lines: LineRange, names: set[str], error: BaseException) -> None:
        error = self.cause_of(error)
        if isinstance(error, EOFError):  # `play = input("Again?")` is no new version of the bot
            names = names - ({self._entrant.bot} & self._names.keys())
        self._errors |= dict.fromkeys(names, error)
        self._remarks.left_out.append((lines, error))


def _run(code: CodeType, names: dict[str, Any]) -> None:
    result = eval(code, names)
    if code.co_flags & IS_COROUTINE:
        import asyncio

        asyncio.run(result)


def no_input(_prompt: object = "", /) -> NoReturn:
    raise EOFError("EOF when reading a line")


@contextmanager
def _without_input(builtins: dict[str, Any]) -> Iterator[None]:
    """Make `input()` fail, also where a notebook would answer it."""
    real_input, trace, prompts = builtins["input"], sys.gettrace(), 0

    def refuse_next_line(_frame: FrameType, event: str, _argument: object) -> Any:
        return no_input() if event == "line" else refuse_next_line

    def ask(_prompt: object = "", /) -> NoReturn:
        nonlocal prompts
        prompts += 1
        if prompts > MAX_PROMPTS:  # the callers' next line then fails, in an `except:` too
            sys.settrace(lambda *_: None)
            frame: FrameType | None = sys._getframe(1)
            while frame and frame.f_code is not _run.__code__:
                frame.f_trace, frame = refuse_next_line, frame.f_back
        no_input()

    builtins["input"] = ask
    try:
        yield
    finally:
        builtins["input"] = real_input
        if prompts > MAX_PROMPTS:
            sys.settrace(trace)


def compile_whole(cell: Cell) -> CodeType:
    code: CodeType = compile(cell.source, cell.label, "exec", _flags(cell))
    return code


def _flags(cell: Cell) -> int:
    return 0 if cell.label.lower().endswith(".py") else ast.PyCF_ALLOW_TOP_LEVEL_AWAIT


@cache
def _compiled(cell: Cell) -> list[CompiledStatement]:
    if cell.statements is None:  # the reader could not compile it, and this raises the error
        return [CompiledStatement(LineRange(cell.label, 1, 1), compile_whole(cell), set())]
    nodes = list(unfolded(ast.parse(cell.source, cell.label).body))
    statements, flags = [], _flags(cell)
    for node in (nodes[index] for index in cell.statements):
        code = compile(ast.Module([node], []), cell.label, "exec", flags)
        flags |= code.co_flags & __future__.annotations.compiler_flag
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        lines = LineRange(cell.label, first, node.end_lineno or first)
        statements.append(CompiledStatement(lines, code, names_set_by(node)))
    return statements
