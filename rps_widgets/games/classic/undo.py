"""Puts a game back if users' code raises: their bot, or an observer of a Player."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

from rps_widgets.games.classic.friend import Friend
from rps_widgets.games.classic.history import Round
from rps_widgets.games.classic.opponent import Opponent
from rps_widgets.player import Player


class Undoable(Protocol):
    human: Player
    computer: Player
    opponent: Opponent | Friend
    rounds: list[Round]
    is_busy: bool


@contextmanager
def undone_on_error(referee: Undoable) -> Iterator[None]:
    rounds, count, opponent = referee.rounds, len(referee.rounds), referee.opponent
    traits = [
        (player, name, getattr(player, name))
        for player in (referee.human, referee.computer)
        for name in ("move", "score")
    ]
    was_busy, referee.is_busy = referee.is_busy, True
    try:
        yield
    except BaseException:
        del rounds[count:]
        referee.rounds = rounds
        if referee.opponent.choice is opponent.choice:  # or an observer has chosen another
            referee.opponent = opponent
        for player, name, value in traits:
            # The same observer will raise again, but by then the value is set.
            with suppress(Exception, SystemExit):
                setattr(player, name, value)
        raise
    finally:
        referee.is_busy = was_busy
