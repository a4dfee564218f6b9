"""Reads the throws in a room's CSV file, in whichever form a spreadsheet has saved it."""

import os
import warnings
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from rps_widgets.common.tables import table
from rps_widgets.common.tables.csv_table import csv_tables
from rps_widgets.common.tables.reading import read_tables
from rps_widgets.hands import FIVE, LOSS, MAX_HANDS, MIN_HANDS, THREE, TIE, WIN, Hands, hand_set

NEEDED = ("round", "player", "hand", "opponent_hand")
OPTIONAL = ("group", "result", "missed", "removed")
MAX_FILE_MB = 100
FLAGS = dict.fromkeys(("1", "1.0", "true"), True) | dict.fromkeys(("", "0", "0.0", "false"), False)
RESULTS = {"win": WIN, "tie": TIE, "loss": LOSS}

Row = dict[str, str]


class Throw(NamedTuple):
    round: int
    player: str
    group: str
    hand: int
    opponents_hand: int


def read_throws(
    source: str | os.PathLike[str], given: int | Hands | None
) -> tuple[list[Throw], Hands]:
    """Return the throws that people made themselves, in the order of the rounds, and their game."""
    rows = _rows(_tables(source))
    hands = _hands_in(list(rows.values())) if given is None else hand_set(given)
    throws: dict[tuple[int, str, str], Throw] = {}
    for line, row in rows.items():
        try:
            throw = _throw(row, hands)
            is_left_out = any([_flag(row, "missed"), _flag(row, "removed")])
            if throw[:3] in throws:
                raise ValueError(f"{throw.player!r:.60} throws twice in round {throw.round}")
        except ValueError as error:
            raise ValueError(f"row {line} of the CSV: {error}") from None
        if not is_left_out:
            throws[throw[:3]] = throw
    if not throws:
        raise ValueError("the CSV holds no throw that a player made")
    return sorted(throws.values()), hands


def _tables(source: str | os.PathLike[str]) -> list[table.Table]:
    if isinstance(source, str) and "\n" in source:
        return csv_tables(source)
    path = Path(source).expanduser()
    try:
        return read_tables(path, MAX_FILE_MB, lambda row: not _missing(row))
    except ValueError as error:
        raise ValueError(f"{path.name!r} cannot be used: {error}") from None


def _rows(tables: list[table.Table]) -> dict[int, Row]:
    """Return the rows below the headings that are not empty, by their numbers in a spreadsheet."""
    candidates = [(one, place, row) for one in tables for place, row in one.top.items()]
    if not candidates:
        return {}
    chosen, start, first = min(candidates, key=lambda candidate: len(_missing(candidate[2])))
    if missing := _missing(first):
        raise ValueError(f"the CSV has no column {missing[0]!r}: it needs {', '.join(NEEDED)}")
    headings = _headings(first)
    if twice := [column for column in (*NEEDED, *OPTIONAL) if headings.count(column) > 1]:
        raise ValueError(f"the CSV has two columns called {twice[0]!r}")
    chosen.check(start)
    return {
        line: dict.fromkeys(NEEDED, "")
        | dict(zip(headings, map(_unquoted, row.values), strict=False))
        for line, row in enumerate(chosen, start=1)
        if line > start + 1 and any(row.values) and row.values != first.values
    }


def _headings(row: table.Row) -> list[str]:
    return ["_".join(heading.lower().split()) for heading in row.values]


def _missing(row: table.Row) -> list[str]:
    headings = _headings(row)
    return [column for column in NEEDED if column not in headings]


def _unquoted(cell: str) -> str:
    """Undo the apostrophe that keeps a spreadsheet from running a name."""
    return cell[cell.startswith(("'=", "'+", "'-", "'@")) :]


def _hands_in(rows: Sequence[Row]) -> Hands:
    """Return the game that the file shows. If it leaves a pair open, no hand beats another."""
    names = {
        row[column].lower(): row[column] for row in rows for column in NEEDED[2:] if row[column]
    }
    results = {
        (row["hand"].lower(), row["opponent_hand"].lower()): RESULTS[row["result"].lower()]
        for row in rows
        if row.get("result", "").lower() in RESULTS
    }
    results |= {(other, own): -result for (own, other), result in results.items()}
    wins = [pair for pair, result in results.items() if result == WIN]
    for hands in (THREE, FIVE):
        if names.keys() <= set(hands.names) and all(b in hands.beats.get(a, ()) for a, b in wins):
            return hands
    listed = f"{', '.join(names.values())!r:.200}"
    if not MIN_HANDS <= len(names) <= MAX_HANDS:
        raise ValueError(f"the CSV does not show which game has the hands {listed}: pass hands=")
    if not wins or not results.keys() >= set(combinations(names, 2)):
        doubt = f"the CSV does not say who beats whom among {listed}"
        warnings.warn(f"{doubt}: pass hands= for the responses and the cycling", stacklevel=4)
        wins = []
    return Hands({name: [b for a, b in wins if a == key] for key, name in names.items()})


def _flag(row: Row, column: str) -> bool:
    if (cell := row.get(column, "").lower()) not in FLAGS:
        raise ValueError(f"{column} must be 0 or 1, not {cell!r:.60}")
    return FLAGS[cell]


def _throw(row: Row, hands: Hands) -> Throw:
    if not (number := row["round"].removesuffix(".0")).isdecimal():
        raise ValueError(f"{number!r:.60} is not the number of a round")
    if not row["player"]:
        raise ValueError("it names no player")
    own, other = (hands.members.get_rps(row[column]).value for column in NEEDED[2:])
    result = RESULTS.get(row.get("result", "").lower())
    if hands.has_wins and result not in (None, hands.outcome(own, other)):
        raise ValueError(f"it says {row['result']}, but in this game {hands.verdict(own, other)}")
    return Throw(int(number), row["player"], row.get("group", ""), own, other)
