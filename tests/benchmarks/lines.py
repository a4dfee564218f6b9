"""Searches for a fixed line of throws that beats the champion whatever its seed."""

import pickle
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rps_widgets import bots
from rps_widgets.hands import outcome


class Line(NamedTuple):
    """Some throws, their net wins over all seeds, and the champions that have met them."""

    throws: tuple[int, ...]
    net: int
    champions: list[bots.Bot]

    def net_after(self, hand: int) -> int:
        return self.net + sum(outcome(hand, bot.choose()) for bot in self.champions)

    def extended(self, hand: int) -> "Line":
        champions = pickle.loads(pickle.dumps(self.champions))  # faster than a deep copy
        for bot in champions:
            bot.observe(bot.choose(), hand)
        return Line((*self.throws, hand), self.net_after(hand), champions)


def best_lines(seeds: Iterable[int], length: int, width: int, hands: int = 3) -> list[list[int]]:
    """Return the best line found of each length from 1, by a beam search of this `width`."""
    beam = [Line((), 0, [bots.create("champion", hands, seed) for seed in seeds])]
    found = []
    for _ in range(length):
        steps = [(line, hand) for line in beam for hand in range(hands)]
        steps.sort(key=lambda step: -step[0].net_after(step[1]))
        beam = [line.extended(hand) for line, hand in steps[:width]]
        found.append(list(beam[0].throws))
    return found


def net_wins(line: Sequence[int], seed: int, hands: int = 3) -> int:
    """Return the line's wins minus its losses against the champion of this seed."""
    bot, net = bots.create("champion", hands, seed), 0
    for hand in line:
        net += outcome(hand, bot.choose())
        bot.observe(bot.choose(), hand)
    return net
