"""What a loaded function takes, for a bot whose text did not show its format."""

from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any

from rps_widgets.hands import NAMES, Hands
from rps_widgets.runner.records import (
    FORMAT_BY_NAME,
    KAGGLE_FIELDS,
    Format,
    format_by_first_parameter,
    letter_formats,
)


def _parameters(function: Callable[..., Any]) -> list[Any]:
    from inspect import signature  # it is slow to import, and most bots do not need it

    try:
        return list(signature(function).parameters.values())
    except (TypeError, ValueError):  # some built-in functions have no signature
        return []


def parameter_names(function: Callable[..., Any]) -> list[str]:
    return [parameter.name for parameter in _parameters(function)]


def arity(function: Callable[..., Any]) -> int:
    """Return how many arguments a function takes by position, or 2 if it takes any number."""
    parameters = _parameters(function)
    if any(parameter.kind == parameter.VAR_POSITIONAL for parameter in parameters):
        return 2
    return sum(parameter.kind <= parameter.POSITIONAL_OR_KEYWORD for parameter in parameters)


def format_of(function: Callable[..., Any], name: str, hands: Hands) -> Format | None:
    required = sum(parameter.default is parameter.empty for parameter in _parameters(function))
    if name == "move" and required == 2 and hands.is_built_in:
        # Only a file can be played both ways. Here, a bot that may want names gets them.
        return letter_formats(_constants(function, set()), NAMES)[-1]
    by_name = FORMAT_BY_NAME.get(name.lower())
    if found := format_by_first_parameter(parameter_names(function), required):
        return found
    if by_name and not (by_name == "camp" and required == 2):
        return by_name
    code = getattr(function, "__code__", None)
    if code and KAGGLE_FIELDS & {*code.co_names, *code.co_consts}:
        return "kaggle"
    return "beginner" if required == 2 else None


def _constants(value: object, seen: set[int]) -> Iterator[object]:
    """Yield the constants in a function, and in the functions and tables that it names."""
    if id(value) in seen:
        return
    seen.add(id(value))
    match value:
        case FunctionType(__code__=code, __globals__=names):
            parts = [code, *(names[name] for name in code.co_names if name in names)]
        case CodeType(co_consts=items) | (list() | tuple() | set() | frozenset() as items):
            parts = list(items)
        case dict():
            parts = [*value, *value.values()]
        case _:
            parts = []
            yield value
    for part in parts:
        yield from _constants(part, seen)
