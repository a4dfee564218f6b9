"""A second person in the computer's place."""

from rps_widgets.games.classic.history import Seal
from rps_widgets.hands import Hand

FRIEND = "friend"


class Friend:
    """Keeps the first throw of a round to itself until the second is in. The seats are 0 and 1."""

    choice = name = FRIEND

    def __init__(self) -> None:
        self.seat_to_throw = 0
        self._hidden: dict[int, Hand] = {}

    @property
    def is_waiting(self) -> bool:
        return bool(self._hidden)

    def has_thrown(self, seat: int) -> bool:
        return seat in self._hidden

    def answer(self, hand: Hand) -> tuple[Hand, Seal] | None:
        """Take the throw of `seat_to_throw`, and return both once they are in."""
        self._hidden[self.seat_to_throw] = hand
        if len(self._hidden) == 1:
            self.seat_to_throw = 1 - self.seat_to_throw
            return None
        throws, self._hidden, self.seat_to_throw = self._hidden, {}, 0
        return throws[0], Seal(throws[1])

    def observe(self, own: Hand, other: Hand) -> None:
        """Do nothing: a person reads the screen."""
