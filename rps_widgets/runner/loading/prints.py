"""Keeps the last things that a bot printed in one match, for its author to read."""

import sys
from collections import deque
from collections.abc import Callable
from typing import Any

from rps_widgets.runner.records import Printed

MAX_LENGTH = 160


class OwnPrint:
    """Stands in for print(). A worker plays several matches at once, and each has its own."""

    def __init__(self, current_round: Callable[[], int], max_prints: int) -> None:
        self._current_round = current_round
        self.kept: deque[Printed] = deque(maxlen=max_prints)

    def __call__(
        self,
        *values: object,
        sep: str | None = " ",
        end: str | None = "\n",
        file: Any = None,
        flush: bool = False,
    ) -> None:
        if file not in (None, sys.stdout, sys.stderr):
            print(*values, sep=sep, end=end, file=file, flush=flush)
            return
        text = (" " if sep is None else sep).join(map(str, values))
        if len(text) > MAX_LENGTH:  # the end of a printed history is what matters most
            text = f"{text[: MAX_LENGTH // 2]} … {text[-MAX_LENGTH // 2 :]}"
        self.kept.append(Printed(self._current_round(), text))
