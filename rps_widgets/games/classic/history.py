"""The rounds that were played, as records and as CSV."""

from collections.abc import Sequence
from typing import NamedTuple

from rps_widgets.common.csv_text import csv_text, timestamp
from rps_widgets.games.classic.seal import Seal
from rps_widgets.hands import LOSS, TIE, WIN, Hand

RESULTS = {WIN: "win", TIE: "tie", LOSS: "loss"}
COLUMNS = ("round", "human", "computer", "result", "opponent", "time", "reaction_ms")

RoundRecord = dict[str, int | str]
TimedRecord = dict[str, int | str | None]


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
