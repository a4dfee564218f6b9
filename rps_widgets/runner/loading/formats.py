"""The ways in which a bot can be written, each as a generator that plays one match.

A generator yields its bot's hand and is sent the opponent's. These loops run millions of times,
so each looks its commonest answers up in a dictionary before it calls `read_move`.
"""

from collections.abc import Callable, Generator, Sequence
from functools import partial
from types import CodeType
from typing import Any

from rps_widgets.bots.moves import Moves, read_move
from rps_widgets.hands import THREE
from rps_widgets.runner.loading.signatures import arity
from rps_widgets.runner.records import Format, MatchSettings, UnfitError

MoveGenerator = Generator[int, int, None]
Function = Callable[..., Any]

RPS = "RPS"
NUMBERS = {letter: number for number, letter in enumerate(RPS)}

remarks: set[str] = set()  # what the results should say about how the bot was read


def idle() -> MoveGenerator:
    """Stand in for the bot in a match that is over."""
    while True:
        yield 0


def beginner(play: Function, settings: MatchSettings) -> MoveGenerator:
    """`play(mine, theirs)` returns a move's name."""
    mine, theirs, append = Moves(), Moves(), list.append
    names = settings.hands.names
    known = {name: number for number, name in enumerate(names)}
    while True:
        answer = play(mine, theirs)
        try:
            own = known[answer]
        except (KeyError, TypeError):
            own = read_move(answer, settings.hands)
            if type(answer) is str:  # not numbers, since True and 1.0 would be found under 1
                known[answer] = own
        other = yield own
        append(mine, names[own])
        append(theirs, names[other])


def chooser(bot: Any, settings: MatchSettings) -> MoveGenerator:
    """An object with `choose()` and `observe(own, other)`."""
    hands = len(settings.hands)
    while True:
        own = bot.choose()
        if type(own) is not int or not 0 <= own < hands:
            own = read_move(own, settings.hands)
        bot.observe(own, (yield own))


def udacity(bot: Any, settings: MatchSettings) -> MoveGenerator:
    """An object with `move()` and `learn(my_move, their_move)`, as in Udacity's course."""
    names = settings.hands.names
    while True:
        own = read_move(bot.move(), settings.hands)
        bot.learn(names[own], names[(yield own)])


class KaggleFields(dict[str, Any]):
    """Kaggle's fields, which read as keys and as attributes."""


def kaggle_fields(fields: dict[str, Any]) -> KaggleFields:
    both = KaggleFields(fields)
    both.__dict__ = fields
    return both


def kaggle(agent: Function, settings: MatchSettings, none_is_rock: bool = True) -> MoveGenerator:
    """`agent(observation, configuration)` returns a number, and may take fewer arguments."""
    hands, gains, count = len(settings.hands), settings.hands.gains, arity(agent)
    times = {"actTimeout": 1, "agentTimeout": 60, "runTimeout": 1200}
    # Kaggle counts the state before the first throw as a step.
    sizes = {"signs": hands, "episodeSteps": settings.throws + 1, "tieRewardThreshold": 20}
    configuration = kaggle_fields(sizes | times)
    step, reward, first = 0, 0, settings.hands.names[0]
    observation = kaggle_fields({"step": 0, "reward": 0, "remainingOverageTime": 60})
    while True:
        own = agent(*(observation, configuration)[:count])
        if own is None and none_is_rock:
            remarks.add(f"It returned None, which Kaggle's runner reads as {first}.")
            own = 0
        elif type(own) is not int or not 0 <= own < hands:
            own = read_move(own, settings.hands)
        other = yield own
        step += 1
        reward += gains[own][other]
        observation = kaggle_fields(
            {
                "step": step,
                "reward": reward,
                "remainingOverageTime": 60,
                "lastOpponentAction": other,
            }
        )


def camp(player: Function, settings: MatchSettings) -> MoveGenerator:
    """freeCodeCamp's `player(prev_play)` gets and returns "R", "P" or "S"."""
    if settings.hands.names != THREE.names:
        hint = "Write `def play(mine, theirs):`, or play with rock, paper and scissors."
        raise UnfitError("a bot that speaks in R, P and S met other hands", hint)
    previous = ""
    while True:
        answer = player(previous)
        try:
            own = NUMBERS[answer]
        except (KeyError, TypeError):
            own = read_move(answer, settings.hands)
        previous = RPS[(yield own)]


def contest(
    script: Sequence[CodeType], names: dict[str, Any], settings: MatchSettings
) -> MoveGenerator:
    """An rpscontest script runs again each round, reads `input` and sets `output`."""

    def run(previous: str) -> object:
        names["input"] = previous
        for code in script:
            exec(code, names)
        if names["output"] == "":
            raise UnfitError("the script set no `output`", 'Set it to "R", "P" or "S".')
        return names["output"]

    names["output"] = ""  # the contest's runner defines it, and some scripts read it first
    return camp(run, settings)


BY_FORMAT: dict[Format | None, Callable[[Function, MatchSettings], MoveGenerator]] = {
    "beginner": beginner,
    "kaggle": kaggle,
    "camp": camp,
    # Kaggle's way of calling suits a function of any arity, but a missing `return` is an error.
    None: partial(kaggle, none_is_rock=False),
}
