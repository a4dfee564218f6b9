"""What the results say about which code was played, and which was not."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from rps_widgets.common.text import listed
from rps_widgets.runner.records import MAX_CANDIDATES, Entrant, LineRange
from rps_widgets.runner.submissions.limited import OverLimitError

MAX_LISTED = 40

Label = tuple[str, str]  # the name of a bot, and its file

NO_BOT = "no bot was found. Begin it with exactly `def play(mine, theirs):`, unindented."
NO_CODE = "the folder holds no script or notebook that could be a bot."
TOO_MANY = "it comes with over {:,} files or {} MB. Leave out what the bot does not need."
STARTER = "it holds only the starter's code, unchanged, which gets no mark."
MALFORMED = (
    "`{}` looks like the bot, but is indented or has too many parameters. "
    "Write `def play(mine, theirs):`, unindented, or end the file with `bot = your_bot`."
)


def why_unread(error: Exception) -> str:
    hint = "Make the code smaller, and keep a big table in a data file."
    if isinstance(error, RecursionError | MemoryError):
        return f"its code is too big or too deeply nested to be read. {hint}"
    return f"{error}. {hint}" if isinstance(error, OverLimitError) else str(error)


def why_unplayable(name: str) -> str:
    if re.search(r"\.(py|ipynb)\.\w+$", name, re.IGNORECASE):
        return f"rename it to {name.rpartition('.')[0]} to have it played"
    if name.lower().endswith((".zip", ".rar", ".7z", ".tar", ".gz")):
        return "unpack it to have it played"
    return "it is not a .py or .ipynb file"


def _shortened(names: Sequence[str], noun: str = "more") -> list[str]:
    rest = [f"{len(names) - MAX_LISTED} {noun}"] if len(names) > MAX_LISTED else []
    return [*names[:MAX_LISTED], *rest]


def played(bots: Sequence[Label], index: int, candidates: int) -> str:
    """Name the bot at `index`, and the others that were not played.

    >>> played([("A", "ada.py"), ("B", "ada.py"), ("C", "old.py")], index=1, candidates=3)
    'B in ada.py, the best of 3 candidates, and not A or old.py'
    """
    name, file = bots[index]
    note = f"{name} in {file}" if name else f"all of {file}"
    if candidates > 1:
        note += f", the best of {min(candidates, MAX_CANDIDATES)} candidates"
    if others := _names([*bots[:index], *bots[index + 1 :]], file):
        note += f", and not {listed(_shortened(others), 'or')}"
    if candidates > MAX_CANDIDATES:
        note += (
            f". There are {candidates} candidates, and only the first {MAX_CANDIDATES} were "
            "played: choose one with a last line such as `bot = my_strategy`"
        )
    return note


def which_played(bot: Entrant) -> str:
    """Return a sentence that names the bot, if there were others or there are lines to check."""
    if not re.search(r", and not |\. Check ", bot.played):
        return ""
    named = re.sub(r"^(\w+) in ", r"`\1` in ", bot.played)
    return f"The bot that played is {named}."


def _names(bots: Sequence[Label], own_file: str) -> list[str]:
    """Return short names: the bot's name within `own_file`, and the file's for a lone bot."""
    bots_in = Counter(file for _, file in bots)

    def short(name: str, file: str) -> str:
        if file == own_file:
            return name or "a cell with a syntax error"
        return f"{name} in {file}" if name and bots_in[file] > 1 else file

    names = [short(*bot) for bot in bots]
    # A long list of the files that one notebook writes need not name it each time.
    notebook = own_file.rpartition(" of ")[2]
    return [name.removesuffix(f" of {notebook}") for name in names] if len(names) > 2 else names


def with_tryouts(played: str, tryouts: Sequence[LineRange]) -> str:
    if not tryouts:
        return played
    why = "it looks like a try-out, but was run, since the bot did better with it"
    return f"{played}. Check {lines(tryouts)}: {why}"


def with_unread(entrant: Entrant, errors: Sequence[str]) -> Entrant:
    """Add that another of the student's files could not be read."""
    if errors and entrant.played:
        note = f"{entrant.played}. Check what was left out: {errors[0].rstrip('.')}"
        entrant = entrant._replace(played=note)
    candidates = tuple(with_unread(bot, errors) for bot in entrant.candidates)
    return entrant._replace(candidates=candidates)


def lines(ranges: Sequence[LineRange]) -> str:
    """Name lines by their file or cell.

    >>> lines([LineRange("a.py", 2, 2), LineRange("a.py", 3, 5), LineRange("a.py", 9, 9)])
    'a.py, lines 2 to 5 and line 9'
    """
    cells = [
        f"{label}, {listed(_shortened([part.numbers for part in _joined(group)]))}"
        for label, group in groupby(ranges, lambda part: part.label)
    ]
    return "; ".join(_shortened(cells, "more cells"))


def _joined(ranges: Iterable[LineRange]) -> list[LineRange]:
    joined: list[LineRange] = []
    for part in ranges:
        follows_on = joined and part.first <= joined[-1].last + 1
        joined.append(joined.pop()._replace(last=part.last) if follows_on else part)
    return joined
