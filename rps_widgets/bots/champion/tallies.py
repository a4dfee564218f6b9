"""Predictors that count: in this situation, what was thrown before?

Both sides' hands are counted. The champion's own habits matter because an opponent
that has noticed them will answer them, which makes the opponent predictable in turn.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from rps_widgets.bots.champion.context_index import context_index
from rps_widgets.bots.champion.contexts import Context, contexts
from rps_widgets.bots.champion.leanings import SIDES, Floats, certainties
from rps_widgets.hands import Hands

# How much of a count is kept each time its situation comes round again.
MEMORIES = {"last time": 0.0, "lately": 0.88, "always": 1.0}

# A cell of the table holds a count for each side and memory. NumPy moves them much faster
# as one lump of bytes than one by one.
CELL = np.dtype((np.void, len(SIDES) * len(MEMORIES) * np.float32().itemsize))

# This damps small counts: a leaning nears full strength after about sqrt(DOUBT) sightings.
DOUBT = 1.25


class Tally(NamedTuple):
    """Names one predictor: whose hands it counts, in which context, for how long."""

    context: Context
    side: str
    memory: str

    @property
    def name(self) -> str:
        return f"{self.side} hand, {self.context.name}, {self.memory}"


@cache
def tallies(hands: int) -> tuple[Tally, ...]:
    """Name the columns of `Tallies.counts` and `Tallies.leanings`."""
    return tuple(Tally(*parts) for parts in product(contexts(hands), SIDES, MEMORIES))


class TallyTables:
    """The arrays that `Tallies` calculates with."""

    def __init__(self, hands: int) -> None:
        predictors = tallies(hands)
        self.keep = np.array([[MEMORIES[tally.memory] for tally in predictors]] * hands, np.float32)
        counts_own = np.array([tally.side == "own" for tally in predictors])
        # For each possible throw, the ones to add to the counts. Lists are faster to index.
        sightings = np.zeros((hands, hands, hands, len(predictors)), np.float32)
        for own, other in product(range(hands), repeat=2):
            sightings[own, other, own, counts_own] = 1
            sightings[own, other, other, ~counts_own] = 1
        self.sightings = [list(rows) for rows in sightings]
        self.centre = certainties(hands)
        # This matrix sums squares, scaled so that a single sighting has size 1.
        self.sizer = np.full((hands, hands), hands / (hands - 1), np.float32)
        self.doubt = np.full_like(self.keep, DOUBT)


tally_tables = cache(TallyTables)  # the same for every bot


class Tallies:
    """All counting predictors, in one table of fixed size."""

    counts: Floats
    """The current counts, by hand and predictor. `learn` replaces it, so it is safe to keep."""

    def __init__(self, hands: Hands) -> None:
        self._hands = len(hands)
        self._index, self._tables = context_index(hands.outcomes), tally_tables(len(hands))
        self._counts_by_cell = np.zeros(self._index.size, CELL)
        self._own_trail = self._other_trail = self._throws = 0
        self._look_up()

    def leanings(self) -> Floats:
        """Return each predictor's leaning.

        All are scaled to about the same strength: an opponent that counts will answer a
        small majority just as firmly as a large one.
        """
        tables = self._tables
        leanings = tables.centre.dot(self.counts)
        scaled: Floats = leanings / np.sqrt(tables.sizer.dot(leanings * leanings) + tables.doubt)
        return scaled

    def learn(self, own: int, other: int) -> None:
        counts = self.counts * self._tables.keep + self._tables.sightings[own][other]
        self._counts_by_cell.put(self._cells, counts.view(CELL))
        if self._throws < self._index.depth:
            self._counts_by_cell[0] = np.zeros((), CELL)  # reset the dummy cell
        self._own_trail = (self._own_trail * self._hands + own) % self._index.trails
        self._other_trail = (self._other_trail * self._hands + other) % self._index.trails
        self._throws += 1
        self._look_up()

    def _look_up(self) -> None:
        self._cells = self._index.cells(self._own_trail, self._other_trail, self._throws)
        self.counts = self._counts_by_cell.take(self._cells).view(np.float32)
