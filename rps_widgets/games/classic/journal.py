"""A game as a text that only grows at its end, for a tab to keep over a reload.

A word is an opponent who takes over, and two digits are a round: the person's hand and then the
computer's. `random 01 22 champion 10` is two rounds on Normal and one on Hard.
"""

import re
from collections.abc import Container
from itertools import takewhile
from typing import cast

from rps_widgets.games.classic.history import Round
from rps_widgets.games.classic.opponent import Opponent
from rps_widgets.games.classic.referee import Referee
from rps_widgets.hands import LOSS, WIN

MAX_ROUNDS = 20_000  # the champion learns them all again, which takes a few seconds

ROUND = re.compile("[012]{2}")


class JournalError(ValueError):
    """The text that a tab has stored cannot be restored as a game."""


class Journal:
    """Turns a growing list of rounds into text, encoding only the rounds that are new."""

    def __init__(self, rounds: list[Round]) -> None:
        self.rounds = rounds
        self._written = 0
        self._opponent = self._text = ""

    def text(self, opponent: str) -> str:
        """Return the rounds so far, and then the opponent who plays the next."""
        for played in self.rounds[self._written :]:
            self._note_opponent(played.opponent)
            self._text += f" {played.human.value}{played.computer.value}"
        self._written = len(self.rounds)
        self._note_opponent(opponent)
        return self._text.lstrip()

    def _note_opponent(self, name: str) -> None:
        if name != self._opponent:
            self._opponent, self._text = name, f"{self._text} {name}"


def restore(referee: Referee, text: str, opponents: Container[str]) -> None:
    """Replay a text into a new game. On a `JournalError` the game is untouched."""
    rounds: list[Round] = []
    opponent = referee.opponent.name
    for entry in text.split():
        if len(rounds) == MAX_ROUNDS:
            raise JournalError(
                f"a new game has started: {MAX_ROUNDS:,} rounds are too many to keep"
            )
        if ROUND.fullmatch(entry) and len(rounds) != referee.max_rounds:
            human, computer = (referee.hands.members(int(digit)) for digit in entry)
            rounds.append(Round(human, computer, opponent))
        elif entry in opponents:
            opponent = entry
        else:
            raise JournalError("a new game has started, because the saved one is damaged")
    with referee.undone_on_error():
        _take_over(referee, rounds, opponent)


def _take_over(referee: Referee, rounds: list[Round], opponent: str) -> None:
    """Give the referee these rounds. The opponent relearns those since it took over."""
    referee.change_opponent(opponent)
    bot = cast(Opponent, referee.opponent)
    own_rounds = list(takewhile(lambda played: played.opponent == opponent, reversed(rounds)))
    for played in reversed(own_rounds):
        bot.observe(played.computer, played.human)
    # The new bot did not make those picks, so it has none to explain.
    bot.has_played = False
    outcomes = [played.outcome for played in rounds]
    referee.rounds = rounds
    referee.human.score, referee.computer.score = outcomes.count(WIN), outcomes.count(LOSS)
    if rounds:
        referee.human.move, referee.computer.move = rounds[-1].human, rounds[-1].computer
