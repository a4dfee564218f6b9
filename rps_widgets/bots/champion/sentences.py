"""Puts what one predictor has seen into words, addressed to the opponent."""

from rps_widgets.bots.champion.contexts import Context, Reaction, Sequel
from rps_widgets.bots.champion.echoes import STREAMS, Echo
from rps_widgets.bots.champion.lags import Lag
from rps_widgets.bots.champion.predictors import Reading
from rps_widgets.bots.champion.prior import RESULTS, Recent
from rps_widgets.bots.champion.tallies import Tally
from rps_widgets.bots.explanation import times
from rps_widgets.hands import LOSS, Hands

SUBJECTS = {"own": "it", "other": "you"}


def of_tally(tally: Tally, hand: int, count: int, total: int, reading: Reading) -> str:
    situation = _situation(tally.context, reading)
    habit = _habit(tally, hand, reading.recent, reading.hands)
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
        f"and that time {SUBJECTS[echo.side]} went on with {reading.hands.spoken(favourite)}"
    )


def _situation(context: Context, reading: Reading) -> str:
    if isinstance(context, Sequel):
        return _after_hands(context, reading.recent, reading.hands)
    if context.by_rhythm:
        return f"on {'even' if reading.throws % 2 else 'odd'}-numbered throws"
    own, other = reading.recent[-1]
    result = f"after a {RESULTS[reading.hands.outcome(other, own)]}"
    if not context.by_step:
        return result if context.by_result else ""
    step = _step(other - reading.recent[-2][1], len(reading.counts))
    return f"{result} by {step}" if context.by_result else f"after {step}"


def _after_hands(sequel: Sequel, recent: Recent, hands: Hands) -> str:
    yours = "-".join(hands.spoken(other) for _, other in recent[len(recent) - sequel.other :])
    its = "-".join(hands.spoken(own) for own, _ in recent[len(recent) - sequel.own :])
    if yours and its:
        return f"after your {yours} against its {its}"
    if yours or its:
        return f"after your {yours}" if yours else f"after its {its}"
    return ""


def _step(step: int, hands: int) -> str:
    """Name a change of the opponent's hand."""
    return "keeping your hand" if step % hands == 0 else f"moving {_steps(step, hands)}"


def _steps(step: int, hands: int) -> str:
    """Name a distance along the hands in their order, and round again."""
    step %= hands
    distance, way = (step, "on") if step <= hands // 2 else (hands - step, "back")
    words = {1: "one hand", 2: "two hands"}.get(distance, f"{distance} hands")
    return f"{words} {way}"


def _habit(tally: Tally, favourite: int, recent: Recent, hands: Hands) -> str:
    """Say what was counted. For a reaction that is a relation, and the hand only an example."""
    context = tally.context
    if not isinstance(context, Reaction):
        return f"threw {hands.spoken(favourite)}"
    own, other = recent[-1]
    anchor = (context.anchor.own * own + context.anchor.other * other) % len(hands)
    source, now = context.anchor.words, f"(so {hands.spoken(favourite)} this time)"
    result = hands.outcome(favourite, anchor)
    if favourite == anchor:
        return f"threw {source} {now}"
    if not hands.is_built_in or len(hands) > 3:  # a step is then not the same as a result
        return f"threw {_steps(favourite - anchor, len(hands))} from {source} {now}"
    return f"threw what {'loses to' if result == LOSS else 'beats'} {source} {now}"
