"""Puts what one predictor has seen into words, addressed to the opponent."""

from collections.abc import Callable, Iterable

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
from rps_widgets.bots.champion.lags import Lag
from rps_widgets.bots.champion.predictors import Reading
from rps_widgets.bots.champion.prior import RESULTS, Recent
from rps_widgets.bots.champion.tallies import Tally
from rps_widgets.bots.explanation import times
from rps_widgets.hands import LOSS, TIE, outcome, spoken

SUBJECTS = {"own": "it", "other": "you"}
ANCHORS: dict[Callable[[Throw], int], str] = {
    others_hand: "your last hand",
    own_hand: "its last hand",
    sum_of_hands: "the sum of the last two hands",
    difference_of_hands: "the difference of the last two hands",
}


def of_tally(tally: Tally, hand: int, count: int, total: int, reading: Reading) -> str:
    situation = _situation(tally.context, reading)
    habit = _habit(tally, hand, reading.recent, len(reading.counts))
    return f"{situation} {SUBJECTS[tally.side]} {habit} {times(count, total)}".lstrip()


def of_lag(lag: Lag, hands: int) -> str:
    source = f"{('its', 'your')[lag.side]} hand of {lag.back} throw{'s' * (lag.back > 1)} before"
    step = f"{_steps(lag.step, hands)} from " if lag.step else ""
    return f"at its last count, you had thrown {step}{source} {times(lag.hits, lag.total)}"


def of_echo(echo: Echo, favourite: int, reading: Reading) -> str:
    length = reading.echo_lengths[STREAMS.index(echo.stream)]
    whose = {"own": "its", "other": "your", "both": "the"}[echo.stream]
    noun = "throw" if echo.stream == "both" else "hand"
    what = f"last {noun}" if length == 1 else f"last {length} {noun}s"
    return (
        f"{whose} {what} had come up before, "
        f"and that time {SUBJECTS[echo.side]} went on with {spoken(favourite)}"
    )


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
    source, now = ANCHORS[context.anchor], f"(so {spoken(favourite)} this time)"
    result = outcome(favourite, anchor)
    if result == TIE:
        return f"threw {source} {now}"
    if hands > 3:  # two hands beat the anchor, and only one of them was counted
        return f"threw {_steps(favourite - anchor, hands)} from {source} {now}"
    return f"threw what {'loses to' if result == LOSS else 'beats'} {source} {now}"
