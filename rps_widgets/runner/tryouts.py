"""Decorators for the calls that students leave in their files, such as `check(play)`."""

import os
import sys
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

from rps_widgets.runner.loading.imports import Ignored
from rps_widgets.runner.loading.loader import MODULE
from rps_widgets.runner.records import WORKER_FLAG

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def skipped_in_a_submission(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Let a try-out that was left in a script do nothing while that script is being played."""
    return cast(Any, Ignored()) if os.environ.get(WORKER_FLAG) else function


def skipped_in_a_helper(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Let a submission tune its bot with `spar`, and let a try-out in a helper module do nothing.

    A call in the bot's own file is run only if the bot needs what it returns.
    """

    def in_a_submission(*args: Any, **kwargs: Any) -> Any:
        if sys._getframe(1).f_globals.get("__name__") != MODULE:
            return Ignored()
        if kwargs.get("seed") is None:  # a mark must be the same in every run
            kwargs["seed"] = 0
        return function(*args, **kwargs)

    return in_a_submission if os.environ.get(WORKER_FLAG) else function
