"""All the champion's predictors, side by side."""

from dataclasses import dataclass

import numpy as np

from rps_widgets.bots.champion.echoes import ECHOES, Echo, Echoes
from rps_widgets.bots.champion.imitations import Pickers, Voters
from rps_widgets.bots.champion.lags import Lag, Lags
from rps_widgets.bots.champion.leanings import Floats
from rps_widgets.bots.champion.prior import Prior, Recent
from rps_widgets.bots.champion.tallies import Tallies, Tally, tallies
from rps_widgets.hands import Hands

THROWS_KEPT = 6  # enough to describe the situation of any context


def named(hands: int) -> list[Tally | Echo]:
    """Return the first columns' predictors. The prior, the lags and the imitations follow."""
    return [*tallies(hands), *ECHOES]


@dataclass(slots=True)
class Reading:
    """What the predictors make of one moment."""

    leanings: Floats  # by hand and predictor
    counts: Floats  # behind the tallies' leanings
    echo_lengths: list[int]
    lags: list[Lag]
    recent: Recent
    throws: int
    hands: Hands


class Predictors:
    """Shows each throw to all predictors, and gathers their leanings."""

    def __init__(self, game: Hands, prior: Prior) -> None:
        self._game, hands = game, len(game)
        self._tallies, self._echoes, self._lags = Tallies(game), Echoes(hands), Lags(hands)
        self._pickers = Pickers(game.outcomes, len(ECHOES))
        self._voters = Voters(hands, len(tallies(hands)), len(ECHOES))
        self._prior = prior
        self._recent: Recent = ()
        self._throws = 0

    def read(self) -> Reading:
        """Gather the leanings for the coming throw. Each `learn` must follow a `read`."""
        recalled = self._echoes.recalled()
        guesses = np.concatenate((self._tallies.leanings(), self._echoes.leanings(recalled)), 1)
        people = self._prior.leaning(self._recent[-2:])
        imitated = (*self._pickers.leanings(recalled), self._voters.leanings(guesses))
        leanings = np.concatenate((guesses, people, self._lags.leaning(), *imitated), 1)
        counts, lengths, lags = self._tallies.counts, self._echoes.lengths, self._lags.significant
        return Reading(leanings, counts, lengths, lags, self._recent, self._throws, self._game)

    def learn(self, own: int, other: int) -> None:
        for part in (self._tallies, self._echoes, self._lags, self._pickers, self._voters):
            part.learn(own, other)
        self._recent = (*self._recent[1 - THROWS_KEPT :], (own, other))
        self._throws += 1
