"""Puts a game back if users' code raises: their bot, or an observer of a Player."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any


@contextmanager
def undone_on_error(referee: Any) -> Iterator[None]:
    rounds, count, opponent = referee.rounds, len(referee.rounds), referee.opponent
    before = [(player, player.move, player.score) for player in (referee.human, referee.computer)]
    was_busy, referee.is_busy = referee.is_busy, True
    try:
        yield
    except BaseException:
        del rounds[count:]
        referee.rounds = rounds
        if referee.opponent.choice is opponent.choice:  # or an observer has chosen another
            referee.opponent = opponent
        for player, move, score in before:
            # The same observer will raise again, but by then the value is set.
            with suppress(Exception, SystemExit):
                player.move = move
            with suppress(Exception, SystemExit):
                player.score = score
        raise
    finally:
        referee.is_busy = was_busy
