"""Puts what went wrong into words that a beginner can act on."""

import re
import sysconfig
from collections.abc import Iterable, Sequence
from pathlib import Path
from traceback import walk_tb
from types import CodeType, TracebackType
from typing import NamedTuple

from rps_widgets.bots.moves import NotAMoveError
from rps_widgets.common.text import literal, printable
from rps_widgets.runner import advice
from rps_widgets.runner.records import UnplayableError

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
    is_from_loading: bool = False  # also if a statement that failed then only mattered later

    def at(self, frames: Iterable[Frame]) -> "Fault":
        """Return the fault with its place, which is the last of `frames` that the author wrote."""
        own = tuple(frame for frame in frames if frame.file and not is_library(frame.file))
        if not own:
            return self
        kept = own[:1] + own[1:][1 - MAX_FRAMES :]
        return self._replace(file=own[-1].file, line=own[-1].line, frames=kept)

    def message(self, origin: str, round_number: int, opponent: str) -> str:
        """Return a message like `ada.py, line 2: out of time in round 6 against bob. Look …`."""
        is_playing = round_number and not self.is_from_loading
        when = f"in round {round_number} against {opponent}" if is_playing else "while loading"
        nameless = not self.file or is_cell(self.file)
        functions = [frame.function for frame in self.frames if frame.function.isidentifier()]
        where = (origin, *functions)[-1] if nameless else Path(self.file).name
        line = f", line {self.line}{' of its cell' * is_cell(self.file)}" if self.line else ""
        # An address in a repr differs from run to run, and the same seed must give the same CSV.
        cause = re.sub(" at 0x[0-9a-fA-F]+", "", self.cause)
        return printable(f"{literal(where)}{line}: {cause} {literal(when)}. {self.hint}".strip())


OUT_OF_TIME = Fault(
    "out of time",
    "Look for a loop that never ends, a wait, or too much work in each round.",
    is_fatal=True,
)


class OutOfTimeError(BaseException):
    """Ends a bot that plays in this process. A bot's `except Exception` does not catch it."""


def is_cell(file: str) -> bool:
    """Return whether a file name is one that a kernel made up for a notebook's cell."""
    return bool(re.search(r"ipykernel_\d+|ipython-input-|^<", file))


def is_library(file: str) -> bool:
    return file.startswith(LIBRARIES) or "site-packages" in file


def diagnose(error: BaseException, hands: Sequence[str], bot: CodeType | None = None) -> Fault:
    """Explain an exception. It is blamed on the function `bot` if it arose outside that."""
    if isinstance(error, RuntimeError) and isinstance(error.__cause__, StopIteration):
        error = error.__cause__  # our generator wrapped what the bot raised
    if isinstance(error, UnplayableError):
        return Fault(*error.args)
    frames = [
        Frame(frame.f_code.co_filename, line, frame.f_code.co_name)
        for frame, line in walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError):
        frames.append(Frame(error.filename or "", error.lineno or 0))
    fault = _explained(error, hands)
    if bot:
        line = bot.co_firstlineno
        if isinstance(error, NotAMoveError):
            line, hint = advice.for_answer(error, bot)
            fault = fault._replace(hint=hint)
        fault = fault.at([Frame(bot.co_filename, line)])
    return fault.at(frames)


def _explained(error: BaseException, hands: Sequence[str]) -> Fault:
    kind = type(error).__name__
    match error:
        case OutOfTimeError():
            return OUT_OF_TIME
        case NotAMoveError():
            return Fault(f"it returned {literal(error.answer)}", error.hint)
        case SystemExit():
            return Fault("it called exit", "That ends the whole bot. Remove it.")
        case TypeError() if re.search(r"\bIgnored\b", str(error)):
            cause = "it used the result of a skipped call (`check`, a magic or a helper's `spar`)"
            return Fault(cause, "Write the value itself into your code.")
        case SyntaxError():
            return Fault(f"{kind} ({literal(str(error.msg))})", advice.for_syntax(error))
    words = literal(str(error)[:MAX_CAUSE_LENGTH])
    hint = advice.for_error(error, _last_own_step(error.__traceback__), hands)
    return Fault(f"{kind} ({words})" if words else kind, hint)


def _last_own_step(step: TracebackType | None) -> TracebackType | None:
    last = None
    while step:
        last = last if is_library(step.tb_frame.f_code.co_filename) else step
        step = step.tb_next
    return last
