"""What a screen holds of a game."""

from typing import Any

import traitlets

from rps_widgets.engine.match import Match


class Table(traitlets.HasTraits):
    """One seat's place at a game, here or on a server: a screen cannot tell which."""

    view: Any = traitlets.Any(help="What this seat may know. Observe it to follow the game.")

    game: str
    seat: int | None  # None for a spectator
    turn: int
    over: bool
    names: tuple[str, ...]  # by seat; people choose them, so they are only ever text

    def act(self, action: object) -> Any:
        """Answer the present turn. The result comes as a change of `view`."""
        raise NotImplementedError

    def close(self) -> None:
        """Stop following the game."""
        self.unobserve_all()


class LocalTable(Table):
    """Seat 0 of a match in this process."""

    def __init__(self, match: Match) -> None:
        super().__init__()
        self.match, self.game, self.seat = match, match.game, 0
        self.names = ("You", *(computer_name(seat) for seat in range(1, len(match.seats))))
        self._follow()

    def act(self, action: object) -> None:
        self.match.submit(0, action, self.turn)
        self._follow()

    def _follow(self) -> None:
        self.turn, self.over = self.match.turn, self.match.over
        self.view = self.match.view(0)


def computer_name(seat: int) -> str:
    return f"Computer {seat}"
