"""Puts what went wrong into words that a beginner can act on."""

import re
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from traceback import walk_tb
from typing import NamedTuple

from rps_widgets.bots.moves import NotAMoveError
from rps_widgets.common.text import printable
from rps_widgets.runner.records import UnfitError

PYTHON_2 = (
    r"Missing parentheses in call to|multiple exception types|leading zeros in decimal"
    r"|parameters cannot be parenthesized|invalid syntax.*\n.*(<>|`|raise \w+ *,|print )"
    r"|invalid decimal literal.*\n.*\dL\b"
    r"|name '(xrange|raw_input|unicode|basestring|long|cmp|reduce)' is not defined"
    r"|no attribute '(has_key|iteritems|itervalues|iterkeys|maxint)'"
    r"|'(dict_keys|dict_values|dict_items|map|filter|zip)' (object is not subs|has no len)"
    r"|'range' object (does not support|has no attr|doesn't support)|operand.*'range'|\"range\""
    r"|exceptions must derive|name '(execfile|file|unichr)' is not defined"
    r"|No module named '(cPickle|StringIO|cStringIO|Queue|__builtin__)'"
)
IMPORTS = {
    **{name: f"import {name}" for name in ("random", "math", "time", "collections", "itertools")},
    **{name: f"import {name}" for name in ("statistics", "json", "pickle", "os", "sys", "numpy")},
    **{name: f"from random import {name}" for name in ("randint", "randrange")},
    **{name: f"from collections import {name}" for name in ("Counter", "defaultdict", "deque")},
    "np": "import numpy as np",
    "pd": "import pandas as pd",
}
# The first pattern that is found in "ErrorType: message" gives the hint.
HINTS = {
    PYTHON_2: "This looks like Python 2, and the arena runs Python 3: convert it.",
    "indices must be integers.* not '?float|only integers, slices|'float' object cannot be interp"
    "|non-int of type 'float'|non-integer (arg|stop)": (
        "Write // for / where a whole number is needed. Only Python 2 rounded / down."
    ),
    **{f"^NameError: name '{name}'": f"Add `{line}` at the top." for name, line in IMPORTS.items()},
    "lastOpponentAction": "There is no last action at step 0: check `observation.step` first.",
    "invalid (non-printable )?character": "Type that line anew, without pasting.",
    "^(Indentation|Tab)Error": "Indent each block by four spaces, and use no tabs.",
    "^SyntaxError": "Look for a missing colon, bracket or quote on that line or the one before.",
    "^EOFError": "Nobody can answer input() in a tournament: remove it.",
    "^RecursionError": "A function keeps calling itself: give it a way to stop.",
    "^MemoryError": "Look for a list or an array that is far too big.",
    "^ModuleNotFoundError": "Install that module, or do without it.",
    "^UnboundLocalError": "Set it on every path, or declare it `global` if it is set outside.",
    "^NameError": "Check the spelling, and put quotes around a move's name.",
    "^KeyError": "Check that the dictionary has that key, or use its .get().",
    "^IndexError": "Check the length of the list before you index it.",
    "read-only": "",
    "positional argument": "Check the arguments. A bot is `def play(mine, theirs):`.",
    "": "Run that line yourself to see why.",
}
EMPTY_HISTORY = "^(IndexError|ZeroDivisionError)|empty"
EMPTY_HISTORY_HINT = "The history is empty in round 1: begin with `if not theirs: return {!r}`."

LIBRARIES = (
    *(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")),
    str(Path(re.__file__).parents[1]),  # under Pyodide, the standard library is a zip
    str(Path(__file__).parents[1]),
    "/lib/python3.",  # where a worker under Deno has its library and packages
    "<frozen",
    "<string>",
)
MAX_CAUSE_LENGTH = 200
MAX_FRAMES = 8


class Frame(NamedTuple):
    """One step of a traceback."""

    file: str
    line: int
    function: str = ""


class Fault(NamedTuple):
    cause: str
    hint: str
    file: str = ""
    line: int = 0
    frames: tuple[Frame, ...] = ()  # the calls in the author's own code, the outermost first
    is_fatal: bool = False  # it ended the bot's process or its time, so nothing could catch it
    is_from_loading: bool = False  # even if the bot missed the failed statement only later

    def at(self, frames: Iterable[Frame]) -> "Fault":
        """Return the fault with its place, which is the last of `frames` that the author wrote."""
        own = tuple(frame for frame in frames if frame.file and not is_library(frame.file))
        if not own:
            return self
        kept = own[:1] + own[1:][1 - MAX_FRAMES :]
        return self._replace(file=own[-1].file, line=own[-1].line, frames=kept)

    def message(self, origin: str, round_number: int, opponent: str) -> str:
        """Return such as `ada.py, line 2: out of time in round 6 against bob. Look for …`."""
        is_playing = round_number and not self.is_from_loading
        when = f"in round {round_number} against {opponent}" if is_playing else "while loading"
        nameless = not self.file or is_cell(self.file)
        functions = [one.function for one in self.frames if one.function.isidentifier()]
        where = (origin, *functions)[-1] if nameless else Path(self.file).name
        line = f", line {self.line}{' of its cell' * is_cell(self.file)}" if self.line else ""
        # An address in a repr differs from run to run, and the same seed must give the same CSV.
        cause = re.sub(" at 0x[0-9a-fA-F]+", "", self.cause)
        return printable(f"{where}{line}: {cause} {when}. {self.hint}".strip())


OUT_OF_TIME = Fault(
    "out of time",
    "Look for a loop that never ends, or a wait. A slow bot needs a higher time limit.",
    is_fatal=True,
)


class OutOfTimeError(BaseException):
    """Ends a bot that plays in this process. A bot's `except Exception` does not catch it."""


def is_cell(file: str) -> bool:
    """Return whether a file name is one that a kernel made up for a notebook's cell."""
    return bool(re.search(r"ipykernel_\d+|ipython-input-|^<", file))


def is_library(file: str) -> bool:
    return file.startswith(LIBRARIES) or "site-packages" in file


def diagnose(error: BaseException, first_move: str, definition: tuple[str, int]) -> Fault:
    """Explain an exception. `definition` is the place to name if it arose outside the bot.

    In round 1, `first_move` is a move for the hint to suggest. Later it is empty.
    """
    if isinstance(error, RuntimeError) and isinstance(error.__cause__, StopIteration):
        error = error.__cause__  # our generator wrapped what the bot raised
    if isinstance(error, UnfitError):
        return Fault(*error.args)
    frames = [
        Frame(frame.f_code.co_filename, line, frame.f_code.co_name)
        for frame, line in walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError):
        frames.append(Frame(error.filename or "", error.lineno or 0))
    return _explained(error, first_move).at([Frame(*definition)]).at(frames)


def _explained(error: BaseException, first_move: str) -> Fault:
    kind = type(error).__name__
    match error:
        case OutOfTimeError():
            return OUT_OF_TIME
        case NotAMoveError():
            return Fault(f"it returned {error.answer}", f"That is no move. {error.hint}")
        case SystemExit():
            return Fault("it called exit", "Return a move instead.")
        case TypeError() if re.search(r"\bIgnored\b", str(error)):
            cause = "it used a result of `check`, a magic or a helper's `spar`, and got none"
            return Fault(cause, "Write the value itself into your code.")
        case SyntaxError():
            hint = hint_for(f"{kind}: {error.msg}\n{error.text}", "")
            return Fault(f"{kind} ({error.msg})", hint)
    words = str(error)[:MAX_CAUSE_LENGTH]
    return Fault(f"{kind} ({words})" if words else kind, hint_for(f"{kind}: {words}", first_move))


def hint_for(error: str, first_move: str) -> str:
    if first_move and re.search(EMPTY_HISTORY, error):
        return EMPTY_HISTORY_HINT.format(first_move)
    return next(hint for pattern, hint in HINTS.items() if re.search(pattern, error))
