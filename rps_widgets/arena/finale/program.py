"""Chooses what a finale shows. The screen gets nothing else, so it cannot give more away."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rps_widgets.arena.standings import Standing
from rps_widgets.hands import Hands

PLACES = 3
CHALLENGER = "The challenger"
ID = re.compile(r"^\d+$|\d{5}|^anon_")  # a student's number, or Canvas's anonymous code

Throws = Sequence[tuple[int, int]]


class PodiumPlace(NamedTuple):
    rank: int
    names: list[str]
    score: float


@dataclass
class FinaleProgram:
    places: list[PodiumPlace]  # best first; a practice match has none
    title: str  # of the match
    names: tuple[str, str]
    throws: Throws
    hands: Hands

    @cached_property
    def gains(self) -> list[int]:
        """What each throw adds to the first side's lead."""
        return [self.hands.gains[own][other] for own, other in self.throws]

    def scores(self, played: int) -> tuple[int, int]:
        gains = self.gains[:played]
        return sum(gain for gain in gains if gain > 0), -sum(gain for gain in gains if gain < 0)


def make_program(
    standings: Sequence[Standing],
    head_to_head: Mapping[str, Mapping[str, float]],
    throws_of: Callable[[str, str], Throws],
    hands: Hands,
) -> FinaleProgram:
    ranked = [row for row in standings if row.rank]
    if not ranked:
        raise ValueError("there is no finale, because no match counted: see the forfeits")
    top = _top(ranked)
    aliases = {name: f"Mystery bot {n}" for n, name in enumerate(filter(ID.search, top), 1)}
    shown = {row.name: CHALLENGER for row in ranked} | {name: name for name in top} | aliases
    places: dict[int, PodiumPlace] = {}
    for name, (rank, score) in top.items():
        places.setdefault(rank, PodiumPlace(rank, [], score)).names.append(shown[name])
    winner = ranked[0].name
    title, opponent = _opponent(ranked, head_to_head[winner])
    names = shown[winner], shown.get(opponent, opponent)
    return FinaleProgram(list(places.values()), title, names, throws_of(winner, opponent), hands)


def _top(ranked: Sequence[Standing]) -> dict[str, tuple[int, float]]:
    """Return the podium's ranks and scores. Nobody is last if everyone shares first place."""
    last = ranked[-1].rank or 0
    lowest_shown = max(1, min(PLACES, last - 1))
    return {
        row.name: (row.rank, row.score or 0)
        for row in ranked
        if row.rank and row.rank <= lowest_shown
    }


def _opponent(ranked: Sequence[Standing], margins: Mapping[str, float]) -> tuple[str, str]:
    """Return the match's title, and whom the winner meets in it."""
    if ranked[0].name not in margins:  # with `against`, the entrants have not met each other
        return "Against the hardest opponent", min(margins, key=margins.__getitem__)
    is_one_of_several = len(ranked) > 2 and ranked[1].rank == ranked[2].rank
    return "Two of the best" if is_one_of_several else "The best two", ranked[1].name
