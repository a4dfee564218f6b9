"""Tells a beginner what to change. Where the cause is not certain, it gives no advice.

Following the advice takes nothing but an editor. Code is written between backticks.
"""

import re
import sys
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from types import CodeType, ModuleType, TracebackType

from rps_widgets.bots.moves import Moves, NotAMoveError
from rps_widgets.common.text import counted
from rps_widgets.runner import bytecode

PYTHON_2 = (
    r"^NameError: name '(raw_input|unicode|basestring|execfile|unichr)'"
    r"|^AttributeError: .*no attribute '(has_key|iteritems|itervalues|iterkeys|maxint)'"
    r"|No module named '(cPickle|StringIO|cStringIO|Queue|__builtin__)'"
)
MODULES = ("random", "math", "collections", "itertools", "statistics", "numpy")
IMPORTS = {
    **{name: f"import {name}" for name in (*MODULES, "time", "json", "pickle", "os", "sys")},
    **{name: f"from random import {name}" for name in ("choice", "randint", "randrange")},
    **{name: f"from collections import {name}" for name in ("Counter", "defaultdict", "deque")},
    "np": "import numpy as np",
}
# Each pattern is tried on Python's message followed by the faulty line. The first match counts.
SYNTAX = {
    r"\n *```": "This line is not Python. Delete it, and any other line of three backticks.",
    r"\n *>>>": "Delete the `>>>` at the start of each line.",
    "^invalid character '[\u2018\u2019\u201c\u201d]": 'Type straight quotes: `"`, not curly ones.',
    "^invalid (non-printable )?character": "Python cannot read a character here. Retype the line.",
    "^'return' outside": "`return` only works under a `def`. Indent this line to put it there.",
    "^expected an indented block": "After a colon, indent the next line by four more spaces.",
    "^unexpected indent": "This line starts too far right. Line it up with the one above.",
    "^unindent does not": "Line this up with the other lines of its block.",
    "^inconsistent use of tabs": "Tabs and spaces are mixed. Indent every line with spaces.",
    "^unterminated string": "The text on this line has no closing quote. Add one.",
    "^'.' was never closed": "A bracket opens on this line and never closes. Close it.",
    "^unmatched": "This line closes a bracket that was never opened.",
    "^closing parenthesis": "Close each bracket with its own kind: `( )`, `[ ]` or `{ }`.",
    "^Missing parentheses in call to 'print'": "Write `print(…)`. Only Python 2 had no brackets.",
    r"\n *(else +if|elseif|elsif)\b": "Write `elif` for that.",
    r"\n *else +[^:\s].*:": "`else` takes no condition. Write `elif`, or only `else:`.",
    r"^expected ':'.*\n[^:]*$": "End this line with a colon: `:`.",
    r"Maybe you meant '=='.*\n *(if|elif|while)\b": "Compare with `==`. One `=` sets a variable.",
    r"\n.*(&&|\|\|)": "Write `and` for `&&`, and `or` for `||`.",
    r"\n.*=[<>]": "The `=` comes second: write `>=` or `<=`.",
    r"\n.*<>": "Write `!=`. Only Python 2 knows `<>`.",
    r"\n.*\w\+\+\s*$": "Python has no `++`. Write `+= 1`.",
    r"\n *(Def|If|Elif|Else|For|While|Return|Import)\b": "Write the first word in lower case.",
    r"\n *//": "A comment begins with `#`.",
    r"\n *def +play\b": "Write this line as `def play(mine, theirs):`.",
    "": "Python cannot read the code at this line.",
}
# The same for "ErrorType: message".
RUNNING = {
    PYTHON_2: "Only Python 2 has that name, and bots run on Python 3.",
    "^NameError: name 'xrange'": "Write `range`. Only Python 2 has `xrange`.",
    "^TypeError: .*(indices must be integers.* not '?float|'float' object cannot be interp)": (
        "A whole number is needed here, so divide with `//`. `/` did that only in Python 2."
    ),
    "^TypeError: list indices must be integers.* not str": (
        "A list takes a number in its `[ ]`. To look things up by a name, use a dictionary."
    ),
    "^TypeError: ('(dict_keys|dict_values|map|filter|zip)' object is not subs|unsup.*'range')": (
        "That was a list only in Python 2. Put `list(…)` around it."
    ),
    "^TypeError: '(list|dict)' object is not callable": "Get an item with `[ ]`, not `( )`.",
    "^TypeError: '(builtin_function_or_method|method|function)' object is not subscriptable": (
        "Call a function with `( )`, not `[ ]`."
    ),
    '^TypeError: can only concatenate str .not "(int|float)': (
        "To join a number to text, put `str(…)` around the number."
    ),
    r"^TypeError: Random.choice\(\) takes": "Put the choices in one list: `choice([…, …])`.",
    "^TypeError: unhashable type: 'list'": "A whole list cannot be a key. Use one item.",
    "^AttributeError: 'list' object has no attribute '(length|len|size)'": (
        "Put the list inside `len(…)` to get its length."
    ),
    "^AttributeError: .*'lastOpponentAction'|^KeyError: 'lastOpponentAction'": (
        "There is no last action at step 0: check `observation.step` first."
    ),
    "^EOFError: EOF when reading a line": "Nobody can answer `input()` in a match. Remove it.",
    "^RecursionError": "A function calls itself too many times. Make it stop, or use a loop.",
    "^BdbQuit": "Nobody can answer a debugger in a match. Remove it.",
    "^MemoryError": "Look for a list or an array that is far too big.",
    "^KeyError": "That key is not there. Check its spelling, or test for it with `in` first.",
    "^IndexError: .*out of range": "There is no item at that position. Positions count from 0.",
    "^ZeroDivisionError": "This line divides by 0. Check the number with an `if` first.",
}
# For each error, the expressions that can only have failed on a short history. See `bytecode`.
SHORT_HISTORY = {
    "IndexError: list index": r"HISTORY( [^. ]+)*",
    "ZeroDivisionError": r".* len EMPTY \(\)",
    "(Index|Value|Statistics)Error": r"((max|min|Counter|(\w+ \.)?(choice|mode))( set)? )?EMPTY.*",
}
TEXT_OR_COMMENT = re.compile(r"\"[^\"]*\"|'[^']*'|#.*")


def for_syntax(error: SyntaxError) -> str:
    code = TEXT_OR_COMMENT.sub("", error.text or "").expandtabs().rstrip()
    return _first_match(SYNTAX, f"{error.msg}\n{code}")


def for_error(error: BaseException, step: TracebackType | None, hands: Sequence[str]) -> str:
    """`step` is the last step of the traceback that is in the bot's own code, if any is."""
    message = f"{type(error).__name__}: {str(error)[:300]}"
    if advice := (step and _for_history(message, step, hands)) or _first_match(RUNNING, message):
        return advice
    match error:
        case ModuleNotFoundError(name=name):
            return _did_you_mean(name or "", MODULES) or _for_module()
        case NameError() if step and (quoted := re.search(r"'(\w+)'", message)):
            return _for_name(quoted[1], isinstance(error, UnboundLocalError), step, hands)
        case AttributeError(name=str(name), obj=owner):
            return _did_you_mean(name, dir(sys.modules.get(getattr(owner, "__name__", ""), owner)))
        case TypeError() if not step and "positional argument" in message:
            return "A bot takes two lists. Begin it with `def play(mine, theirs):`."
    return ""


def for_answer(error: NotAMoveError, code: CodeType) -> tuple[int, str]:
    """Return the line that gave the answer, or the `def` line if that is unclear, and advice."""
    exits, prints = set(bytecode.exits(code)), bytecode.print_lines(code)
    possible = {ending for ending in exits if ending.constant in (None, error.answer)}
    lines = {ending.line for ending in possible}
    line = min(lines) if len(lines) == 1 else code.co_firstlineno
    if error.answer != "None":
        return line, error.hint
    only_prints = all(ending.constant == "None" for ending in exits)
    if lines & prints and (only_prints or len(lines) == 1):
        return min(filter(prints.__contains__, lines)), (
            "`print` only shows a value. To play a move, write `return` and the move."
        )
    if possible == {(line, "None")}:
        return line, "The function ends after this line without a move. Add a `return` with one."
    if possible == {(line, None)}:
        return line, "What comes after this `return` has no value, which Python calls `None`."
    return line, error.hint


def _first_match(table: dict[str, str], text: str) -> str:
    return next((advice for pattern, advice in table.items() if re.search(pattern, text)), "")


def _for_history(message: str, step: TracebackType, hands: Sequence[str]) -> str:
    words, variables = bytecode.failed_expression(step), step.tb_frame.f_locals
    for name in filter(lambda word: isinstance(variables.get(word), Moves), words):
        moves = len(variables[name])
        marker = "HISTORY" if moves else "EMPTY"
        expression = " ".join(marker if word == name else word for word in words)
        for error, pattern in SHORT_HISTORY.items():
            if re.match(error, message) and re.fullmatch(pattern, expression):
                return _for_short_history(name, moves, step.tb_frame.f_code, hands[0])
    return ""


def _for_short_history(name: str, moves: int, code: CodeType, hand: str) -> str:
    if moves:
        held = counted(moves, "move")
        return f"`{name}` holds only {held} so far. Check `len({name})` with an `if` first."
    if code.co_name == "play" and name in code.co_varnames[: code.co_argcount]:
        return f"`{name}` is empty in round 1. Begin `play` with `if not {name}: return {hand!r}`."
    return f"`{name}` is empty in round 1. Check for that with `if {name}:` first."


def _for_name(name: str, is_local: bool, step: TracebackType, hands: Sequence[str]) -> str:
    frame = step.tb_frame
    outer = (frame.f_builtins | frame.f_globals).get(name)
    if is_local and (callable(outer) or isinstance(outer, ModuleType)):
        return f"This function's variable `{name}` hides the one outside. Rename the variable."
    if is_local and name in frame.f_globals:
        return f"To change the global variable `{name}`, begin the function with `global {name}`."
    if is_local:
        return f"`{name}` has no value yet when this line runs. Set it on an earlier line."
    if name.lower() in map(str.lower, hands):
        return f'If you mean the move, put it in quotes: `"{name.lower()}"`.'
    if name in IMPORTS:
        return f"Add `{IMPORTS[name]}` at the top."
    known = [*frame.f_locals, *frame.f_globals, *frame.f_builtins]
    unknown = f"Nothing is called `{name}` here. Check the spelling, or give it a value first."
    return _did_you_mean(name, known) or unknown


def _for_module() -> str:
    if sys.platform == "emscripten" and "pyodide_kernel" not in sys.modules:  # JupyterLite has more
        return "Here you can import only Python's standard library (without graphics) and NumPy."
    return "No module of that name is installed where bots play. Do without it."


def _did_you_mean(name: str, known: Iterable[str]) -> str:
    by_lower_case = {other.lower(): other for other in known if other != name}
    close = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.8)
    return f"Did you mean `{by_lower_case[close[0]]}`?" if close else ""
