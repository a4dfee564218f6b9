"""One entrant's process, as the tournament sees it: start it, talk to it and end it."""

import errno
import json
import os
import pickle
import re
import shutil
import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import Any

import psutil

from rps_widgets.arena.faults import Fault, Frame
from rps_widgets.arena.launcher import Launcher
from rps_widgets.arena.records import ORDER_MARK, PRINTS_MARK, Entrant, MatchSettings

MAX_ANSWER_BYTES = 5_000_000
GRACE_SECONDS = 0.5  # on a busy machine, an interrupted process may wait that long for a core
DUMP_STARTS = (b"Fatal", b"Windows fatal", b"Current", b"Thread", b"Stack", b"Timeout")

CRASHED = Fault("it ended its process", "Remove os._exit(), kill() or what crashed.")
OUT_OF_TIME = Fault(
    "out of time",
    "Look for a loop that never ends, or a wait. A slow bot needs a higher time limit.",
)
GARBLED = Fault("it wrote into the arena's own pipe", "Write only to files that you opened.")


class ProcessEndedError(Exception):
    """The process is of no more use. `fault` says why, and where the bot was."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class EntrantProcess:
    """It plays for one entrant alone, in a private copy of that entrant's folder."""

    def __init__(self, launcher: Launcher, entrant: Entrant, settings: MatchSettings) -> None:
        self.entrant = entrant
        self.verdict: Fault | None = None
        """Why the watchdog ended it, if it did."""
        self.last_prints: Any = []
        """What it had printed when it was interrupted, as it sent it."""
        self._launcher, self._has_ended = launcher, False
        self._grace_ends = float("inf")
        self.pid, self._orders, self._answers = launcher.start()
        self._folder = _private_copy(entrant) if entrant.cells else None
        self._introduction: tuple[object, ...] | None = (entrant, settings, self._folder)

    def wait_until_started(self) -> None:
        """Wait for the interpreter, and tell it its entrant. No bot's code runs before this."""
        if self._introduction is None:
            return
        output = b""
        while not output.endswith(b'"ready"\n'):
            if not (more := self._answers.read(65536)):
                raise RuntimeError(f"a worker could not start:\n{output.decode(errors='replace')}")
            output += more
        self.order(*self._introduction)
        self._introduction = None
        self.answer()

    def order(self, *order: object) -> None:
        data = pickle.dumps(order)
        self.send(bytes([ORDER_MARK]) + len(data).to_bytes(4) + data)

    def send(self, data: bytes) -> None:
        try:
            while (written := self._orders.write(data)) < len(data):
                data = data[written:]
        except OSError:
            pass  # it has died, and `answer` will say how

    def answer(self, hands: int = 0) -> Any:
        """Return the bytes of so many hands, or what a line of JSON holds."""
        data = self._answers.read(400)
        if len(data) == hands and data[0] < 32:
            return data
        while data.startswith(b"{") and b"\n" not in data and len(data) < MAX_ANSWER_BYTES:
            data += self._answers.read(65536) or b"\n"
        if data.startswith(b"{"):
            with suppress(ValueError, RecursionError):
                return json.loads(data)
        raise ProcessEndedError(self._cause_of_death(data))

    def interrupt(self, verdict: Fault) -> None:
        """Have it tell the line that it has reached, and end. Any thread may call this."""
        if self.verdict is None:
            self.verdict, self._grace_ends = verdict, perf_counter() + GRACE_SECONDS
        if not self._has_ended:
            with suppress(OSError):
                os.kill(self.pid, signal.SIGTERM)

    @property
    def is_overdue(self) -> bool:
        """Whether it was interrupted, and has had its time to tell its line."""
        return perf_counter() > self._grace_ends

    def kill(self, family: list[psutil.Process]) -> None:
        """End it with its descendants, and with the orphans in its process group."""
        if self._has_ended:  # its id may be another process's by now
            return
        for process in family:
            with suppress(psutil.Error):
                process.kill()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)

    def clean_up(self) -> None:
        """Free what a killed process leaves behind."""
        self._has_ended = True
        self._launcher.wait_for(self.pid)
        for pipe in (self._orders, self._answers):
            with suppress(OSError):
                pipe.close()
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _cause_of_death(self, last_words: bytes) -> Fault:
        """Read what `faulthandler` writes as a process crashes or is interrupted."""
        if last_words and not last_words.startswith(DUMP_STARTS):
            return self.verdict or GARBLED
        while len(last_words) < MAX_ANSWER_BYTES and (more := self._answers.read(65536)):
            last_words += more
        last_words, _, prints = last_words.partition(PRINTS_MARK)
        with suppress(ValueError, RecursionError):
            self.last_prints = json.loads(prints)
        # Each thread has a paragraph, and the main one's comes last.
        stack = last_words.decode(errors="replace").partition("\nExtension modules")[0].rstrip()
        calls = re.findall(r'File "(.*)", line (\d+) in (.*)', stack.rpartition("\n\n")[2])
        frames = (Frame(_unescaped(file), int(line), name) for file, line, name in reversed(calls))
        timed_out = OUT_OF_TIME if last_words.startswith(b"Timeout") else None
        return (self.verdict or timed_out or CRASHED).at(frames)


def _private_copy(entrant: Entrant) -> str:
    """Return a new folder with the entrant's files, and with those that its notebook writes."""
    folder = tempfile.mkdtemp(prefix="rps-")
    home = Path(folder, entrant.path).parent
    home.mkdir(parents=True, exist_ok=True)
    for name in entrant.files:
        with suppress(FileNotFoundError):  # another machine lacks them, and a bot may need none
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(Path(entrant.folder, name), Path(folder, name))
    for name, text in entrant.written:
        try:
            (home / name).write_text(text, encoding="utf-8")
        except (OSError, ValueError) as error:  # a notebook may name a file that cannot exist
            if getattr(error, "errno", None) == errno.ENOSPC:
                raise
    return folder


def _unescaped(file: str) -> str:
    """Undo the escapes that faulthandler writes for the accents in a file's name."""
    escape = r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})"
    return re.sub(escape, lambda found: chr(int(found[1][1:], 16)), file)
