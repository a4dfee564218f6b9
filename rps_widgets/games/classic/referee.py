"""The rules of the classic game. It knows no widget."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rps_widgets.games.classic.history import RESULTS, Round
from rps_widgets.games.classic.opponent import OpponentChoice, make_opponent
from rps_widgets.hands import Hand, Hands
from rps_widgets.player import Player


class Referee:
    """Plays rounds between two Players, and keeps the list of them."""

    def __init__(self, opponent: OpponentChoice, hands: Hands, seed: int | None) -> None:
        self.hands = hands
        self.human = Player(hands=hands)
        self.computer = Player(hands=hands, seed=seed)
        self.opponent = make_opponent(opponent, hands, seed)
        self.rounds: list[Round] = []
        self.max_rounds: int | None = None
        self.first_to: int | None = None
        self.is_busy = False  # while a round or a reset changes the Players
        self._seed = seed

    @property
    def round_on_show(self) -> Round | None:
        """The last round, until one of two friends throws for the next."""
        return self.rounds[-1] if self.rounds and not self.opponent.is_waiting else None

    @property
    def result(self) -> str | None:
        return RESULTS[self.rounds[-1].outcome] if self.rounds else None

    @property
    def is_over(self) -> bool:
        return bool(self._why_over())

    def change_opponent(self, choice: OpponentChoice) -> None:
        self.opponent = make_opponent(choice, self.hands, self._seed)

    def play(self, move: str | Hand, reaction_ms: int | None = None) -> Round | None:
        """Play one round, unless a friend has yet to throw. An error undoes the round."""
        if why := self._why_over():
            raise RuntimeError(f"the game is over: {why}")
        if self.is_busy:
            raise RuntimeError("an observer cannot play a round inside another round")
        opponent = self.opponent
        if not (throws := opponent.answer(self.hands.members.get_rps(move))):
            return None
        hand, seal = throws
        played = Round(hand, seal.pick, opponent.name, seal, time.time(), reaction_ms)
        with self.undone_on_error():
            rounds = self.rounds
            rounds.append(played)
            # After each change of a Player, its observer may have reset the game.
            self.human.make_move(played.human)
            if rounds is self.rounds:
                self.computer.make_move(played.computer)
            if rounds is self.rounds:
                self._score(played.gain)
            if opponent is self.opponent:
                opponent.observe(played.computer, played.human)
        return played

    def reset(self) -> None:
        with self.undone_on_error():
            self.rounds = []
            for player in (self.human, self.computer):
                player.move = None
                player.score = 0
            self.change_opponent(self.opponent.choice)

    @contextmanager
    def undone_on_error(self) -> Iterator[None]:
        """Put the game back if a user's code raises: their bot, or an observer of a Player."""
        rounds, count, opponent = self.rounds, len(self.rounds), self.opponent
        before = [(player, player.move, player.score) for player in (self.human, self.computer)]
        was_busy, self.is_busy = self.is_busy, True
        try:
            yield
        except BaseException:
            del rounds[count:]
            self.rounds = rounds
            if self.opponent.choice is opponent.choice:  # or an observer has chosen another
                self.opponent = opponent
            for player, move, score in before:
                # The same observer will raise again, but by then the value is set.
                with suppress(Exception, SystemExit):
                    player.move = move
                with suppress(Exception, SystemExit):
                    player.score = score
            raise
        finally:
            self.is_busy = was_busy

    def _score(self, gain: int) -> None:
        winner = self.human if gain > 0 else self.computer
        if abs(gain) == 1:
            winner.increment_score()
        elif gain:  # a hand that pays more
            winner.score += abs(gain)

    def _why_over(self) -> str:
        if self.max_rounds and len(self.rounds) >= self.max_rounds:
            return f"all {self.max_rounds} rounds have been played"
        if self.first_to and max(self.human.score, self.computer.score) >= self.first_to:
            return f"a score has reached {self.first_to}"
        return ""
