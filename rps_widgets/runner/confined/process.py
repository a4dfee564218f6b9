"""One entrant's worker, as the tournament talks to it, whatever has launched it."""

import json
import pickle
import re
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any

from rps_widgets.runner.confined.worker.interrupts import OVERSLEPT
from rps_widgets.runner.confined.worker.main import READY
from rps_widgets.runner.faults import OUT_OF_TIME, Fault, Frame
from rps_widgets.runner.records import ORDER_MARK, PRINTS_MARK, Entrant, MatchSettings

MAX_ANSWER_BYTES, MAX_DISK_MB = 5_000_000, 500
DUMP_STARTS = (b"Fatal", b"Windows fatal", b"Current", b"Thread", b"Stack", OVERSLEPT)

CRASHED = Fault("it crashed or quit Python", "Look for `os._exit()` or very deep recursion.")
GARBLED = Fault(
    "it wrote into the pipe that carries its moves", "Write only to files that you opened."
)


class ProcessEndedError(Exception):
    """The process is of no more use. `fault` says why, and where the bot was."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class EntrantProcess(ABC):
    """It plays for one entrant alone. A subclass has its two pipes, and measures it."""

    slowdown = 1
    """How many seconds of its processor time count as one of a bot's limit."""

    def __init__(self, entrant: Entrant, settings: MatchSettings) -> None:
        self.entrant = entrant
        self.settings = settings._replace(private_paths=())  # a bot must not learn even the names
        self.verdict: Fault | None = None
        """Why the watchdog ended it, if it did."""
        self.last_prints: Any = []
        """What it had printed when it was interrupted, as it sent it."""

    @abstractmethod
    def send(self, data: bytes) -> None:
        """Write to it. If it has died, `answer` will say how."""

    @abstractmethod
    def read(self, size: int) -> bytes:
        """Wait for up to `size` bytes from it. Return none if it has ended."""

    @abstractmethod
    def cpu_seconds(self) -> float: ...

    @abstractmethod
    def memory_bytes(self) -> int: ...

    @abstractmethod
    def disk_growth(self) -> tuple[int, int]:
        """Return how many files and bytes the bot has added."""

    def wait_for_python(self) -> tuple[int, list[str]]:
        """Return its process id and its import path. Its next order must be its introduction."""
        output = b""
        while not (ready := re.search(rf"{READY}(\[.*\])\n".encode(), output)):
            if not (more := self.read(65536)):
                raise RuntimeError(f"a worker could not start:\n{output.decode(errors='replace')}")
            output += more
        pid, import_path = json.loads(ready[1])
        return pid, import_path

    def wait_until_ready(self) -> None:
        if error := self.answer().get("error"):
            raise OSError(error)

    def order(self, *order: object) -> None:
        data = pickle.dumps(order)
        self.send(bytes([ORDER_MARK]) + len(data).to_bytes(4) + data)

    def answer(self, hands: int = 0) -> Any:
        """Return the bytes of that many `hands`, or what a line of JSON holds."""
        data = self.read(400)
        # Deno ends a write at a line break, which is also a hand's number.
        while len(data) < hands and data[:1] < b" " and b"\n" in data and (more := self.read(400)):
            data += more
        if len(data) == hands and data and data[0] < 32:
            return data
        while data.startswith(b"{") and b"\n" not in data and len(data) < MAX_ANSWER_BYTES:
            data += self.read(65536) or b"\n"
        if data.startswith(b"{"):
            with suppress(ValueError, RecursionError):
                return json.loads(data)
        raise ProcessEndedError(self._crash_fault(data))

    def _crash_fault(self, output: bytes) -> Fault:
        """Read what `faulthandler` writes as a process crashes or is interrupted."""
        if output and not output.startswith(DUMP_STARTS):
            return self.verdict or GARBLED
        while len(output) < MAX_ANSWER_BYTES and (more := self.read(65536)):
            output += more
        output, _, prints = output.partition(PRINTS_MARK)
        with suppress(ValueError, RecursionError):
            self.last_prints = json.loads(prints)
        fault = self.verdict or (OUT_OF_TIME if output.startswith(OVERSLEPT) else CRASHED)
        return fault.at(_main_threads_frames(output.decode(errors="replace")))


def _main_threads_frames(dump: str) -> list[Frame]:
    """Each thread has a paragraph, and the main one's is the last that has lines of Python."""
    threads = [re.findall(r'File "(.*)", line (\d+) in (.*)', part) for part in dump.split("\n\n")]
    calls: list[tuple[str, str, str]] = next(filter(None, reversed(threads)), [])
    return [Frame(_unescaped(file), int(line), name) for file, line, name in reversed(calls)]


def _unescaped(file: str) -> str:
    """Undo the escapes that faulthandler writes for the accents in a file's name."""
    escape = r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})"
    return re.sub(escape, lambda found: chr(int(found[1][1:], 16)), file)
