"""A worker's life: it is told its entrant, and then loads, steps and finishes groups of matches."""

import faulthandler
import json
import os
import pickle
import signal
import sys
from collections.abc import Callable

from rps_widgets.arena.records import ORDER_MARK, PRINTS_MARK, Entrant, MatchSettings
from rps_widgets.arena.worker import side_effects
from rps_widgets.arena.worker.matches import Matches
from rps_widgets.arena.worker.seeding import shared_chance


class Pipes:
    """The pipes to the tournament, moved to where print() and input() cannot reach them."""

    def __init__(self) -> None:
        self._orders, self._answers = os.dup(0), os.dup(1)
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard_stream in (0, 1, 2):
            os.dup2(nowhere, standard_stream)
        # A worker that crashes or is interrupted writes the line that the bot had reached.
        faulthandler.enable(self._answers)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGTERM, self._answers, chain=True)

    def receive(self) -> bytes | tuple[object, ...]:
        """Return the opponents' hands of a step, or any other order."""
        data = self._read()
        if data[0] != ORDER_MARK:
            return data
        while (missing := 5 + int.from_bytes(data[1:5]) - len(data)) > 0:
            data += self._read(missing)
        order: tuple[object, ...] = pickle.loads(data[5:])
        return order

    def send(self, answer: object) -> None:
        data = answer if type(answer) is bytes else f"{json.dumps(answer)}\n".encode()
        while data:
            data = data[os.write(self._answers, data) :]

    def tell_prints_if_interrupted(self, prints: Callable[[], object]) -> None:
        def tell(*_signal: object) -> None:
            self.send(PRINTS_MARK + json.dumps(prints()).encode())
            os._exit(1)

        if sys.platform != "win32":  # faulthandler calls the handler that was there before it
            faulthandler.unregister(signal.SIGTERM)
            signal.signal(signal.SIGTERM, tell)
            faulthandler.register(signal.SIGTERM, self._answers, chain=True)

    def tell_line_after(self, seconds: float | None) -> None:
        """Set or clear a timer that ends a stuck worker. Windows has no signal that could."""
        faulthandler.cancel_dump_traceback_later()
        if seconds:
            faulthandler.dump_traceback_later(seconds, file=self._answers, exit=True)

    def _read(self, most: int = 400) -> bytes:
        return os.read(self._orders, most) or os._exit(0)  # the tournament has gone


def serve(pipes: Pipes) -> None:
    pipes.send("ready")
    entrant: Entrant
    settings: MatchSettings
    entrant, settings, folder = pipes.receive()  # type: ignore[assignment]
    if folder:
        os.chdir(os.path.join(str(folder), os.path.dirname(entrant.path)))
    shared_chance.take_over_entropy()
    side_effects.listen()
    pipes.send({})
    matches = Matches(entrant, settings, str(folder or ""))
    if settings.keeps_prints:
        pipes.tell_prints_if_interrupted(matches.last_prints)
    while True:
        order = pipes.receive()
        if sys.platform == "win32":
            pipes.tell_line_after(
                0.9 * (settings.time_limit if type(order) is bytes else settings.load_limit)
            )
        match order:
            case bytes():
                answer = matches.step(order)
            case "load", list(seeds):
                answer = matches.load(seeds)
            case _:
                answer = matches.finish()
        if sys.platform == "win32":
            pipes.tell_line_after(None)
        pipes.send(answer)


def main() -> None:
    try:
        serve(Pipes())
    finally:
        os._exit(1)  # this ends it at once, whatever threads and exit handlers the bot has left
