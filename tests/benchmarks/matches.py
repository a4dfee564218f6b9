"""Plays bots against each other."""

import zlib
from collections.abc import Callable
from statistics import fmean, stdev

from rps_widgets import bots
from rps_widgets.hands import outcome

THROWS = 1000


def seed_for(*parts: object) -> int:
    """Derive a seed, so that any one match can be played again on its own."""
    return zlib.crc32(repr(parts).encode())


def play(bot: bots.Bot, opponent: bots.Bot, throws: int = THROWS) -> int:
    """Return the bot's wins minus its losses."""
    margin = 0
    for _ in range(throws):
        own, other = bot.choose(), opponent.choose()
        bot.observe(own, other)
        opponent.observe(other, own)
        margin += outcome(own, other)
    return margin


def standard_error(values: list[int] | list[float]) -> float:
    return float(stdev(values) / len(values) ** 0.5)


def until_clear(match: Callable[[int], int], matches: int, close: int) -> list[int]:
    """Play so many `matches`, or `close` if the opponent is not clearly beaten by then.

    The worst of many noisy means is too low unless those near zero are measured well.
    """
    found = [match(number) for number in range(matches)]
    if fmean(found) < 15 + 3 * standard_error(found):
        found += [match(number) for number in range(matches, close)]
    return found


class Shadow:
    """Runs a champion of its own on the opponent's side of the game, and beats what that picks."""

    def __init__(self, hands: int, seed: int) -> None:
        self._hands = hands
        self._copy = bots.create("champion", hands, seed)

    def choose(self) -> int:
        return (self._copy.choose() + 1) % self._hands

    def observe(self, own: int, other: int) -> None:
        self._copy.observe(other, own)
