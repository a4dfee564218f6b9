"""One side of the game: a move and a score that widgets can observe."""

import random
from typing import Any

from traitlets import HasTraits, Instance, validate

from rps_widgets.hands import Hand, Hands, hand_set
from rps_widgets.traits import Score, checked_hand


class Player(HasTraits):
    """A person or the computer.

    `hands` is 3, 5 or your own `Hands`. With a `seed`, the random moves are the same in every run.
    `move` and `score` are traits, so they can be observed and linked:

    >>> ada = Player()
    >>> ada.observe(lambda change: print("now", change.new), "score")
    >>> ada.increment_score()
    now 1
    >>> ada.score = -1  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    TraitError: The value of the 'score' trait should not be less than 0
    """

    move = Instance(Hand, allow_none=True, help="The hand last thrown, or None before the first.")
    score = Score(0, min=0, help="Points won: by default, one for each round.")

    def __init__(self, *, score: int = 0, hands: int | Hands = 3, seed: int | None = None) -> None:
        self._hands = hand_set(hands)
        self._random = random.Random(seed)
        super().__init__(score=score)

    def __str__(self) -> str:
        """Return the current move's name, which is empty before the first move.

        >>> str(Player())
        ''
        """
        return "" if self.move is None else str(self.move)

    def make_move(self, name: str | Hand) -> None:
        """Throw the hand called `name`. An unknown name raises ValueError and changes nothing.

        >>> ada = Player()
        >>> ada.make_move("Rock")
        >>> ada.move, str(ada)
        (<Rps.ROCK: 0>, 'rock')
        """
        self.move = self._hands.members.get_rps(name)

    def make_random_move(self) -> Hand:
        """Throw any hand, each with the same chance, and return it.

        >>> Player(seed=7).make_random_move() is Player(seed=7).make_random_move()
        True
        """
        move = self._random.choice(list(self._hands.members))
        self.move = move
        return move

    def increment_score(self) -> None:
        """Add one won round to the score.

        >>> ada = Player(score=2)
        >>> ada.increment_score()
        >>> ada.score
        3
        """
        self.score += 1

    @validate("move")
    def _own_hands_only(self, proposal: dict[str, Any]) -> Hand | None:
        return checked_hand(proposal["value"], self._hands)
