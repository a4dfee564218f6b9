"""Runs in the bot's own worker: it marks the student's code, or lets it play the student."""

import random
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from threading import Event

import msgspec

from rps_widgets.common.signals import temporary_folder
from rps_widgets.common.text import printable
from rps_widgets.course.downloads.hand_in import HandIn
from rps_widgets.course.systems.reading import read_own_hand_in
from rps_widgets.grading import words
from rps_widgets.grading.assignment import default_assignment, unpacked
from rps_widgets.grading.changes import ChangeWatch
from rps_widgets.grading.marking import Marking, OpponentError
from rps_widgets.grading.results import TaskResult, task_result
from rps_widgets.grading.scoring import mark_all
from rps_widgets.hands import THREE
from rps_widgets.runner.auditions import settled
from rps_widgets.runner.backends import limited_reading
from rps_widgets.runner.pyodide_runner import LimitedSide, PyodideRunner, watchdog
from rps_widgets.runner.records import Printed
from rps_widgets.runner.seeds import Seeds
from rps_widgets.workshop.messages import (
    MAX_PRINTS,
    Answer,
    Finished,
    MarkRequest,
    Replay,
    Request,
    TaskMark,
    ThrowRequest,
    Unmarked,
)
from rps_widgets.workshop.stack import limit_stack

FILE_NAME, FOLDER = "bot.py", Path("/assignment")
STARTER = "This is the starter. If you hand it in unchanged, it gets no mark."
SET_ORDER = (
    "A set of strings may have a different order on your teacher's computer. "
    "If your bot depends on that order, write sorted(…) around the set."
)


class BotWorker:
    """Serves one press of Run, or one match by hand. The page then ends the worker."""

    def __init__(self, post: Callable[[str], object], on_tick: Callable[[float], object]) -> None:
        self._post, watchdog.on_tick = post, on_tick
        limit_stack()
        # The first request brings the real rubric, which is read much faster after this one.
        with temporary_folder() as folder:
            self._rubric = default_assignment().rubric(folder)
        self._match = ExitStack()  # it holds the files and the modules of the bot that is playing
        self._side: LimitedSide | None = None
        self._throws = bytearray()

    def receive(self, text: str) -> None:
        request = msgspec.json.decode(text, type=Request)
        if request.assignment:
            rubric = unpacked(request.assignment).rubric(FOLDER)
            self._rubric = replace(rubric, settings=rubric.settings._replace(max_prints=MAX_PRINTS))
        match request:
            case MarkRequest(code):
                try:
                    self._mark(code)
                except OpponentError as error:
                    self._answer(Unmarked(f"Tell your teacher that {error}"))
            case ThrowRequest(hand, code):
                self._answer(self._throw(hand) if code is None else self._first_throw(hand, code))

    def _answer(self, answer: Answer) -> None:
        self._post(msgspec.json.encode(answer).decode())

    def _hand_in(self, code: str) -> HandIn:
        """Read the code as `check` reads a file."""
        folder = self._match.enter_context(temporary_folder())
        self._match.enter_context(limited_reading(self._rubric.settings))
        file = Path(folder, FILE_NAME)
        file.write_text(code, encoding="utf-8")
        return read_own_hand_in(file, file, folder, self._rubric.handout)

    def _mark(self, code: str) -> None:
        hand_in = self._hand_in(code)
        if hand_in.bot.is_starter:  # a pupil's first Run shows how the starter does
            hand_in.bot = hand_in.bot._replace(is_starter=False)
            hand_in.notes.append(STARTER)
        sent: set[int] = set()

        def send_finished_tasks(marking: Marking) -> None:
            if len(marking.played) > 1:  # which of several bots counts is known only at the end
                return
            for place, task in enumerate(self._rubric.tasks):
                series = marking.played[0][task.against.name]
                if place not in sent and not series.missing():
                    sent.add(place)
                    self._answer(_task_mark(place, task_result(task, series, hand_in.bot, ())))

        watch = ChangeWatch(None, [])
        scorecard = mark_all([hand_in], self._rubric, watch, {}, send_finished_tasks)[hand_in]
        for place, result in enumerate(scorecard.results):
            if place not in sent:
                self._answer(_task_mark(place, result))
        # The worker's hash seed gives the usual order only to a set of the three classic names.
        is_in_doubt = "set(" in code and self._rubric.settings.hands.names != THREE.names
        self._answer(Finished([*scorecard.notes, *[SET_ORDER] * is_in_doubt]))

    def _first_throw(self, hand: int, code: str) -> Replay:
        bot = settled(self._hand_in(code).bot, self._rubric.settings)
        if bot.problem:
            return Replay(fault=bot.problem)
        seed = random.getrandbits(32)
        runner = PyodideRunner(self._rubric.settings, Seeds(seed, is_grading=False), Event())
        (side,) = self._match.enter_context(runner.sides([bot]))
        assert isinstance(side, LimitedSide)  # a file is no built-in bot
        self._side, self._throws = side, bytearray()
        side.load(seed)
        return self._throw(hand)

    def _throw(self, hand: int) -> Replay:
        side, throws = self._side, self._throws
        assert side  # the screen sends the code with its first throw
        if not side.error:
            side.allow(self._rubric.settings.time_limit)
            own = side.throw(throws[-1] % 16 if throws else None)
            throws += b"" if own is None else bytes([16 * own + hand])
        prints = [Printed(number, printable(text)) for number, text in side.prints.kept]
        if not side.error:
            return Replay(bytes(throws), prints)
        fault = side.fault(side.error)
        line = fault.line if fault.file == FILE_NAME else 0
        return Replay(bytes(throws), prints, fault.message(FILE_NAME, side.round, "you"), line)


def _task_mark(place: int, result: TaskResult) -> TaskMark:
    example = result.example
    replay = example and Replay(example.codes, example.prints, result.fault, example.line)
    return TaskMark(place, words.verdict(result), result.points, words.outcome(result), replay)
