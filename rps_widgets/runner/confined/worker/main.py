"""A worker's life: it is told its entrant, and then loads, steps and finishes groups of matches."""

import json
import os
import pickle
import sys
import tempfile
from collections.abc import Callable
from typing import Any, NamedTuple

from rps_widgets.runner.confined.worker.audit_hook import add_audit_hook
from rps_widgets.runner.confined.worker.interrupts import Interrupts
from rps_widgets.runner.confined.worker.matches import Matches
from rps_widgets.runner.confined.worker.sandbox import Access, confine
from rps_widgets.runner.loading import side_effects
from rps_widgets.runner.loading.seeding import shared_chance
from rps_widgets.runner.records import ORDER_MARK, Entrant, MatchSettings

READY = "ready "  # the worker's import path follows, on the same line
# A worker's folder holds these two. So a bot's ".." is not the place of any other bot's files.
OWN_COPY, OWN_TEMP = "bot", "tmp"


class Introduction(NamedTuple):
    """The first thing that a worker is told."""

    entrant: Entrant
    settings: MatchSettings
    folder: str
    max_file_bytes: int
    access: Access | None  # None if it is not confined
    files: tuple[tuple[str, bytes], ...] = ()  # to put into `folder`, if they are not there yet


class Pipes:
    """The pipes to the tournament, moved to where print() and input() cannot reach them."""

    def __init__(self) -> None:
        self._orders, self.answers = os.dup(0), os.dup(1)
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard_stream in (0, 1, 2):
            os.dup2(nowhere, standard_stream)
        # A bot's child would hold the pipe open after the bot's end.
        if sys.platform != "win32" and sys.platform != "emscripten":
            os.register_at_fork(after_in_child=lambda: os.dup2(nowhere, self.answers))

    def receive(self) -> Any:
        """Return the opponents' hands of a step, or any other order."""
        data = self._read()
        if data[0] != ORDER_MARK:
            return data
        whole = bytearray(data)
        while (missing := 5 + int.from_bytes(whole[1:5]) - len(whole)) > 0:
            whole += self._read(min(missing, 65536))
        return pickle.loads(whole[5:])

    def send(self, answer: object) -> None:
        data = answer if type(answer) is bytes else f"{json.dumps(answer)}\n".encode()
        while data:
            data = data[os.write(self.answers, data) :]

    def _read(self, size: int = 400) -> bytes:
        return os.read(self._orders, size) or os._exit(0)  # the tournament has gone


class Worker:
    """Its first order is its introduction."""

    def __init__(self, pipes: Pipes) -> None:
        self.pipes = pipes
        pipes.send(f"{READY}{json.dumps([os.getpid(), sys.path])}\n".encode())

    def answer_order(self) -> None:
        answer: object
        match order := self.pipes.receive():
            case bytes():
                answer = self._matches.step(order)
            case "load", seeds:
                self.interrupts.limit_sleep(self._settings.load_limit)
                answer = self._matches.load(seeds)
                self.interrupts.limit_sleep(self._settings.time_limit)
            case "call", function, file:
                answer = _call(function, file)
            case (Introduction() as introduction,):
                answer = self._meet(introduction)
            case _:
                answer = self._matches.finish()
        self.pipes.send(answer)

    def _meet(self, introduction: Introduction) -> dict[str, str]:
        self._settings = introduction.settings
        own_copy = _move_in(introduction) if introduction.entrant.cells else ""
        self._matches = Matches(introduction.entrant, introduction.settings, own_copy)
        last_prints = self._matches.last_prints if introduction.settings.max_prints else None
        self.interrupts = Interrupts(self.pipes.answers, introduction.folder, last_prints)
        try:
            if introduction.access:
                confine(introduction.access)
                add_audit_hook(introduction.access)
        except Exception as error:
            return {"error": f"the sandbox failed: {error}. Try sandbox=False or --no-sandbox"}
        shared_chance.take_over_entropy()
        sys.addaudithook(side_effects.hear)
        return {}


def _move_in(introduction: Introduction) -> str:
    """Make the entrant's own copy the current folder, and return that copy."""
    own_copy = os.path.join(introduction.folder, OWN_COPY)
    home = os.path.join(own_copy, os.path.dirname(introduction.entrant.path))
    tempfile.tempdir = os.path.join(introduction.folder, OWN_TEMP)
    for folder in (home, tempfile.tempdir):
        os.makedirs(folder, exist_ok=True)
    for name, content in introduction.files:
        os.makedirs(os.path.dirname(path := os.path.join(introduction.folder, name)), exist_ok=True)
        with open(path, "wb") as file:
            file.write(content)
    os.chdir(home)
    os.environ.update(dict.fromkeys(("TMPDIR", "TEMP", "TMP"), tempfile.tempdir))
    if sys.platform == "darwin":  # there, the watchdog cannot measure a file that has no name
        vars(tempfile)["TemporaryFile"] = tempfile.NamedTemporaryFile
    # One write can fill a disk before the watchdog looks.
    if sys.platform != "win32" and sys.platform != "emscripten":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
        if hard == resource.RLIM_INFINITY or hard > introduction.max_file_bytes:
            resource.setrlimit(resource.RLIMIT_FSIZE, (introduction.max_file_bytes,) * 2)
    return own_copy


def _call(function: Callable[[], object], file: str) -> dict[str, object]:
    """Write a function's result and its error to a file, since either may be large."""
    outcome: tuple[object, Exception | None]
    try:
        outcome = function(), None
    except Exception as error:
        outcome = None, error
    with open(file, "wb") as output:
        pickle.dump(outcome, output)
    return {}


def main() -> None:
    try:
        worker = Worker(Pipes())
        while True:
            worker.answer_order()
    finally:
        os._exit(1)  # this ends it at once, whatever threads and exit handlers the bot has left
