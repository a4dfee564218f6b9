"""Makes a call such as `check(play)` do nothing while a submission is being played.

`submissions/tryouts.py` leaves most such calls out, but a helper module runs whole.
Each call checks again, since under Pyodide one Python runs both the notebook and the submission.
"""

import os
import sys
from typing import TypeVar, cast

from rps_widgets.runner.loading.imports import Ignored
from rps_widgets.runner.loading.loader import MODULE
from rps_widgets.runner.records import WORKER_FLAG

Result = TypeVar("Result")


def is_in_a_submission() -> bool:
    return bool(os.environ.get(WORKER_FLAG))


def is_called_by_a_helper() -> bool:
    """Return whether the function that asks was called by a submission, but not by its bot's file.

    A call in the bot's own file is run only if the bot needs what it returns, as for tuning.
    """
    return is_in_a_submission() and sys._getframe(2).f_globals.get("__name__") != MODULE


def no_result(_kind: type[Result]) -> Result:
    """Return a stand-in for a result, which accepts any attribute and any call."""
    return cast(Result, Ignored())
