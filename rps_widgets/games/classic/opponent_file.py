"""An opponent that is a bot's file, and so plays in a process of its own."""

import os
import sys
from contextlib import ExitStack, closing
from typing import cast

from rps_widgets.games.classic.opponent import OpponentChoice, name_of
from rps_widgets.hands import Hands


def is_file(opponent: object) -> bool:
    has_suffix = isinstance(opponent, str) and opponent.lower().endswith((".py", ".ipynb"))
    return has_suffix or isinstance(opponent, os.PathLike)


class OpponentFile:
    """Holds the process of a game's opponent, if it has one."""

    def __init__(self, hands: Hands, seed: int | None) -> None:
        self._hands, self._seed = hands, seed
        self._process = ExitStack()

    def open_if_named(self, opponent: object) -> OpponentChoice:
        """Return the bot that `opponent` stands for, and end the process of the one before."""
        self.close()
        if not is_file(opponent):
            choice = cast(OpponentChoice, opponent)
            return name_of(choice) if isinstance(choice, str) else choice
        if sys.platform == "emscripten":
            raise ValueError("a bot's file cannot run in a browser: pass its function instead")
        from rps_widgets.runner.bot_process import open_bot  # most games need no process

        return self._process.enter_context(closing(open_bot(opponent, self._hands, self._seed)))

    def close(self) -> None:
        self._process.close()
