"""Finds the bot among a file's helpers, and tells which format it is written in."""

import ast
from collections.abc import Callable, Iterator, Mapping
from types import CodeType
from typing import Any

from rps_widgets.arena.records import MatchSettings
from rps_widgets.arena.worker.formats import (
    Function,
    MoveGenerator,
    beginner,
    camp,
    kaggle,
    parameters,
)

Format = Callable[[Function, MatchSettings], MoveGenerator]

BY_NAME: dict[str, Format] = {"play": beginner, "agent": kaggle, "player": camp}
BY_FIRST_PARAMETER: dict[str, Format] = {"mine": beginner, "obs": kaggle, "prev": camp}
KAGGLE_FIELDS = {"lastOpponentAction", "step", "signs", "reward"}


def is_contest_script(tree: ast.Module, code: CodeType) -> bool:
    """Return whether the top level uses `output`, and `input` as a value instead of calling it."""
    if not {"input", "output"} <= set(code.co_names):
        return False
    called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    return any(
        isinstance(node, ast.Name) and node.id == "input" and node not in called
        for node in ast.walk(tree)
    )


def is_chooser(value: object) -> bool:
    return callable(getattr(value, "choose", None)) and callable(getattr(value, "observe", None))


def name_of_bot(names: Mapping[str, Any]) -> str | None:
    """Return which of a file's names is the likeliest bot. Of equals, the last one wins."""
    ranked = [(rank, place, name) for place, (name, rank) in enumerate(candidates(names))]
    return max(ranked)[2] if ranked else None


def candidates(names: Mapping[str, Any]) -> Iterator[tuple[str, int]]:
    for name, value in names.items():
        written_here = getattr(value, "__module__", None) == names["__name__"]
        usual_name = name.lower() in BY_NAME
        if is_chooser(value) and (written_here or not isinstance(value, type)):
            yield name, 2
        elif callable(value) and not isinstance(value, type) and (written_here or usual_name):
            form = format_by_signature(value)
            if usual_name:
                yield name, 5 if form else 3
            elif form:
                yield name, 4 if form is kaggle else 1  # Kaggle's agents go by any name
            elif parameters(value) or "output" not in names:
                yield name, 0


def format_by_signature(function: Function) -> Format | None:
    first = "".join(parameter.name for parameter in parameters(function)[:1]).lower().lstrip("_")
    return next(
        (form for start, form in BY_FIRST_PARAMETER.items() if first.startswith(start)), None
    )


def format_of(function: Function, name: str) -> Format:
    required = sum(parameter.default is parameter.empty for parameter in parameters(function))
    form = format_by_signature(function) or BY_NAME.get(name.lower())
    if form is camp and required == 2:  # as in play(previous_mine, previous_theirs)
        return beginner
    if form:
        return form
    code = getattr(function, "__code__", None)
    reads_fields = code and KAGGLE_FIELDS & {*code.co_names, *code.co_consts}
    return beginner if required == 2 and not reads_fields else kaggle
