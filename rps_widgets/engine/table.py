"""The interface through which a screen reads a game and acts in it."""

from typing import Any

import traitlets

from rps_widgets.common.markup import moment


class Table(traitlets.HasTraits):
    """One seat's access to a game. It is the same for a local game and for one on a server."""

    view: Any = traitlets.Any(help="What this seat may know. Observe it to follow the game.")

    id: str
    game: str
    seat: int | None  # None for a spectator
    turn: int
    over: bool
    is_readable = True  # a newer server may send a view that this version cannot read
    names: tuple[str, ...]  # by seat; people choose them, so they must be escaped

    @property
    def moment(self) -> str:
        """This turn at this table. A button that is given it as its `turn` counts for no other."""
        return moment(self.id, self.turn)

    def act(self, action: object) -> Any:
        """Submit an action for the current turn. The result comes as a change of `view`."""
        raise NotImplementedError

    def hint(self) -> Any:
        """Return what the game's policy would do in this seat, or raise `IllegalAction`."""
        raise NotImplementedError

    def close(self) -> None:
        """Unsubscribe all observers."""
        self.unobserve_all()


def computer_name(seat: int) -> str:
    return f"Computer {seat}"
