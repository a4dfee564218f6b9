"""What a tab keeps of a tournament over a reload. The throws would not fit, so it is replayed."""

from msgspec import Struct

from rps_widgets.arena.results import Results
from rps_widgets.runner.seeds import fingerprint


class LastRun(Struct):
    bots: list[str]
    throws: int
    repeats: int
    hands: int
    seed: int
    outcome: str = ""  # the results' fingerprint, once there are any


def outcome_of(results: Results) -> str:
    return fingerprint(results.to_csv())
