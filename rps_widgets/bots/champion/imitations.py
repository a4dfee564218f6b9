"""Predictors that imitate a rival: what would a bot throw that is modelling the champion?

Most strong bots follow one recipe. They make many guesses, keep a fading score for each, and
back those that score best. They differ in how they score, so the recipe is followed here in
several ways at once, and the mixer finds out which of them, if any, the opponent resembles.

A rival scores its guesses against the champion's hands, to beat them. It may also score them
against its own, to see what the champion will try. It then throws one hand further on, which
comes to the same as scoring them against the hand after its own.
"""

from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from rps_widgets.bots.champion.leanings import SIDES, Floats, Indices, certainties, shifted
from rps_widgets.hands import LOSS, Payoffs

SOFTNESS = 0.5  # what a win adds to the log of a candidate's share in a soft pick
VOTE_SIZE = 0.8  # a vote is scaled to about the length of a leaning towards one sure hand
EPSILON = 1e-6  # keeps a vote of all zeros from being divided by zero


class Scoring(NamedTuple):
    """One way in which a rival may keep its scores."""

    side: str  # whose hands it scores against
    memory: float  # how much of a score is kept from throw to throw
    wiped_by_loss: bool = False

    def target(self, own: int, other: int, hands: int) -> int:
        return own if self.side == "own" else (other + 1) % hands


PICKS = [
    *(Scoring(*parts) for parts in product(SIDES, (0.6, 0.8, 0.9, 0.97))),
    *(Scoring(side, 0.99, wiped_by_loss=True) for side in SIDES),
]
VOTES = [Scoring("own", 0.8), Scoring("own", 0.95), Scoring("own", 1.0), Scoring("other", 0.95)]

# The number of columns, which come in the order of `Pickers.leanings` and then `Voters.leanings`.
IMITATIONS = 2 * len(PICKS) + 2 * len(VOTES)


class Pickers:
    """Rivals that throw their best candidate. A candidate is a recalled hand, under some shift."""

    def __init__(self, outcomes: Payoffs, echoes: int) -> None:
        self._outcomes, self._hands = outcomes, len(outcomes)
        self._scores = np.zeros((len(PICKS), echoes * self._hands), np.float32)

    def leanings(self, recalled: tuple[int, ...]) -> tuple[Floats, Floats]:
        """Return the picks, and the soft picks."""
        self._candidates, columns = _candidates(self._hands, recalled)
        picks = columns[: self._hands].take(self._scores.argmax(1), 1)
        soft = columns.dot(np.exp(self._scores).T)
        return picks, soft[: self._hands] / soft[self._hands :]

    def learn(self, own: int, other: int) -> None:
        keep, gain = _score_changes(self._outcomes, own, other)
        self._scores *= keep.take(self._candidates, 1)
        self._scores += gain.take(self._candidates, 1)


@lru_cache(maxsize=1000)  # enough for all that three hands can recall
def _candidates(hands: int, recalled: tuple[int, ...]) -> tuple[Indices, Floats]:
    """Return the candidates, and their leanings above as many ones, which sum their odds."""
    candidates = (np.add.outer(recalled, range(hands)) % hands).ravel()
    leanings = certainties(hands).take(candidates, 1)
    return candidates, np.concatenate((leanings, np.ones_like(leanings)))


@lru_cache(maxsize=1000)
def _score_changes(outcomes: Payoffs, own: int, other: int) -> tuple[Floats, Floats]:
    """Return what a throw keeps of a score and what it adds, by scoring and candidate."""
    hands = len(outcomes)
    keep, gain = np.zeros((2, len(PICKS), hands), np.float32)
    for (row, scoring), candidate in product(enumerate(PICKS), range(hands)):
        result = outcomes[candidate][scoring.target(own, other, hands)]
        if not (scoring.wiped_by_loss and result == LOSS):
            keep[row, candidate], gain[row, candidate] = scoring.memory, SOFTNESS * result
    return keep, gain


class VoterTables:
    """The arrays that `Voters` calculates with."""

    def __init__(self, hands: int, tallies: int, echoes: int) -> None:
        voters, is_tally = VOTES * 2, np.arange(tallies + echoes) < tallies
        # These tables have a row for each voter and shift, and a column for each guess.
        listens = np.repeat([is_tally, ~is_tally], len(VOTES) * hands, 0).astype(np.float32)
        memories = np.array([[voter.memory] for voter in voters], np.float32)
        self.keep = listens * memories.repeat(hands, 0)
        # By throw and row: the hand that the row's shift turns into the one that would have won.
        rows = list(product(voters, range(hands)))
        self.sources = {}
        for own, other in product(range(hands), repeat=2):
            sources = [voter.target(own, other, hands) + 1 - shift for voter, shift in rows]
            self.sources[own, other] = np.array(sources) % hands
        self.gather = np.eye(hands, dtype=np.float32)[shifted(hands).ravel()].T.copy()
        self.sizer = np.full((hands, hands), VOTE_SIZE**-2, np.float32)
        self.epsilon = np.full((hands, len(voters)), EPSILON, np.float32)


voter_tables = cache(VoterTables)  # the same for every bot


class Voters:
    """Rivals that add up their guesses under all shifts, each weighed by its hits.

    For each way of scoring there is one whose guesses are the tallies, and one with the echoes.
    """

    def __init__(self, hands: int, tallies: int, echoes: int) -> None:
        self._tables = voter_tables(hands, tallies, echoes)
        self._hits = np.zeros_like(self._tables.keep)

    def leanings(self, guesses: Floats) -> Floats:
        self._guesses, tables = guesses, self._tables
        votes = tables.gather.dot(self._hits.dot(guesses.T).reshape(2 * len(VOTES), -1).T)
        scaled: Floats = votes / np.sqrt(tables.sizer.dot(votes * votes) + tables.epsilon)
        return scaled

    def learn(self, own: int, other: int) -> None:
        # Fading comes last, since it also wipes the guesses that a voter does not listen to.
        self._hits += self._guesses.take(self._tables.sources[own, other], 0)
        self._hits *= self._tables.keep
