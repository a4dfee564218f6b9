"""The ways in which a bot can be written, each as a generator that plays one match.

A generator yields its bot's hand and is sent the opponent's. These loops run millions of times,
so each looks its commonest answers up in a dictionary before it calls `read_move`.
"""

import sys
from collections.abc import Callable, Generator, Sequence
from functools import partial
from types import CodeType
from typing import Any

from rps_widgets.bots.moves import Moves, read_move
from rps_widgets.hands import THREE
from rps_widgets.runner.loading.remarks import Remarks
from rps_widgets.runner.loading.signatures import arity
from rps_widgets.runner.loading.spelling import Spelling, WatchedLetters, watched_rounds
from rps_widgets.runner.records import Format, MatchSettings, UnplayableError

MoveGenerator = Generator[int, int, None]
Function = Callable[..., Any]

RPS = "RPS"
NUMBERS = {letter: number for number, letter in enumerate(RPS)}
WATCHED_HANDS = 3  # at the end of each history


def idle() -> MoveGenerator:
    """Stand in for the bot in a match that is over."""
    while True:
        yield 0


def beginner(play: Function, settings: MatchSettings, remarks: Remarks) -> MoveGenerator:
    """`play(mine, theirs)` returns a move's name."""
    mine, theirs, append = Moves(), Moves(), list.append
    names = [*map(sys.intern, settings.hands.names)]  # so that `hand is "rock"` works
    known = {name: number for number, name in enumerate(names)}
    spelling = remarks.watch_spelling(names, names)
    for is_watched in watched_rounds(remarks.may_watch):
        answer = _watching(play, mine, theirs, spelling) if is_watched else play(mine, theirs)
        try:
            own = known[answer]
        except (KeyError, TypeError):
            own = read_move(answer, settings.hands)
            if type(answer) is str:  # not numbers, since True and 1.0 would be found under 1
                known[answer] = own
        other = yield own
        append(mine, names[own])
        append(theirs, names[other])


def _watching(play: Function, mine: Moves, theirs: Moves, spelling: Spelling) -> Any:
    """Call the bot while the last hands of both histories are watched ones."""
    end = slice(-WATCHED_HANDS, None)
    ends = [(history, history[end]) for history in (mine, theirs)]
    for history, plain in ends:
        list.__setitem__(history, end, map(spelling.watched, plain))
    answer = play(mine, theirs)
    for history, plain in ends:
        list.__setitem__(history, end, plain)
    return answer


def letters(move: Function, settings: MatchSettings, remarks: Remarks) -> MoveGenerator:
    """Project Lead The Way's `move(my_history, their_history)` gets strings such as "rrps"."""
    _require_three_hands(settings)
    mine = theirs = ""
    spelling = remarks.watch_spelling([*RPS.lower()], THREE.names)
    for is_watched in watched_rounds(remarks.may_watch):
        if is_watched:
            watched = WatchedLetters(mine), WatchedLetters(theirs)
            watched[0].spelling = watched[1].spelling = spelling
        own = read_move(move(*watched) if is_watched else move(mine, theirs), settings.hands)
        theirs += "rps"[(yield own)]
        mine += "rps"[own]


def chooser(bot: Any, settings: MatchSettings) -> MoveGenerator:
    """An object with `choose()` and `observe(own, other)`."""
    hands = len(settings.hands)
    while True:
        own = bot.choose()
        if type(own) is not int or not 0 <= own < hands:
            own = read_move(own, settings.hands)
        bot.observe(own, (yield own))


def udacity(bot: Any, settings: MatchSettings, remarks: Remarks) -> MoveGenerator:
    """An object with `move()` and `learn(my_move, their_move)`, as in Udacity's course."""
    names = settings.hands.names
    watched = [*map(remarks.watch_spelling(names, names).watched, names)]
    for is_watched in watched_rounds(remarks.may_watch):
        own, words = read_move(bot.move(), settings.hands), watched if is_watched else names
        bot.learn(words[own], words[(yield own)])


class KaggleFields(dict[str, Any]):
    """Kaggle's fields, which read as keys and as attributes."""


def kaggle_fields(fields: dict[str, Any]) -> KaggleFields:
    both = KaggleFields(fields)
    both.__dict__ = fields
    return both


def kaggle(
    agent: Function, settings: MatchSettings, remarks: Remarks, none_is_rock: bool = True
) -> MoveGenerator:
    """`agent(observation, configuration)` returns a number, and may take fewer arguments."""
    hands, gains, count = len(settings.hands), settings.hands.gains, arity(agent)
    times = {"actTimeout": 1, "agentTimeout": 60, "runTimeout": 1200}
    # Kaggle counts the state before the first throw as a step.
    sizes = {"signs": hands, "episodeSteps": settings.throws + 1, "tieRewardThreshold": 20}
    configuration = kaggle_fields(sizes | times)
    reward, first = 0, settings.hands.names[0]
    observation = kaggle_fields({"step": 0, "reward": 0, "remainingOverageTime": 60})
    spelling = remarks.watch_spelling(range(hands), settings.hands.names)
    for step, is_watched in enumerate(watched_rounds(remarks.may_watch), start=1):
        own = agent(*(observation, configuration)[:count])
        if own is None and none_is_rock:
            remarks.sentences.add(f"It returned None, which Kaggle's runner reads as {first}.")
            own = 0
        elif type(own) is not int or not 0 <= own < hands:
            own = read_move(own, settings.hands)
        other = yield own
        reward += gains[own][other]
        observation = kaggle_fields(
            {
                "step": step,
                "reward": reward,
                "remainingOverageTime": 60,
                "lastOpponentAction": spelling.watched(other) if is_watched else other,
            }
        )


def camp(player: Function, settings: MatchSettings, remarks: Remarks) -> MoveGenerator:
    """freeCodeCamp's `player(prev_play)` gets and returns "R", "P" or "S"."""
    _require_three_hands(settings)
    previous, watched = "", [*map(remarks.watch_spelling([*RPS], THREE.names).watched, RPS)]
    for is_watched in watched_rounds(remarks.may_watch):
        answer = player(previous)
        try:
            own = NUMBERS[answer]
        except (KeyError, TypeError):
            own = read_move(answer, settings.hands)
        previous = (watched if is_watched else RPS)[(yield own)]


def _require_three_hands(settings: MatchSettings) -> None:
    if settings.hands.names != THREE.names:
        hint = "Write `def play(mine, theirs):`, or play with rock, paper and scissors."
        raise UnplayableError("it knows only R, P and S, but was given other hands", hint)


def contest(
    script: Sequence[CodeType], names: dict[str, Any], settings: MatchSettings, remarks: Remarks
) -> MoveGenerator:
    """An rpscontest script runs again each round, reads `input` and sets `output`."""

    def run(previous: str) -> object:
        names["input"] = previous
        for code in script:
            exec(code, names)
        if names["output"] == "":
            raise UnplayableError("the script did not set `output`", 'Set it to "R", "P" or "S".')
        return names["output"]

    names["output"] = ""  # the contest's runner defines it, and some scripts read it first
    return camp(run, settings, remarks)


BY_FORMAT: dict[Format | None, Callable[[Function, MatchSettings, Remarks], MoveGenerator]] = {
    "beginner": beginner,
    "letters": letters,
    "kaggle": kaggle,
    "camp": camp,
    # Kaggle's way of calling suits a function of any arity, but a missing `return` is an error.
    None: partial(kaggle, none_is_rock=False),
}
