"""Entries of rpscontest.com as opponents. The scripts stay in a folder of your own."""

import random
from functools import cache
from pathlib import Path
from types import CodeType

LETTERS = "RPS"


@cache
def compiled(path: Path) -> CodeType:
    return compile(path.read_bytes(), str(path), "exec")


class ContestScript:
    """Runs the whole script again for each throw, in one namespace, as the contest does."""

    def __init__(self, path: Path, seed: int) -> None:
        random.seed(seed)  # the scripts draw on the global generator
        self._code = compiled(path)
        self._names: dict[str, object] = {"input": "", "output": ""}  # some read both first

    def choose(self) -> int:
        exec(self._code, self._names)
        return LETTERS.index(str(self._names["output"]))

    def observe(self, own: int, other: int) -> None:
        self._names["input"] = LETTERS[other]
