"""One entrant's process, as the tournament sees it: start it, talk to it and end it."""

import json
import os
import pickle
import re
import select
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from rps_widgets.runner.confined import usage
from rps_widgets.runner.confined.launcher import Launcher
from rps_widgets.runner.confined.private_folder import PrivateFolder
from rps_widgets.runner.confined.worker.interrupts import INTERRUPT_FILE, OVERSLEPT
from rps_widgets.runner.confined.worker.main import READY, Introduction
from rps_widgets.runner.confined.worker.sandbox import Access
from rps_widgets.runner.faults import OUT_OF_TIME, Fault, Frame
from rps_widgets.runner.records import ORDER_MARK, PRINTS_MARK, Entrant, MatchSettings

MAX_ANSWER_BYTES, MAX_DISK_MB = 5_000_000, 500
DUMP_STARTS = (b"Fatal", b"Windows fatal", b"Current", b"Thread", b"Stack", OVERSLEPT)

CRASHED = Fault("it ended its process", "Remove os._exit(), kill() or what crashed.")
GARBLED = Fault("it wrote into the arena's own pipe", "Write only to files that you opened.")


class ProcessEndedError(Exception):
    """The process is of no more use. `fault` says why, and where the bot was."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class EntrantProcess:
    """It plays for one entrant alone, in a private copy of that entrant's folder."""

    def __init__(self, launcher: Launcher, entrant: Entrant, settings: MatchSettings) -> None:
        self.entrant, self.settings = entrant, settings
        self.verdict: Fault | None = None
        """Why the watchdog ended it, if it did."""
        self.last_prints: Any = []
        """What it had printed when it was interrupted, as it sent it."""
        self.family: usage.Family = []
        """It and its descendants, as they were last seen."""
        self._launcher, self._has_ended = launcher, False
        self._clock = usage.CpuClock()
        self._ending = threading.Lock()  # once it is waited for, its id may be another process's
        self.folder = PrivateFolder(launcher.folder, entrant)
        self.pid, self._orders, self._answers = launcher.start()

    def introduce(self, access_for: Callable[[Entrant, list[str]], Access]) -> None:
        """Wait for the interpreter, and tell it its entrant. No bot's code runs before this."""
        output = b""
        while not (ready := re.search(rf"{READY}(\[.*\])\n".encode(), output)):
            if not (more := self._answers.read(65536)):
                raise RuntimeError(f"a worker could not start:\n{output.decode(errors='replace')}")
            output += more
        own_pid, import_path = json.loads(ready[1])
        # On Windows, a virtual environment's python.exe only starts the real one.
        self.family = [psutil.Process(pid) for pid in {self.pid, own_pid}]
        access = None
        if self.settings.sandbox and self.entrant.cells:
            access = access_for(self.entrant, import_path)._replace(writable=self.folder.writable)
        limit = MAX_DISK_MB * 10**6
        settings = self.settings._replace(private_paths=())
        self.order(Introduction(self.entrant, settings, self.folder.path, limit, access))

    def wait_until_ready(self) -> None:
        if error := self.answer().get("error"):
            raise OSError(error)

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
        if len(data) == hands and data and data[0] < 32:
            return data
        while data.startswith(b"{") and b"\n" not in data and len(data) < MAX_ANSWER_BYTES:
            data += self._answers.read(65536) or b"\n"
        if data.startswith(b"{"):
            with suppress(ValueError, RecursionError):
                return json.loads(data)
        raise ProcessEndedError(self._crash_fault(data))

    def cpu_seconds(self) -> float:
        return self._clock.seconds(self.family)

    def has_answered(self) -> bool:
        """Return whether an answer is known to lie in the pipe, unread."""
        if sys.platform != "linux":
            return False
        with suppress(ValueError):  # the pipe has just been closed
            poll = select.poll()
            poll.register(self._answers, select.POLLIN)
            return bool(poll.poll(0))
        return True

    def interrupt(self, verdict: Fault) -> None:
        """Have it report the line that it has reached, and end. Any thread may call this."""
        self.verdict = self.verdict or verdict
        with self._ending, suppress(OSError):
            if self._has_ended:
                return
            if sys.platform == "win32":
                Path(self.folder.path, INTERRUPT_FILE).touch()
            else:
                os.kill(self.pid, signal.SIGTERM)

    def kill(self) -> None:
        """End it with its known descendants, and with all in its process group."""
        with self._ending:
            if self._has_ended:
                return
            usage.kill(self.family)
            with suppress(OSError):
                if sys.platform != "win32":
                    os.killpg(self.pid, signal.SIGKILL)

    def clean_up(self) -> None:
        """Free what a killed process leaves behind."""
        with self._ending:
            self._has_ended, self.family = True, []
        self._launcher.wait_for(self.pid)
        for pipe in (self._orders, self._answers):
            with suppress(OSError):
                pipe.close()
        self.folder.remove()

    def _crash_fault(self, output: bytes) -> Fault:
        """Read what `faulthandler` writes as a process crashes or is interrupted."""
        if output and not output.startswith(DUMP_STARTS):
            return self.verdict or GARBLED
        while len(output) < MAX_ANSWER_BYTES and (more := self._answers.read(65536)):
            output += more
        output, _, prints = output.partition(PRINTS_MARK)
        with suppress(ValueError, RecursionError):
            self.last_prints = json.loads(prints)
        fault = self.verdict or (OUT_OF_TIME if output.startswith(OVERSLEPT) else CRASHED)
        return fault.at(_main_threads_frames(output.decode(errors="replace")))


def _main_threads_frames(dump: str) -> list[Frame]:
    """Each thread has a paragraph, and the main one's is the last that has lines of Python."""
    threads = [re.findall(r'File "(.*)", line (\d+) in (.*)', one) for one in dump.split("\n\n")]
    calls: list[tuple[str, str, str]] = next(filter(None, reversed(threads)), [])
    return [Frame(_unescaped(file), int(line), name) for file, line, name in reversed(calls)]


def _unescaped(file: str) -> str:
    """Undo the escapes that faulthandler writes for the accents in a file's name."""
    escape = r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})"
    return re.sub(escape, lambda found: chr(int(found[1][1:], 16)), file)
