"""What the results say about which code was played, and which was not."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from rps_widgets.runner.records import MAX_CANDIDATES, Entrant, Place
from rps_widgets.runner.submissions.limited import OverLimitError

MAX_LISTED = 40

Label = tuple[str, str]  # the name of a bot, and its file

NO_BOT = "no bot was found. Begin it with exactly `def play(mine, theirs):`, unindented."
NO_CODE = "the folder holds no script or notebook that could be a bot."
TOO_MANY = "it comes with over {:,} files or {} MB. Leave out what the bot does not need."
STARTER = "it holds only the starter's code, unchanged, which gets no mark."
MALFORMED = (
    "`{}` looks like the bot, but no format calls it so. "
    "Write `def play(mine, theirs):`, unindented, or end with `bot = ` and your bot."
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
    return "it is no .py or .ipynb file"


def listed(names: Sequence[str], word: str = "and") -> str:
    *first, last = names
    if len(first) >= MAX_LISTED:
        first, last = first[:MAX_LISTED], f"{len(names) - MAX_LISTED} more"
    return f"{', '.join(first)} {word} {last}" if first else last


def played(bots: Sequence[Label], place: int = 0, candidates: int = 1) -> str:
    """Name the bot at the index `place`, and the others that were not played.

    >>> played([("A", "ada.py"), ("B", "ada.py"), ("C", "old.py")], place=1, candidates=3)
    'B in ada.py, the best of 3 candidates, and not A or old.py'
    """
    name, file = bots[place]
    note = f"{name} in {file}" if name else f"all of {file}"
    if candidates > 1:
        note += f", the best of {min(candidates, MAX_CANDIDATES)} candidates"
    if others := _names([*bots[:place], *bots[place + 1 :]], file):
        note += f", and not {listed(others, 'or')}"
    if candidates > MAX_CANDIDATES:
        note += (
            f". There are {candidates} candidates, and only the first {MAX_CANDIDATES} were "
            "played: say which is meant with a last line such as `bot = my_strategy`"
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


def with_tryouts(played: str, tryouts: Sequence[Place]) -> str:
    if not tryouts:
        return played
    why = "it looks like a try-out, but was run, since the bot did better with it"
    return f"{played}. Check {lines(tryouts)}: {why}"


def with_unread(entrant: Entrant, errors: Sequence[str]) -> Entrant:
    """Add that another of the student's files could not be read."""
    if errors and entrant.played:
        note = f"{entrant.played}. Check what was left out: {errors[0].rstrip('.')}"
        entrant = entrant._replace(played=note)
    return entrant._replace(candidates=tuple(with_unread(n, errors) for n in entrant.candidates))


def lines(places: Sequence[Place]) -> str:
    """Name lines by their file or cell.

    >>> lines([Place("a.py", 2, 2), Place("a.py", 3, 5), Place("a.py", 9, 9), Place("b.py", 1, 1)])
    'a.py, line 2 to 5 and line 9; b.py, line 1'
    """
    cells = [
        f"{label}, {listed(_ranges(list(group)))}"
        for label, group in groupby(places, lambda place: place.label)
    ]
    more = [f"{len(cells) - MAX_LISTED} more cells"] if len(cells) > MAX_LISTED else []
    return "; ".join(cells[:MAX_LISTED] + more)


def _ranges(places: Sequence[Place]) -> list[str]:
    ranges: list[tuple[int, int]] = []
    for _, first, last in places:
        joins_previous = bool(ranges) and first <= ranges[-1][1] + 1
        ranges.append((ranges.pop()[0] if joins_previous else first, last))
    return [f"line {first}" + f" to {last}" * (last > first) for first, last in ranges]
