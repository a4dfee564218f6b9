"""A worker's life: read an order, play, answer with lines of JSON.

Time limits are `faulthandler`'s. Its timer runs outside Python, so no bot can swallow or block
it. It writes the line that the bot had reached to our pipe, and ends the process.
"""

import faulthandler
import json
import os
import pickle
import signal
import sys
from collections.abc import Callable
from time import perf_counter
from typing import Any

from rps_widgets.arena.faults import diagnose
from rps_widgets.arena.records import LETTERS, LOAD_SECONDS, Entrant, Fixture, MatchSettings
from rps_widgets.arena.worker import seeding
from rps_widgets.arena.worker.formats import MoveGenerator
from rps_widgets.arena.worker.loading import load


class Pipes:
    """The pipes to the tournament, moved to where print() and input() cannot reach them."""

    def __init__(self) -> None:
        self._orders, self._answers = os.fdopen(os.dup(0), "rb"), os.dup(1)
        self._writer = os.fdopen(self._answers, "w")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard_stream in (0, 1, 2):
            os.dup2(nowhere, standard_stream)
        faulthandler.enable(self._answers)
        if sys.platform != "win32":  # a worker that is ended for its memory tells its line too
            faulthandler.register(signal.SIGTERM, self._answers, chain=True)

    def receive(self) -> Any:
        faulthandler.cancel_dump_traceback_later()
        return pickle.load(self._orders)

    def send(self, answer: object) -> None:
        self._writer.write(json.dumps(answer) + "\n")
        self._writer.flush()

    def allow(self, seconds: float) -> None:
        faulthandler.dump_traceback_later(max(seconds, 0.001), file=self._answers, exit=True)


def play_match(first: MoveGenerator, second: MoveGenerator, throws: int) -> str:
    one, other = next(first), next(second)
    letters = [LETTERS[one][other]]
    tell_first, tell_second = first.send, second.send
    for _ in range(throws - 1):
        one, other = tell_first(other), tell_second(one)
        letters.append(LETTERS[one][other])
    return "".join(letters)


def together(
    pipes: Pipes, settings: MatchSettings, entrants: dict[str, Entrant], fixtures: list[Fixture]
) -> None:
    """Play whole matches with both bots in this process. Any trouble simply ends the process."""
    folder, recursion_limit = os.getcwd(), sys.getrecursionlimit()  # noqa: PTH109
    for fixture in fixtures:
        names = fixture.first, fixture.second
        seeding.begin_match(fixture.seed(settings))
        pipes.allow(LOAD_SECONDS)
        first, second = (
            load(entrants[name], settings, fixture.seed(settings, name)) for name in names
        )
        pipes.allow(settings.time_limit)
        pipes.send(play_match(first.generator, second.generator, settings.throws))
        os.chdir(folder)
        sys.setrecursionlimit(recursion_limit)


def alone(pipes: Pipes, settings: MatchSettings, entrant: Entrant, fixture: Fixture) -> None:
    """Play one side of one match, a move at a time, and say exactly what goes wrong."""
    moves, definition, time_left = None, ("", 0), settings.time_limit
    try:
        seeding.begin_match(fixture.seed(settings))
        pipes.allow(LOAD_SECONDS)
        generator, definition = load(entrant, settings, fixture.seed(settings, entrant.name))
        pipes.send("loaded")
        moves = 0
        while True:
            other = pipes.receive()  # None before the first move
            pipes.allow(time_left)
            start = perf_counter()
            own = generator.send(other)
            time_left -= perf_counter() - start
            moves += 1
            pipes.send(own)
    except BaseException as error:  # a bot may raise KeyboardInterrupt or SystemExit as well
        pipes.send(diagnose(error, moves == 0, definition))


def main() -> None:
    pipes = Pipes()
    seeding.take_over_entropy()
    orders: dict[str, Callable[..., None]] = {"together": together, "alone": alone}
    try:
        pipes.send("ready")
        while True:
            order, *arguments = pipes.receive()
            orders[order](pipes, *arguments)
    finally:
        os._exit(1)  # at once, whatever threads and exit handlers the bots have left
