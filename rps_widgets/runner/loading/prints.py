"""Keeps the last lines that a bot wrote to its output in one match, for its author to read."""

import io
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from rps_widgets.runner.records import Printed

MAX_LINE_LENGTH = 400
HALF = MAX_LINE_LENGTH // 2


class Prints:
    """One match's output. A line that is still open at the end of a round ends there."""

    def __init__(self, current_round: Callable[[], int], max_lines: int) -> None:
        self._current_round, self._max_lines = current_round, max_lines
        self._lines: deque[Printed] = deque(maxlen=max_lines)
        self._round, self._open_line, self._left_out = 0, "", 0

    @property
    def kept(self) -> list[Printed]:
        lines = [*self._lines, self._last_line()] if self._open_line else [*self._lines]
        return lines[-self._max_lines :]

    def write(self, text: str) -> None:
        if (number := self._current_round()) != self._round:
            if self._open_line:
                self._end_line()
            self._round = number
        if "\n" in text:
            *whole_lines, text = text.split("\n")
            for line in whole_lines:
                self._extend_line(line)
                self._end_line()
        self._extend_line(text)

    def _extend_line(self, text: str) -> None:
        line = self._open_line + text
        if len(line) > MAX_LINE_LENGTH:  # the end of a printed history is what matters most
            self._left_out += len(line) - MAX_LINE_LENGTH
            line = line[:HALF] + line[-HALF:]
        self._open_line = line

    def _end_line(self) -> None:
        self._lines.append(self._last_line())
        self._open_line, self._left_out = "", 0

    def _last_line(self) -> Printed:
        line = self._open_line
        if self._left_out:
            line = f"{line[:HALF]} … ({self._left_out:,} more characters) … {line[HALF:]}"
        return Printed(self._round, line.removesuffix("\r").expandtabs())


class Output(io.RawIOBase):
    """Lies below a bot's `sys.stdout` and `sys.stderr`, and hands their text to the `listener`."""

    name = "<stdout>"
    listener: Callable[[str], object] | None = None

    def new_stream(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self, "utf-8", "backslashreplace", "\n", write_through=True)

    @contextmanager
    def captured(self) -> Iterator[None]:
        self.listener = lambda _text: None  # until a bot has its turn
        try:
            with redirect_stdout(self.new_stream()), redirect_stderr(self.new_stream()):
                yield
        finally:
            self.listener = None
            self.remove_log_handlers()

    def remove_log_handlers(self) -> None:
        """A bot that adds a handler as it loads would otherwise log twice in its second match."""
        if logging := sys.modules.get("logging"):
            for logger in (logging.root, *logging.root.manager.loggerDict.values()):
                for handler in list(getattr(logger, "handlers", ())):
                    if getattr(getattr(handler, "stream", None), "buffer", None) is self:
                        logger.removeHandler(handler)

    def write(self, data: Any) -> int:
        # A library may keep a stream that it has found during a match, and write to it later.
        (self.listener or sys.stderr.write)(str(data, "utf-8", "replace"))
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1  # a bot may hand its `sys.stdout` to a child process

    def close(self) -> None:
        """Stay open for the next match, whatever a bot does to its stream."""


output = Output()
