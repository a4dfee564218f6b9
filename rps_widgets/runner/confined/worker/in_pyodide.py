"""Starts the worker under Pyodide. `js/worker.js` calls this, and then asks for each answer."""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from rps_widgets.runner.confined.worker.main import OWN_COPY, OWN_TEMP, Introduction, Pipes, Worker
from rps_widgets.runner.confined.worker.sandbox import Access
from rps_widgets.runner.portable.ticks import ticking
from rps_widgets.runner.records import WORKER_FLAG, Entrant, MatchSettings

FOLDER = "/home/pyodide"
SLOWDOWN = 10  # four to nine was measured, and a bot that passes `check` must pass here too

_for_life = ExitStack()


def introduction(
    entrant: Entrant, settings: MatchSettings, folder: Path, max_file_bytes: int
) -> Introduction:
    """Return an introduction that holds the bot's files, since Pyodide cannot see `folder`."""
    paths = filter(Path.is_file, (folder / OWN_COPY).rglob("*"))
    files = tuple((path.relative_to(folder).as_posix(), path.read_bytes()) for path in paths)
    access = Access(("/",), (), writable=(f"{FOLDER}/{OWN_COPY}", f"{FOLDER}/{OWN_TEMP}"))
    unplaced = entrant._replace(folder="", candidates=())
    return Introduction(unplaced, settings, FOLDER, max_file_bytes, access, files)


def start(is_interrupted: Callable[[], bool]) -> Worker:
    os.environ[WORKER_FLAG] = "1"
    sys.path[:] = filter(None, sys.path)  # "" would let a student's `random.py` hide the real one
    _for_life.enter_context(ticking(lambda _: is_interrupted() and worker.interrupts.report_line()))
    worker = Worker(Pipes())
    return worker
