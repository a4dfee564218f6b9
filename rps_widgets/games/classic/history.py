"""The rounds that were played, with their seals, as records and as CSV."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rps_widgets.common.csv_text import csv_text, timestamp
from rps_widgets.hands import LOSS, TIE, WIN, Hand

RESULTS = {WIN: "win", TIE: "tie", LOSS: "loss"}
COLUMNS = ("round", "human", "computer", "result", "opponent", "time", "reaction_ms")

RoundRecord = dict[str, int | str]
TimedRecord = dict[str, int | str | None]


@dataclass(frozen=True)
class Seal:
    """Proof that the computer picked before the click.

    Without the random salt, three guesses would reveal the pick behind a digest.
    """

    pick: Hand
    salt: str = field(default_factory=lambda: secrets.token_hex(16))

    @property
    def text(self) -> str:
        """What is revealed after the throw, such as `rock:9f86…`."""
        return f"{self.pick}:{self.salt}"

    @property
    def digest(self) -> str:
        """What is shown before the throw."""
        return hashlib.sha256(self.text.encode()).hexdigest()


class Round(NamedTuple):
    human: Hand
    computer: Hand
    opponent: str
    seal: Seal | None = None  # a round from before a reload has none, and no times
    time: float | None = None
    reaction_ms: int | None = None  # only a click in a browser has one

    @property
    def outcome(self) -> int:
        """WIN, TIE or LOSS, as the person sees it."""
        return self.human.hands.outcome(self.human.value, self.computer.value)

    @property
    def gain(self) -> int:
        """The points that the person won, or below zero those that the computer won."""
        return self.human.hands.gains[self.human.value][self.computer.value]


def timed_record(number: int, played: Round) -> TimedRecord:
    time = None if played.time is None else timestamp(played.time)
    return {**to_record(number, played), "time": time, "reaction_ms": played.reaction_ms}


def to_csv(rounds: Sequence[Round]) -> str:
    records = (timed_record(number, played) for number, played in enumerate(rounds, start=1))
    return csv_text([COLUMNS, *(record.values() for record in records)])


def to_record(number: int, played: Round) -> RoundRecord:
    return {
        "round": number,
        "human": str(played.human),
        "computer": str(played.computer),
        "result": RESULTS[played.outcome],
        "opponent": played.opponent,
    }
