"""Students' files are only parsed through `within_limits`, so a run can limit time and memory."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import partial
from operator import call
from typing import Any, ParamSpec, TypeVar, cast

from rps_widgets.hands import NAMES

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Caller = Callable[[Callable[[], Any]], Any]

# By default the call is made in this process, as `spar` needs.
_caller: ContextVar[Caller] = ContextVar("caller", default=call)

move_names: ContextVar[tuple[str, ...]] = ContextVar("move_names", default=NAMES)
"""The strings that a function can return to be taken for a bot."""

min_seconds: ContextVar[float] = ContextVar("min_seconds", default=0)
"""The time that a call may take, if that is more than a bot has for loading."""


class OverLimitError(Exception):
    """A call was ended. The message says why, as in "reading it took over 10 s"."""


def calling_through(caller: Caller) -> AbstractContextManager[None]:
    return _setting(_caller, caller)


def reading_for(names: tuple[str, ...]) -> AbstractContextManager[None]:
    own = tuple(name.lower() for name in names)
    return _setting(move_names, NAMES if {*names} <= {*NAMES} else own)


def allowing(seconds: float) -> AbstractContextManager[None]:
    return _setting(min_seconds, seconds)


@contextmanager
def _setting(variable: ContextVar[Result], value: Result) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def within_limits(
    function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Call a module-level function. Its arguments and its result must be plain data."""
    bound = partial(function, *args, **kwargs)
    return cast(Result, _caller.get()(partial(_call, move_names.get(), bound)))


def _call(names: tuple[str, ...], function: Callable[[], Result]) -> Result:
    with reading_for(names):
        return function()
