"""Where each context keeps its counts for the situation at hand.

Working that out context by context would take longer than all the rest of a move, so
it is tabulated once. A throw then costs three look-ups and two additions.
"""

from functools import lru_cache
from itertools import accumulate

import numpy as np

from rps_widgets.bots.champion.contexts import Moments, Reaction, Sequel, contexts
from rps_widgets.bots.champion.leanings import Indices
from rps_widgets.hands import Payoffs


class ContextIndex:
    """Maps recent hands to cells of the table of counts: one cell for each hand and context.

    A side's recent hands come as a *trail*: a number in base `hands`, whose last digit is
    the last hand.
    """

    def __init__(self, outcomes: Payoffs) -> None:
        self._outcomes = outcomes
        hands = self.hands = len(outcomes)
        self._contexts = contexts(hands)
        sizes = [context.situations(hands) * hands for context in self._contexts]
        # Cell 0 is a dummy, for contexts that look back more throws than have been played.
        *self._starts, self.size = accumulate(sizes, initial=1)
        self.depths = np.array([context.depth for context in self._contexts])
        self.depth = int(self.depths.max())
        self.trails: int = hands**self.depth
        self._pairs = hands * hands
        # The rows are kept in lists, which are faster to index than arrays.
        self._by_own_trail, self._by_other_trail = map(list, self._tabulate_trails())
        self._by_moment = [[list(rows) for rows in table] for table in self._tabulate_moments()]

    def cells(self, own_trail: int, other_trail: int, throws: int) -> Indices:
        """Return the cells in use after `throws` throws, by hand and context."""
        cells: Indices = (
            self._by_own_trail[own_trail]
            + self._by_other_trail[other_trail]
            + self._by_moment[own_trail % self.hands][other_trail % self._pairs][throws % 2]
        )
        if throws < self.depth:
            cells[:, self.depths > throws] = 0
        return cells

    def _tabulate_trails(self) -> tuple[Indices, Indices]:
        """Work out the offset that each side's trail adds to the cell number of each `Sequel`."""
        hands, trails = self.hands, np.arange(self.trails)[:, np.newaxis]
        own, other = np.zeros((2, self.trails, hands, len(self._contexts)), np.intp)
        for column, context in enumerate(self._contexts):
            if isinstance(context, Sequel):
                own[..., column] = trails % hands**context.own * hands**context.other * hands
                other[..., column] = trails % hands**context.other * hands
        return own, other

    def _tabulate_moments(self) -> Indices:
        """Work out the rest of each cell's number, which depends on the last two throws at most."""
        hands = self.hands
        own, last_two, odd = np.indices((hands, self._pairs, 2, 1))[:3]
        other_before, other = np.divmod(last_two, hands)
        moments = Moments(own, other, np.array(self._outcomes)[own, other], other_before, odd)
        table = np.zeros((hands, self._pairs, 2, hands, len(self._contexts)), np.intp)
        for column, context in enumerate(self._contexts):
            if isinstance(context, Reaction):
                table[..., column] = context.cells(moments, hands)
            else:
                table[..., column] = np.arange(hands)
        return table + self._starts

    def __reduce__(self) -> tuple[object, tuple[Payoffs]]:
        # The tables are the same for every bot, so a pickle or a copy need not hold them.
        return context_index, (self._outcomes,)


@lru_cache(maxsize=8)
def context_index(outcomes: Payoffs) -> ContextIndex:
    """Return the index for a game, shared by all champions."""
    return ContextIndex(outcomes)
