"""Reads what a bot's code did from its bytecode, since a worker has no source of a function."""

import dis
from collections.abc import Iterator
from itertools import pairwise
from types import CodeType, TracebackType
from typing import NamedTuple


class Exit(NamedTuple):
    """A place where a function returns."""

    line: int
    constant: str | None  # the repr of what it returns, or None if that is computed


def exits(code: CodeType) -> Iterator[Exit]:
    for before, step in pairwise(dis.get_instructions(code)):
        line = (step.positions and step.positions.lineno) or code.co_firstlineno
        if step.opname == "RETURN_CONST":
            yield Exit(line, repr(step.argval))
        elif step.opname == "RETURN_VALUE":
            is_known = before.opname in ("LOAD_CONST", "LOAD_SMALL_INT") and not step.is_jump_target
            yield Exit(line, repr(before.argval) if is_known else None)


def print_lines(code: CodeType) -> set[int | None]:
    steps = (step for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    return {step.positions.lineno for step in steps if step.argval == "print" and step.positions}


def failed_expression(traceback: TracebackType) -> list[str]:
    """Return the names, attributes and calls of the expression that raised, in Python's order.

    For `7 / len(theirs)` they are "?", "len", "theirs" and "()". Any other step is a "?".
    """
    steps = list(dis.get_instructions(traceback.tb_frame.f_code))
    *earlier, failed = (step for step in steps if step.offset <= traceback.tb_lasti)
    inside = [step for step in earlier if _start(step) >= _start(failed) > (0, 0)]
    if not inside or _start(inside[0]) != _start(failed):  # Python merged it with the step before
        return []
    return [word for step in inside for word in _words(step)]


def _start(step: dis.Instruction) -> tuple[int, int]:
    position = step.positions or dis.Positions()
    return position.lineno or 0, position.col_offset or 0


def _words(step: dis.Instruction) -> list[str]:
    if step.opname.startswith(("LOAD_FAST", "LOAD_GLOBAL", "LOAD_DEREF")):
        return [step.argval] if isinstance(step.argval, str) else list(step.argval)
    if step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
        return [f".{step.argval}"]
    return {"CALL": ["()"], "PRECALL": [], "PUSH_NULL": []}.get(step.opname, ["?"])
