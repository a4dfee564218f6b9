"""The plain records that travel between the tournament and its worker processes.

Every worker imports this module as it starts, so it imports little itself.
"""

from collections.abc import Container, Iterable, Sequence
from typing import Literal, NamedTuple

from rps_widgets.hands import MAX_HANDS, NAMES, Hands

MIN_LOAD_SECONDS = 10  # for a bot's imports and set-up, before its first move
WORKER_FLAG = "RPS_WIDGETS_WORKER"  # an environment variable that is set in every worker
MAX_MEMORY_MB = 1000
SLACK_SECONDS = 0.2  # on top of a time limit, for our own share of the time
MAX_CANDIDATES = 20  # of one hand-in, that are played

Format = Literal["beginner", "kaggle", "camp", "contest", "letters"]
Sandbox = bool | Literal["wasm"]

FORMAT_BY_NAME: dict[str, Format] = {"play": "beginner", "agent": "kaggle", "player": "camp"}
KAGGLE_FIELDS = {"lastOpponentAction", "step", "signs", "reward", "episodeSteps"}


def format_by_first_parameter(parameters: Sequence[str], required: int) -> Format | None:
    """Return the format whose usual first parameter a function has, if any.

    >>> format_by_first_parameter(["obs", "conf"], 2), format_by_first_parameter(["a", "b"], 2)
    ('kaggle', None)
    """
    first = parameters[0].lower().lstrip("_") if parameters else ""
    if first.startswith("obs"):
        return "kaggle"
    if required == 2:
        return "beginner" if first.startswith(("mine", "my_", "own", "prev")) else None
    return "camp" if first.startswith("prev") else None


def letter_formats(constants: Iterable[object], names: Sequence[str]) -> list[Format]:
    """Return what a function `move(my_history, their_history)` may expect, the likelier first.

    Project Lead The Way's histories are strings of letters, and ours are lists of names.

    >>> letter_formats(["r", 1], NAMES), letter_formats(["rock"], NAMES)
    (['letters'], ['beginner'])
    """
    texts = {constant.lower() for constant in constants if isinstance(constant, str)}
    has_letters, has_names = bool(texts & {"r", "p", "s", "rps"}), bool(texts & {*names})
    if tuple(names) != NAMES or (has_names and not has_letters):
        return ["beginner"]
    return ["letters"] if has_letters and not has_names else ["letters", "beginner"]


class UnplayableError(Exception):
    """A submission cannot play at all. The arguments are the cause and a hint."""


class MatchSettings(NamedTuple):
    hands: Hands
    throws: int
    time_limit: float  # seconds that one bot may think in one match
    max_prints: int = 0  # how many of a bot's last lines are kept; with 0 they show as usual
    sandbox: Sandbox = True  # True is the kernel's, and "wasm" is the portable one
    private_paths: tuple[str, ...] = ()  # no bot may read these, even if they lie among modules
    needs_proof: bool = False  # no file is played until the sandbox has been seen to hold

    @property
    def load_limit(self) -> float:
        return max(MIN_LOAD_SECONDS, self.time_limit)


class Printed(NamedTuple):
    """One line of a bot's output."""

    round: int  # 0 while the bot is loading
    text: str


class Cell(NamedTuple):
    """A script, or one cell of a notebook."""

    label: str  # what messages call it: "ada.py" or "ada.ipynb, cell 2"
    source: str
    statements: tuple[int, ...] | None = None  # the indexes of those to run; None runs it whole


class LineRange(NamedTuple):
    """Lines of a script or a cell."""

    label: str
    first: int
    last: int

    @property
    def numbers(self) -> str:
        is_single = self.last <= self.first
        return f"line {self.first}" if is_single else f"lines {self.first} to {self.last}"


class FatalLine(NamedTuple):
    """A top-level line that has ended a worker, with its fault."""

    cause: str
    hint: str
    label: str
    line: int


class Entrant(NamedTuple):
    """A bot as data, from which a worker makes a fresh player for every match."""

    name: str
    origin: str  # the file's name, or the bot's own if it has no file
    problem: str = ""  # why it cannot play at all
    is_starter: bool = False  # it holds only bots that the course gave out
    played: str = ""  # for the results: which function of which file
    candidates: tuple["Entrant", ...] = ()  # all its bots, if only playing can pick the best

    # It is one of these four.
    built_in: str = ""
    pickle_data: bytes = b""  # a function, class or object
    original: object = None  # the same, not copied: it can play only in the caller's process
    cells: tuple[Cell, ...] = ()

    bot: str = ""  # the global that holds the bot once the cells have run
    format: Format | None = None  # None if only the loaded bot can show it
    fatal_lines: tuple[FatalLine, ...] = ()  # their statements are not run again
    fingerprint: str = ""  # equal for equal code under any name

    # What goes into its private folder.
    folder: str = ""
    files: tuple[str, ...] = ()
    written: tuple[tuple[str, str], ...] = ()  # the name and text of each %%writefile
    path: str = ""  # of the bot's own file there
    owns_folder: bool = False  # no other student's files lay in `folder`


def built_in(name: str) -> Entrant:
    return Entrant(name, origin=name, built_in=name, fingerprint=name)


class Fixture(NamedTuple):
    """One match that is to be played."""

    first: str
    second: str
    repeat: int

    def involves(self, names: Container[str]) -> bool:
        return self.first in names or self.second in names


# In a step, each byte is a hand's number, or this for a match that has been given up.
GIVEN_UP = MAX_HANDS
# Any other order starts with this byte, and any other answer is a line of JSON.
ORDER_MARK = 255
# A worker that is interrupted writes its stack, and then this and its prints as JSON.
PRINTS_MARK = b"\nPrints: "
