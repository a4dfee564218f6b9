"""What a screen holds of a game."""

from typing import Any

import traitlets


class Table(traitlets.HasTraits):
    """One seat's place at a game, here or on a server: a screen cannot tell which."""

    view: Any = traitlets.Any(help="What this seat may know. Observe it to follow the game.")

    game: str
    seat: int | None  # None for a spectator
    turn: int
    over: bool
    is_readable = True  # a newer server may send a view that this version cannot read
    names: tuple[str, ...]  # by seat; people choose them, so they are only ever text

    def act(self, action: object) -> Any:
        """Answer the present turn. The result comes as a change of `view`."""
        raise NotImplementedError

    def hint(self) -> Any:
        """Return what the game's policy would do in this seat, or raise `IllegalAction`."""
        raise NotImplementedError

    def close(self) -> None:
        """Stop following the game."""
        self.unobserve_all()


def computer_name(seat: int) -> str:
    return f"Computer {seat}"
