"""Finds what decided a throw. Every count is one that the champion held before that throw.

A habit shows in many predictors at once, so they are compared by family, and not one by one.
"""

import math
from typing import NamedTuple

import numpy as np

from rps_widgets.bots.champion import sentences
from rps_widgets.bots.champion.contexts import OTHERS_HAND, OWN_HAND, Reaction
from rps_widgets.bots.champion.echoes import ECHOES
from rps_widgets.bots.champion.imitations import IMITATIONS
from rps_widgets.bots.champion.leanings import Floats
from rps_widgets.bots.champion.mixer import Mix
from rps_widgets.bots.champion.predictors import Reading
from rps_widgets.bots.champion.tallies import MEMORIES, Tally, tallies
from rps_widgets.bots.explanation import NO_IDEA
from rps_widgets.common.text import sentence
from rps_widgets.hands import WIN, Hands

NO_IDEA_OF_OWN_GAME = "It had nothing to go on yet, so it took all your hands as equally likely."
VARIED = "It let chance overrule its forecast, so that its opening cannot be learnt by heart."
PEOPLE = "It went by how other people play, which pointed to {}."
RIVALS = "It expected you to try to outguess it, and its models of that pointed to {}."
SMALL_SIGNS = "No one habit stood out, but many small signs together pointed to {}."

# Evidence is the log of the odds of a count against luck.
WORTH_NAMING, MIN_COUNT = 2.0, 3  # among so many tallies, one is often at 2 of 2 by luck
FIXED_EVIDENCE, FIXED_SHARE = 3.0, 0.9  # a habit this firm is named whatever the family
ROUNDABOUT = 0.5  # the discount on a habit that is described through the champion's hands
REFLEX = 0.95  # the same, for a simple reaction to the last throw that has had no exception


class Finding(NamedTuple):
    """A habit that a tally has found."""

    tally: Tally
    hand: int
    count_of_hand: int
    total: int
    evidence: float
    push: float  # how far its predictors moved the forecast


def guarded(hands: Hands) -> str:
    how = "" if hands.is_built_in else ", in the shares of the equilibrium"
    return f"You were so far ahead of it that it ignored its forecast and threw at random{how}."


def probed(recent_mix: list[int], hands: Hands) -> str:
    """Explain a throw that the probe decided."""
    count = max(recent_mix)
    return (
        "To test how fast you adapt, it ignored its forecast and answered your recent mix: "
        f"{hands.spoken(recent_mix.index(count))} in {count} of your last {sum(recent_mix)} throws."
    )


def weightiest(reading: Reading, mix: Mix) -> str:
    """Describe what pushed furthest in the direction of the forecast."""
    pushes, hands = np.dot(mix.leaning, mix.contributions()), len(mix.leaning)
    if pushes.max() < 1e-6:
        return NO_IDEA if reading.hands.is_built_in else NO_IDEA_OF_OWN_GAME
    expected, families = int(np.argmax(mix.leaning)), _families(hands)
    family = max(dict.fromkeys(families), key=lambda name: pushes[families == name].sum())
    if habit := _habit_behind(family, expected, _habits(reading, pushes)):
        seen = sentences.of_tally(*habit[:4], reading)
        return sentence(seen + _inference(habit.tally.side, habit.hand, expected, reading.hands))
    if family == "echoes":
        columns = families == family
        strongest = int(pushes[columns].argmax())
        leaning = reading.leanings[:, columns][:, strongest]
        if leaning.any():
            echo, hand = ECHOES[strongest], int(leaning.argmax())
            seen = sentences.of_echo(echo, hand, reading)
            return sentence(seen + _inference(echo.side, hand, expected, reading.hands))
    if family == "lags" and reading.lags:
        return sentence(sentences.of_lag(reading.lags[0], hands))
    reason = {"people": PEOPLE, "rivals": RIVALS}.get(family, SMALL_SIGNS)
    return reason.format(reading.hands.spoken(expected))


def _families(hands: int) -> np.ndarray:
    """Name the family of each column. A tally's is the side that it counts."""
    sides = [tally.side for tally in tallies(hands)]
    return np.array([*sides, *["echoes"] * len(ECHOES), "people", "lags", *["rivals"] * IMITATIONS])


def _habits(reading: Reading, pushes: Floats) -> list[Finding]:
    """Return the favourite hand of each tally, where its count is well above chance."""
    hands, found = len(reading.counts), []
    for column, tally in enumerate(tallies(hands)):
        if tally.memory == "always":  # the last of the columns that count the same thing
            counts = [int(count) for count in reading.counts[:, column]]
            count, total = max(counts), sum(counts)
            push = float(pushes[column + 1 - len(MEMORIES) : column + 1].sum())
            evidence = _evidence(count, total, 1 / hands)
            found.append(Finding(tally, counts.index(count), count, total, evidence, push))
    often = (habit for habit in found if habit.count_of_hand >= MIN_COUNT)
    return [habit for habit in often if habit.evidence >= WORTH_NAMING]


def _evidence(count: int, total: int, chance: float) -> float:
    cases = ((count, chance), (total - count, 1 - chance))
    return sum(seen * math.log(seen / total / share) for seen, share in cases if seen)


def _habit_behind(family: str, expected: int, habits: list[Finding]) -> Finding | None:
    yours = [habit for habit in habits if habit.tally.side == "other" and habit.hand == expected]
    fixed = [
        habit
        for habit in yours
        if habit.evidence >= FIXED_EVIDENCE and habit.count_of_hand >= FIXED_SHARE * habit.total
    ]
    if fixed:
        return max(fixed, key=_clarity)
    if family == "own":
        its = (habit for habit in habits if habit.tally.side == "own" and habit.push > 0)
        return max(its, key=lambda habit: habit.push, default=None)
    pushing = (habit for habit in yours if family == "other" and habit.push > 0)
    return max(pushing, key=_clarity, default=None)


def _clarity(habit: Finding) -> float:
    context = habit.tally.context
    if not isinstance(context, Reaction):
        return habit.evidence * (1 if context.own == 0 else ROUNDABOUT)
    if context.anchor is OTHERS_HAND and not context.by_result:
        return habit.evidence
    # A player who is being beaten for a reflex also runs in a loop, which is only its side effect.
    is_simple = context.anchor in (OWN_HAND, OTHERS_HAND) and context.depth == 1
    is_reflex = is_simple and habit.count_of_hand == habit.total
    return habit.evidence * (REFLEX if is_reflex else ROUNDABOUT)


def _inference(side: str, favourite: int, expected: int, hands: Hands) -> str:
    """Say how the pattern was read, unless it was simply expected to go on."""
    hand = hands.spoken(expected)
    if side == "other":
        return "" if expected == favourite else f", but now it expected {hand}"
    if hands.outcome(expected, favourite) == WIN:
        return f", so it expected you to counter with {hand}"
    return f", and it took that as a sign that you would throw {hand}"
