"""The save format: one JSON object, whether in a file, a browser or a database row."""

import json
import os
import re
import tempfile
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from rps_widgets.common.text import printable
from rps_widgets.engine.game import Game
from rps_widgets.engine.registry import game_named, game_names
from rps_widgets.engine.rules import Data, require
from rps_widgets.engine.validation import in_plain_words

FORMAT = "rps_widgets save"
VERSION = 2
MAX_DEPTH = 50
MAX_BYTES = 200_000
SEED_LIMIT = 2**63 - 1

SeatKind = Literal["person", "computer"]
Seed = Annotated[int, Meta(ge=-SEED_LIMIT, le=SEED_LIMIT)]
Turn = Annotated[int, Meta(ge=0, le=10**9)]


class SaveError(ValueError):
    """A game cannot be saved or loaded. The message names the cause."""


class MatchRecord(Data, frozen=True):
    """The complete data of a match, as a save holds it."""

    game: str
    seed: Seed
    turn: Turn
    seats: tuple[SeatKind, ...]
    earliest_turns: tuple[Turn, ...]  # by seat: the first turn that its next action may answer
    state: Any


def encode(record: MatchRecord) -> str:
    versions = {"version": VERSION, "game_version": game_named(record.game).version}
    fields = {"format": FORMAT, **versions, **msgspec.structs.asdict(record)}
    return msgspec.json.encode(fields).decode()


def quoted(filename: str) -> str:
    """Return a file's name, shortened and in quotes, for use in a message."""
    return f"“{printable(filename[:80])}”"


def decode(data: bytes, name: str = "the save") -> MatchRecord:
    """Return the game in a save, or raise a `SaveError` that calls it by `name`."""
    fields = _parse(data, name)
    version = _checked_version(fields.pop("version", None), VERSION, name)
    if fields.get("game") not in game_names():
        raise SaveError(f"{name} is from an unknown game, {fields.get('game')!r:.40}")
    game = game_named(fields["game"])
    if version == 1:
        fields = _from_format_1(fields)
    game_version = _checked_version(fields.pop("game_version", None), game.version, name)
    try:
        record = msgspec.convert(fields, MatchRecord)
        return _validated(replace(record, state=_migrated(game, record.state, game_version)))
    except ValueError as error:
        raise SaveError(f"{name} holds an impossible game: {in_plain_words(error)}") from None


def _checked_version(version: object, newest: int, name: str) -> int:
    if type(version) is not int or version < 1:
        raise SaveError(f"{name} is damaged: it has no version number")
    if version > newest:
        raise SaveError(
            f"{name} is from a newer version (format {version}, and this one reads up to "
            f"{newest}): update rps_widgets"
        )
    return version


def _from_format_1(fields: dict[str, Any]) -> dict[str, Any]:
    """Add what format 1 lacks. None of its games lets a seat act twice in one turn."""
    seats = fields.get("seats")
    earliest_turns = [fields.get("turn")] * len(seats) if isinstance(seats, list) else []
    return fields | {"game_version": 1, "earliest_turns": earliest_turns}


def _migrated(game: Game, state: Any, version: int) -> Any:
    """Bring a state of an older `version` of its game up to date."""
    try:
        for migrate in game.migrations[version - 1 :]:
            state = migrate(state)
    except (LookupError, TypeError, AttributeError):  # a migration reads unvalidated data
        raise ValueError("its state has the wrong form") from None
    return state


def _parse(data: bytes, name: str) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        raise SaveError(f"{name} is too large: a save has at most {MAX_BYTES:,} bytes")
    try:
        fields = json.loads(data) if _nesting_depth(data) <= MAX_DEPTH else None
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise SaveError(f"{name} is empty") from None
        if error.doc.lstrip().startswith("{"):
            raise SaveError(f"{name} is cut short or damaged, in line {error.lineno}") from None
        fields = None
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or fields.pop("format", None) != FORMAT:
        raise SaveError(f"{name} is not a saved game of rps_widgets")
    return fields


def _nesting_depth(data: bytes) -> int:
    """Return how deeply the brackets nest. Under Pyodide, parsing deep JSON crashes Python."""
    steps = (1 if bracket in b"[{" else -1 for bracket in re.findall(rb"[][{}]", data))
    return max(accumulate(steps), default=0)


def _validated(record: MatchRecord) -> MatchRecord:
    rules = game_named(record.game).rules
    state = msgspec.convert(record.state, rules.state_type)
    rules.audit(state)
    require(len(record.seats) == rules.seats(state), "it has the wrong number of seats")
    require(len(record.earliest_turns) == len(record.seats), "it has the wrong number of seats")
    to_act = rules.to_act(state)
    for seat, earliest in enumerate(record.earliest_turns):
        require(earliest <= record.turn + (seat not in to_act), "a seat is ahead of the turn")
    require("person" in record.seats, "it has no human player")
    require("person" not in record.seats[rules.max_players :], "a person has the computer's seat")
    return replace(record, state=state)


def read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)  # enough to tell that it is too large
    except OSError as error:
        raise SaveError(f"cannot read {path}: {error.strerror}") from error


def write(path: Path, text: str) -> None:
    """Replace the file in one step, so that a crash leaves the old save or the new one."""
    # A symlink is followed, so that its target is replaced and the link is kept.
    target = path.resolve()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".saving-") as folder:
            draft = Path(folder, "draft")
            with draft.open("w", encoding="utf-8") as file:
                file.write(f"{text}\n")
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    except OSError as error:
        raise SaveError(f"cannot write {path}: {error.strerror}") from error
