"""The rules of the classic game. It knows no widget."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile

from rps_widgets.games.classic.history import Round
from rps_widgets.games.classic.opponent import Opponent, OpponentChoice
from rps_widgets.hands import LOSS, WIN, Hand, Hands
from rps_widgets.player import Player


class Referee:
    """Plays rounds between two Players, and keeps the list of them."""

    def __init__(
        self,
        opponent: OpponentChoice,
        hands: Hands,
        seed: int | None,
        max_rounds: int | None = None,
        first_to: int | None = None,
    ) -> None:
        self.max_rounds = _checked_limit("rounds", max_rounds)
        self.first_to = _checked_limit("first_to", first_to)
        self.hands = hands
        self.human = Player(hands=hands)
        self.computer = Player(hands=hands, seed=seed)
        self.rounds: list[Round] = []
        self._seed = seed
        self._in_round = False
        self.change_opponent(opponent)

    @property
    def last_round(self) -> Round | None:
        return self.rounds[-1] if self.rounds else None

    @property
    def is_over(self) -> bool:
        if self.first_to and max(self.human.score, self.computer.score) >= self.first_to:
            return True
        return len(self.rounds) == self.max_rounds

    def change_opponent(self, choice: OpponentChoice) -> None:
        self.opponent = Opponent(choice, self.hands, self._seed)

    def play(self, move: str | Hand, reaction_ms: int | None = None) -> None:
        """Play one round. If anything raises, the round is undone."""
        if self.is_over:
            why = f"all {self.max_rounds} rounds are played"
            if len(self.rounds) != self.max_rounds:
                why = f"a score has reached {self.first_to}"
            raise RuntimeError(f"the game is over: {why}")
        if self._in_round:
            raise RuntimeError("an observer cannot play a round inside another round")
        # The opponent is noted first, because an observer of the score may reset the game.
        opponent = self.opponent
        hand, seal = self.hands.members.get_rps(move), opponent.unseal()
        played = Round(hand, seal.pick, opponent.name, seal, time.time(), reaction_ms)
        with self._undone_on_error():
            self.rounds.append(played)
            self.human.make_move(played.human)
            self.computer.make_move(played.computer)
            winner = self.human if played.outcome == WIN else self.computer
            if abs(played.gain) == 1:
                winner.increment_score()
            else:
                winner.score += abs(played.gain)
            if opponent is self.opponent:
                opponent.observe(played.computer, played.human)

    def restore(self, rounds: list[Round], opponent: str) -> None:
        """Restore a game from its rounds. The opponent relearns those since it took over."""
        self.change_opponent(opponent)
        own_rounds = list(takewhile(lambda one: one.opponent == opponent, reversed(rounds)))
        for played in reversed(own_rounds):
            self.opponent.observe(played.computer, played.human)
        # The new bot did not make those picks, so it has none to explain.
        self.opponent.has_played = False
        outcomes = [played.outcome for played in rounds]
        self.rounds = rounds
        self.human.score, self.computer.score = outcomes.count(WIN), outcomes.count(LOSS)
        if rounds:
            self.human.move, self.computer.move = rounds[-1].human, rounds[-1].computer

    def reset(self) -> None:
        with self._undone_on_error():
            self.rounds = []
            for player in (self.human, self.computer):
                player.move = None
                player.score = 0
            self.change_opponent(self.opponent.choice)

    @contextmanager
    def _undone_on_error(self) -> Iterator[None]:
        """Put everything back if users' code raises: their bot, or an observer of a Player."""
        rounds, count, opponent = self.rounds, len(self.rounds), self.opponent
        traits = [
            (player, name, getattr(player, name))
            for player in (self.human, self.computer)
            for name in ("move", "score")
        ]
        was_in_round, self._in_round = self._in_round, True
        try:
            yield
        except BaseException:
            del rounds[count:]
            self.rounds, self.opponent = rounds, opponent
            for player, name, value in traits:
                # The same observer will raise again, but by then the value is set.
                with suppress(Exception, SystemExit):
                    setattr(player, name, value)
            raise
        finally:
            self._in_round = was_in_round


def _checked_limit(name: str, limit: int | None) -> int | None:
    if limit is not None and (type(limit) is not int or limit < 1):
        raise ValueError(f"{name} must be None or a whole number from 1 up, not {limit!r:.60}")
    return limit
