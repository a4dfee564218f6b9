"""Puts what decided a throw into one sentence, addressed to the opponent.

Every count is one that the champion held before that throw.
"""

from collections.abc import Callable, Iterable

import numpy as np

from rps_widgets.bots.champion.contexts import (
    Context,
    Reaction,
    Sequel,
    Throw,
    difference_of_hands,
    others_hand,
    own_hand,
    sum_of_hands,
)
from rps_widgets.bots.champion.echoes import STREAMS, Echo
from rps_widgets.bots.champion.leanings import Floats
from rps_widgets.bots.champion.mixer import Mix
from rps_widgets.bots.champion.predictors import Reading, named
from rps_widgets.bots.champion.prior import RESULTS, Recent
from rps_widgets.bots.champion.tallies import Tally, tallies
from rps_widgets.bots.explanation import times
from rps_widgets.hands import LOSS, TIE, WIN, outcome, spoken

GUARDED = "You were so far ahead of it that it ignored its forecast and threw at random."
NO_IDEA = "It had nothing to go on yet, so it threw at random."

SUBJECTS = {"own": "it", "other": "you"}
REMARKS = {
    "always": "",
    "lately": ", and favoured that of late",
    "last time": ", the last included",
}
ANCHORS: dict[Callable[[Throw], int], str] = {
    others_hand: "your last hand",
    own_hand: "its last hand",
    sum_of_hands: "the sum of the last two hands",
    difference_of_hands: "the difference of the last two hands",
}


def probed(recent_mix: list[int]) -> str:
    """Explain a throw that the probe decided."""
    most = max(recent_mix)
    return (
        "To test how fast you adapt, it ignored its forecast and answered your recent mix: "
        f"{spoken(recent_mix.index(most))} in {most} of your last {sum(recent_mix)} throws."
    )


def weightiest(reading: Reading, mix: Mix) -> str:
    """Describe the pattern that pushed furthest in the direction of the forecast."""
    contributions = mix.contributions()
    pushes = np.dot(mix.leaning, contributions)
    if pushes.max() < 1e-6:
        return NO_IDEA
    column = _strongest(pushes, len(mix.leaning))
    expected = int(contributions[:, column].argmax())
    predictors = named(len(mix.leaning))
    if column == len(predictors):
        return f"It went by how other people play, which pointed to {spoken(expected)}."

    predictor = predictors[column]
    leaning = reading.leanings[:, column]
    # Of hands that the predictor likes equally, name the one that it pushed for.
    favourite = expected if leaning[expected] == leaning.max() else int(leaning.argmax())
    if isinstance(predictor, Tally):
        pattern = _tally(predictor, favourite, reading)
    else:
        pattern = _echo(predictor, favourite, reading)
    return f"{pattern[0].upper()}{pattern[1:]}{_inference(predictor.side, favourite, expected)}."


def _strongest(pushes: Floats, hands: int) -> int:
    """Pick a column. Tallies that differ only in their memory are one pattern, and add up."""
    patterns = [
        predictor._replace(memory="") if isinstance(predictor, Tally) else predictor
        for predictor in named(hands)
    ]
    columns: dict[object, list[int]] = {}
    for column, pattern in enumerate([*patterns, "prior"]):
        columns.setdefault(pattern, []).append(column)
    strongest = max(columns.values(), key=lambda group: pushes[group].sum())
    return max(strongest, key=lambda column: pushes[column])


def _inference(side: str, favourite: int, expected: int) -> str:
    """Say how the pattern was read, unless it was simply expected to go on."""
    hand = spoken(expected)
    if side == "other":
        return "" if expected == favourite else f", but now it expected {hand}"
    if outcome(expected, favourite) == WIN:
        return f", so it expected you to counter with {hand}"
    return f", and it took that as a sign that you would throw {hand}"


def _tally(tally: Tally, favourite: int, reading: Reading) -> str:
    hands = len(reading.counts)
    counts = reading.counts[:, tallies(hands).index(tally._replace(memory="always"))]
    count, total = int(counts[favourite]), int(counts.sum())
    situation = _situation(tally.context, reading)
    habit = _habit(tally, favourite, reading.recent, hands)
    remark = REMARKS[tally.memory] if count < total else ""
    return f"{situation} {SUBJECTS[tally.side]} {habit} {times(count, total)}{remark}".lstrip()


def _situation(context: Context, reading: Reading) -> str:
    if isinstance(context, Sequel):
        return _after_hands(context, reading.recent)
    if context.by_rhythm:
        return f"on {'even' if reading.throws % 2 else 'odd'}-numbered throws"
    own, other = reading.recent[-1]
    result = f"after a {RESULTS[outcome(other, own)]}"
    if not context.by_step:
        return result if context.by_result else ""
    step = _step(other - reading.recent[-2][1], len(reading.counts))
    return f"{result} by {step}" if context.by_result else f"after {step}"


def _after_hands(sequel: Sequel, recent: Recent) -> str:
    yours = _listed(other for _, other in recent[len(recent) - sequel.other :])
    its = _listed(own for own, _ in recent[len(recent) - sequel.own :])
    if yours and its:
        return f"after your {yours} against its {its}"
    if yours or its:
        return f"after your {yours}" if yours else f"after its {its}"
    return ""


def _listed(hands: Iterable[int]) -> str:
    return "-".join(map(spoken, hands))


def _step(step: int, hands: int) -> str:
    """Name a change of the opponent's hand."""
    return "keeping your hand" if step % hands == 0 else f"moving {_steps(step, hands)}"


def _steps(step: int, hands: int) -> str:
    """Name a distance along rock, paper, scissors, Spock, lizard and round again."""
    step %= hands
    distance, way = (step, "on") if step <= hands // 2 else (hands - step, "back")
    return f"{'one hand' if distance == 1 else 'two hands'} {way}"


def _habit(tally: Tally, favourite: int, recent: Recent, hands: int) -> str:
    """Say what was counted. For a reaction that is a relation, and the hand only an example."""
    context = tally.context
    if not isinstance(context, Reaction):
        return f"threw {spoken(favourite)}"
    anchor = context.anchor(Throw(*recent[-1])) % hands
    source, now = ANCHORS[context.anchor], f"(this time {spoken(favourite)})"
    result = outcome(favourite, anchor)
    if result == TIE:
        return f"threw {source} {now}"
    if hands > 3:  # two hands beat the anchor, and only one of them was counted
        return f"threw {_steps(favourite - anchor, hands)} from {source} {now}"
    return f"threw what {'loses to' if result == LOSS else 'beats'} {source} {now}"


def _echo(echo: Echo, favourite: int, reading: Reading) -> str:
    length = reading.echo_lengths[STREAMS.index(echo.stream)]
    whose = {"own": "its", "other": "your", "both": "the"}[echo.stream]
    noun = "throw" if echo.stream == "both" else "hand"
    what = f"last {noun}" if length == 1 else f"last {length} {noun}s"
    return (
        f"{whose} {what} had come up before, "
        f"and that time {SUBJECTS[echo.side]} went on with {spoken(favourite)}"
    )
