"""What a loaded function takes, for a bot whose text did not show its format."""

from collections.abc import Callable
from typing import Any

from rps_widgets.runner.records import (
    FORMAT_BY_NAME,
    KAGGLE_FIELDS,
    Format,
    format_by_first_parameter,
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
    if any(one.kind == one.VAR_POSITIONAL for one in parameters):
        return 2
    return sum(one.kind <= one.POSITIONAL_OR_KEYWORD for one in parameters)


def format_of(function: Callable[..., Any], name: str) -> Format | None:
    required = sum(one.default is one.empty for one in _parameters(function))
    by_name = FORMAT_BY_NAME.get(name.lower())
    if found := format_by_first_parameter(parameter_names(function), required):
        return found
    if by_name and not (by_name == "camp" and required == 2):
        return by_name
    code = getattr(function, "__code__", None)
    if code and KAGGLE_FIELDS & {*code.co_names, *code.co_consts}:
        return "kaggle"
    return "beginner" if required == 2 else None
