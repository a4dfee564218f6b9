"""What the engine needs to know about a game, and the helpers that all rules share."""

from abc import ABC, abstractmethod
from random import Random
from typing import Annotated, Any, ClassVar, Generic, TypeVar

from msgspec import Meta, Struct

from rps_widgets.hands import NAMES, Hands, hand_set

Options = TypeVar("Options")
State = TypeVar("State")
Action = TypeVar("Action")
View = TypeVar("View")
T = TypeVar("T")

Count = Annotated[int, Meta(ge=0)]
HandNumber = Annotated[int, Meta(ge=0, lt=len(NAMES))]
# The two hands of a throw stay sealed until both are in. Each is None until it is thrown.
Sealed = tuple[HandNumber | None, HandNumber | None]
UNTHROWN: Sealed = (None, None)


class IllegalAction(ValueError):  # noqa: N818
    """The rules refuse an action. The message says why, and the game is as it was."""


class Data(Struct, frozen=True, forbid_unknown_fields=True):
    """The base of options, states, actions and views: plain, typed and immutable data."""


class Rules(ABC, Generic[Options, State, Action, View]):
    """A game, as functions over plain data. Seats are numbered from 0."""

    max_players: ClassVar[int]
    """The maximum number of people. They take the first seats, and the computer takes the rest."""

    # Whatever comes from a file, a socket or a caller is first converted to one of these.
    options_type: ClassVar[Any]
    state_type: ClassVar[Any]
    action_type: ClassVar[Any]
    view_type: ClassVar[Any]

    @abstractmethod
    def start(self, options: Options, rng: Random) -> State:
        """Set the game up."""

    @abstractmethod
    def seats(self, state: State) -> int:
        """Return the number of seats, including the computer's."""

    @abstractmethod
    def to_act(self, state: State) -> set[int]:
        """Return the seats that the game waits for. The game is over when there are none."""

    @abstractmethod
    def check(self, state: State, seat: int, action: Action) -> None:
        """Raise `IllegalAction` if a seat that is to act may not do this."""

    @abstractmethod
    def apply(self, state: State, seat: int, action: Action, rng: Random) -> State:
        """Return the state after an action that `check` has passed."""

    @abstractmethod
    def view(self, state: State, seat: int | None) -> View:
        """Return what one seat may know. Seat `None` is a spectator."""

    @abstractmethod
    def winners(self, state: State) -> tuple[int, ...]:
        """Return the seats that have won a finished game: none after a draw."""

    @abstractmethod
    def policy(self, view: View, rng: Random) -> Action:
        """Play for the computer, or give a hint. With only a view, it cannot cheat."""

    @abstractmethod
    def audit(self, state: State) -> None:
        """Raise `ValueError` if a loaded state has the right types but could not occur in play."""


def require(condition: object, message: str) -> None:
    """Raise `ValueError(message)` unless `condition` holds. `Rules.audit` uses it."""
    if not condition:
        raise ValueError(message)


def hand_number(name: str, hands: int | Hands) -> int:
    """Return the number of the hand that an action names."""
    try:
        return hand_set(hands).members.get_rps(name).value
    except ValueError as error:
        raise IllegalAction(str(error)) from None


def yet_to_throw(sealed: Sealed) -> set[int]:
    return {side for side, hand in enumerate(sealed) if hand is None}


def with_item(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])


def without(items: tuple[T, ...], *removed: T) -> tuple[T, ...]:
    """Remove one copy for each time that an item is named."""
    left = list(items)
    for item in removed:
        left.remove(item)
    return tuple(left)
