"""What the results should say about how a bot was loaded and read in one match."""

import os
from collections.abc import Iterator, Sequence

from rps_widgets.hands import NAMES
from rps_widgets.runner.faults import Fault, Frame, diagnose, is_cell, is_library
from rps_widgets.runner.loading.seeding import shared_chance
from rps_widgets.runner.loading.spelling import Spelling
from rps_widgets.runner.records import LineRange

MAX_LISTED = 5  # of each kind


class Remarks:
    def __init__(self, may_watch: bool = True) -> None:
        self.may_watch = may_watch  # whether the bot may be given watched hands
        self.sentences: set[str] = set()
        self.left_out: list[tuple[LineRange, BaseException]] = []
        self._spelling: Spelling | None = None

    def watch_spelling(self, words: Sequence[str | int], names: Sequence[str]) -> Spelling:
        self._spelling = Spelling(words, names)
        return self._spelling

    def blame_spelling(self, fault: Fault) -> Fault:
        """Move the fault of a bot that gave no answer to an `if` that can never be true, if any."""
        for file, line, words in self._misspelt():
            return fault._replace(hint=f"This line {words}").at([Frame(file, line)])
        return fault

    def __str__(self) -> str:
        with shared_chance.importing():  # putting an error into words may import a library's parts
            return " ".join([*self._failures(), *self._misspellings(), *sorted(self.sentences)])

    def _failures(self) -> Iterator[str]:
        for lines, error in self.left_out[:MAX_LISTED]:
            yield f"Left out {lines.label}, {lines.numbers}: {_cause(error, lines.label)}."
        if more := self.left_out[MAX_LISTED:]:
            yield f"Left out {len(more)} more that failed."

    def _misspellings(self) -> Iterator[str]:
        for file, line, words in self._misspelt():
            yield f"{'Your cell' if is_cell(file) else os.path.basename(file)}, line {line} {words}"

    def _misspelt(self) -> Iterator[tuple[str, int, str]]:
        mistakes = list(self._spelling.mistakes()) if self._spelling else []
        for (file, line), wrong, right in mistakes[:MAX_LISTED]:
            if not is_library(file):
                found = f"compares a hand with {wrong!r:.30}, which never occurs"
                yield file, line, f"{found}: the history holds {right!r}."


def _cause(error: BaseException, label: str) -> str:
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return "it asks for input"
    fault = diagnose(error, NAMES)
    if fault.file.endswith(".py") and fault.file != label:  # that may be a classmate's file
        return f"{type(error).__name__} in {os.path.basename(fault.file)}, line {fault.line}"
    return fault.cause
