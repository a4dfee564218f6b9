"""Puts what went wrong into words that a beginner can act on."""

import re
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from traceback import walk_tb
from typing import NamedTuple

from rps_widgets.arena.records import UnfitError
from rps_widgets.moves import NotAMoveError
from rps_widgets.text import printable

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
# The first pattern that is found in "ErrorType: message" gives the hint.
HINTS = {
    PYTHON_2: "This looks like Python 2, and the arena runs Python 3: convert it.",
    "indices must be integers.* not '?float|only integers, slices|'float' object cannot be interp"
    "|non-int of type 'float'|non-integer (arg|stop)": (
        "Write // for / where a whole number is needed. Only Python 2 rounded / down."
    ),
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
EMPTY_HISTORY_HINT = "The history is empty in round 1: begin with `if not theirs: return 'rock'`."

LIBRARIES = (
    *(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")),
    str(Path(__file__).parents[1]),
    "<frozen",
    "<string>",
)
MAX_CAUSE_LENGTH = 200


class Fault(NamedTuple):
    cause: str
    hint: str
    file: str = ""
    line: int = 0

    def message(self, origin: str, round_number: int, opponent: str) -> str:
        """Return such as `ada.py, line 2: out of time in round 6 against bob. Look for …`."""
        when = f"in round {round_number} against {opponent}" if round_number else "while loading"
        # A notebook cell that a kernel ran has only a made-up file name.
        nameless = not self.file or re.search(r"ipykernel_\d+|^<", self.file)
        where = origin if nameless else Path(self.file).name
        line = f", line {self.line}" if self.line else ""
        # An address in a repr differs from run to run, and the same seed must give the same CSV.
        cause = re.sub(" at 0x[0-9a-fA-F]+", "", self.cause)
        return printable(f"{where}{line}: {cause} {when}. {self.hint}".strip())


def is_library(file: str) -> bool:
    return file.startswith(LIBRARIES) or "site-packages" in file


def own_line(frames: Iterable[tuple[str, int]]) -> tuple[str, int]:
    """Return the first file and line among `frames` that the bot's author wrote."""
    return next(((file, line) for file, line in frames if not is_library(file)), ("", 0))


def diagnose(error: BaseException, first_round: bool, definition: tuple[str, int]) -> Fault:
    """Explain an exception. `definition` is the place to name if it arose outside the bot."""
    if isinstance(error, RuntimeError) and isinstance(error.__cause__, StopIteration):
        error = error.__cause__  # our generator wrapped what the bot raised
    frames = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    file, line = own_line([*reversed(frames), definition])
    match error:
        case UnfitError():
            return Fault(*error.args)
        case NotAMoveError():
            return Fault(
                f"it returned {error.answer}", f"That is no move. {error.hint}", file, line
            )
        case SystemExit():
            return Fault("it called exit", "Return a move instead.", file, line)
        case SyntaxError():
            hint = hint_for(f"{type(error).__name__}: {error.msg}\n{error.text}", False)
            place = own_line([(error.filename or "<string>", error.lineno or 0), (file, line)])
            return Fault(f"{type(error).__name__} ({error.msg})", hint, *place)
    kind, words = type(error).__name__, str(error)[:MAX_CAUSE_LENGTH]
    cause = f"{kind} ({words})" if words else kind
    return Fault(cause, hint_for(f"{kind}: {words}", first_round), file, line)


def hint_for(error: str, first_round: bool) -> str:
    if first_round and re.search(EMPTY_HISTORY, error):
        return EMPTY_HISTORY_HINT
    return next(hint for pattern, hint in HINTS.items() if re.search(pattern, error))
