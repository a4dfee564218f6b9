"""A player's best and recent challenges, as the browser keeps them."""

import math
from statistics import fmean
from typing import Annotated, NamedTuple

import msgspec

from rps_widgets.arcade.challenge.findings import THROWS

MAX_RECENT, MIN_FOR_A_TREND = 10, 4
LOSSES_SD = math.sqrt(THROWS * 1 / 3 * 2 / 3)  # the standard deviation of a game's losses
Z_95 = 1.96  # standard errors

Count = Annotated[int, msgspec.Meta(ge=0, le=THROWS)]


class GameResult(NamedTuple):
    wins: Count
    losses: Count

    @property
    def score(self) -> int:
        return self.wins - self.losses


class PastGames(msgspec.Struct):
    best: GameResult | None = None
    recent: Annotated[list[GameResult], msgspec.Meta(max_length=MAX_RECENT)] = []

    def __post_init__(self) -> None:
        if any(sum(game) > THROWS for game in (*self.recent, self.best or ())):
            raise ValueError("a game has too many throws")

    def add(self, result: GameResult) -> None:
        self.best = max(self.best or result, result, key=lambda game: game.score)
        self.recent = [*self.recent, result][-MAX_RECENT:]

    def trend(self) -> str:
        """Compare how often the champion won in the earlier and the later half of these games."""
        if (missing := MIN_FOR_A_TREND - len(self.recent)) > 0:
            return f"Play {missing} more to see whether you are getting harder to read."
        losses, half = [game.losses for game in self.recent], len(self.recent) // 2
        earlier, lately = fmean(losses[-2 * half : -half]), fmean(losses[-half:])
        verdict = "No clear change yet"
        if abs(lately - earlier) > Z_95 * LOSSES_SD * math.sqrt(2 / half):
            verdict = f"You are getting {'harder' if lately < earlier else 'easier'} to read"
        return (
            f"{verdict}: the champion won {lately:.1f} throws a game in your last {half}, "
            f"and {earlier:.1f} in the {half} before."
        )
