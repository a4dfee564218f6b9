"""Collects one room's throws from the rows of a file, keeping four bytes for each."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from rps_widgets.classroom.analysis.rows import NAME_THE_ROOMS, Row, Source, read_rows, unquoted
from rps_widgets.hands import LOSS, TIE, WIN

FLAGS = dict.fromkeys(("1", "1.0", "true"), True) | dict.fromkeys(("", "0", "0.0", "false"), False)
RESULTS = {"win": WIN, "tie": TIE, "loss": LOSS}
MAX_PLAYERS_TIMES_ROUNDS = 5_000_000
CLOCK_SLACK = 120  # seconds by which a server's clock may be put back in mid-lesson


class WrittenThrow(NamedTuple):
    """What a row says of the game. A file has few different ones."""

    hand: str
    opponent_hand: str
    opponent_missed: bool
    result: int | None
    points: int | None


class Transcript:
    """The throws that people made themselves in one room."""

    def __init__(self) -> None:
        self.game = ""
        """What the column `game` says."""
        self.first_lines: dict[WrittenThrow, int] = {}
        """Each different throw, with the number of the first row that has it."""
        self.players: dict[tuple[str, str, str], array[int]] = defaultdict(lambda: array("I"))
        """By group, id and name: for each round from 0, the throw's first line, or 0 for none."""
        self.missed_hands: set[str] = set()
        """What the missed rows have as their hand, such as a dash."""
        self._rounds = 0
        self._times: dict[int, tuple[float, float]] = {}

    def add(self, line: int, row: Row) -> None:
        number = _whole_number(row["round"], "the number of a round")
        if not (row["player"] or row["player_id"]):
            raise ValueError("it has no player's name")
        # Names keep their apostrophes, since a player may have typed one.
        course = self.players[row["group"], row["player_id"], row["player"]]
        self._rounds = max(self._rounds, number)
        if len(self.players) * self._rounds > MAX_PLAYERS_TIMES_ROUNDS:
            raise ValueError(f"players times rounds can be at most {MAX_PLAYERS_TIMES_ROUNDS:,}")
        course.extend([0] * (number + 1 - len(course)))
        if course[number]:
            twice = f"{row['player']!r:.60} throws twice in round {number}"
            raise ValueError(f"{twice}. If files were joined, {NAME_THE_ROOMS}")
        course[number] = self.first_lines.setdefault(_throw(row), line)
        self.game = self.game or unquoted(row["game"])
        if unquoted(row["game"]) not in ("", self.game):
            raise ValueError(f"its game differs from {self.game!r:.100} above: {NAME_THE_ROOMS}")
        with suppress(ValueError):  # a file need not have times
            time = datetime.fromisoformat(row["time"]).timestamp()
            first, last = self._times.get(number, (time, time))
            self._times[number] = min(first, time), max(last, time)

    def infer_missed_opponents(self) -> None:
        """Without a column `opponent_missed`, a hand that only missed rows have stands for it."""
        if not any(throw.opponent_missed for throw in self.first_lines):
            blanks = self.missed_hands - {throw.hand for throw in self.first_lines}
            self.first_lines = {
                throw._replace(opponent_missed=throw.opponent_hand in blanks): line
                for throw, line in self.first_lines.items()
            }

    def check_order(self) -> None:
        """Notice rooms that were joined without their names: a round ends before the next."""
        for before, after in pairwise(sorted(self._times)):
            if self._times[before][1] > self._times[after][0] + CLOCK_SLACK:
                raise ValueError(
                    f"the CSV holds several rooms, since round {before} goes on after round "
                    f"{after}: {NAME_THE_ROOMS}"
                )


def read_transcript(source: Source, room: str | None) -> Transcript:
    """Return the throws of this room, or of the only one."""
    transcript, rooms = Transcript(), dict[str, None]()
    for line, row in read_rows(source):
        rooms.setdefault(name := unquoted(row["room"]))
        if name == (next(iter(rooms)) if room is None else room):
            with blaming(line):
                if _flag(row, "missed"):
                    transcript.missed_hands.add(unquoted(row["hand"]))
                elif not _flag(row, "removed"):
                    transcript.add(line, row)
    listed = f"{', '.join(map(repr, rooms)):.300}"
    if room is None and len(rooms) > 1:
        raise ValueError(f"the CSV holds the rooms {listed}: choose one with room=")
    if room is not None and room not in rooms:
        others = f"it has only {listed}" if any(rooms) else "it does not name its rooms"
        raise ValueError(f"the CSV has no room {room!r:.60}: {others}")
    if not transcript.players:
        raise ValueError("the CSV holds no throw that a player made")
    transcript.check_order()
    transcript.infer_missed_opponents()
    return transcript


@contextmanager
def blaming(line: int) -> Iterator[None]:
    """Put the row's number before the message of a ValueError."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"row {line} of the CSV: {error}") from None


def _throw(row: Row) -> WrittenThrow:
    return WrittenThrow(
        unquoted(row["hand"]),
        unquoted(row["opponent_hand"]),
        _flag(row, "opponent_missed"),
        RESULTS.get(row["result"].lower()),
        _whole_number(row["points"], "a number of points") if row["points"] else None,
    )


def _flag(row: Row, column: str) -> bool:
    if (cell := row[column].lower()) not in FLAGS:
        raise ValueError(f"{column} must be 0 or 1, not {cell!r:.60}")
    return FLAGS[cell]


def _whole_number(cell: str, what: str) -> int:
    if not (digits := cell.removesuffix(".0")).isdecimal():
        raise ValueError(f"{digits!r:.60} is not {what}")
    return int(digits)
