"""The rounds that were played, as records and as CSV."""

import csv
import io
from collections.abc import Sequence
from typing import NamedTuple

from rps_widgets.games.classic.seal import Seal
from rps_widgets.hands import LOSS, TIE, WIN, Hand, outcome

RESULTS = {WIN: "win", TIE: "tie", LOSS: "loss"}
COLUMNS = ("round", "human", "computer", "result", "opponent")

Record = dict[str, int | str]


class Round(NamedTuple):
    human: Hand
    computer: Hand
    opponent: str
    seal: Seal | None = None  # a round from before a reload has none

    @property
    def outcome(self) -> int:
        """WIN, TIE or LOSS, as the person sees it."""
        return outcome(self.human.value, self.computer.value)


def to_records(rounds: Sequence[Round]) -> list[Record]:
    return [
        {
            "round": number,
            "human": str(played.human),
            "computer": str(played.computer),
            "result": RESULTS[played.outcome],
            "opponent": played.opponent,
        }
        for number, played in enumerate(rounds, start=1)
    ]


def to_csv(rounds: Sequence[Round]) -> str:
    file = io.StringIO()
    writer = csv.DictWriter(file, COLUMNS)
    writer.writeheader()
    writer.writerows(to_records(rounds))
    return file.getvalue()
