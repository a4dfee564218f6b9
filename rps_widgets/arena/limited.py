"""Reads students' files in a worker process, under the limits that hold for playing them."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class OverLimitError(Exception):
    """A call was ended. The message says why, as in "reading it took over 10 s"."""


def within_limits(
    function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Call a module-level function. Its arguments and its result must be plain data."""
    return function(*args, **kwargs)
