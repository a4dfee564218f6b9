"""What the host and the players of a room are told. No view holds another's sealed throw."""

from typing import Annotated, Literal, get_args

from msgspec import UNSET, Meta, Struct, UnsetType, field

from rps_widgets.classroom.room_hands import HandData, from_data
from rps_widgets.hands import Hands

RoomStatus = Literal["waiting", "playing", "paused", "over"]
Result = Literal["win", "tie", "loss"]

RESULTS: tuple[Result, ...] = get_args(Result)


class RoomOptions(Struct, frozen=True, forbid_unknown_fields=True):
    format: str  # the name of a file in `formats/`
    rounds: Annotated[int, Meta(ge=1, le=300)] = 20
    against: Literal["classmates", "champion"] = "classmates"
    clock: Annotated[float, Meta(ge=1, le=600)] = 15  # seconds for a throw
    hands: Literal[3, 5] | tuple[HandData, ...] | UnsetType = UNSET
    group_size: Annotated[int, Meta(ge=2, le=1200)] | UnsetType = UNSET
    hide_equilibrium: bool | UnsetType = UNSET

    def __post_init__(self) -> None:
        from_data(self.hands or 3)
        if self.hands == ():
            raise ValueError("its list of hands is empty")
        if self.group_size and self.against_champion:
            raise ValueError("against the champion there are no groups")

    @property
    def game(self) -> Hands:
        return from_data(self.hands or 3)

    @property
    def against_champion(self) -> bool:
        return self.against == "champion"


class Reveal(Struct, frozen=True):
    """One player's throw, once its round has ended."""

    round: int
    opponent: str
    hand: str
    opponent_hand: str
    result: Result
    missed: bool  # they threw no hand, so one was drawn at random
    opponent_missed: bool


class Progress(Struct, frozen=True, omit_defaults=True):
    """Where one player stands. It changes only between rounds, and at a removal."""

    stage: str = ""  # such as "Round 3 of 20" or "Semi-final"
    opponent: str = ""
    note: str = ""
    wins: int = 0  # in the present duel of a cup, and else in all rounds
    losses: int = 0
    place: int | None = None  # as in the player's `Standing`
    players: int = 0  # those who have played
    last: Reveal | None = None
    leads: bool = False  # whether they get a trophy if the room ends now
    has_left: bool = False
    points: tuple[int, int] = (0, 0)  # won and conceded, over the same throws as `wins`
    group: int = 0


class PlaceView(Struct, frozen=True):
    """What one player knows."""

    room: str
    version: int
    status: RoomStatus
    name: str
    round: int
    is_asked: bool  # whether this player has a throw in this round
    hand: str | None  # their own, if they have thrown
    clock: float
    seconds_left: float | None  # when this was sent
    progress: Progress
    is_last_round: bool = False  # whether it is known that no round follows this one
    next_code: str = ""  # of the next game, in which this player has a place


class Standing(Struct, frozen=True):
    place_or_zero: int = field(name="place")  # the protocol says 0 for no place
    name: str
    wins: int
    ties: int
    losses: int
    rounds_late: int = 0  # the rounds before this player joined, or after they left
    points: int = 0  # those won
    # Absent rounds count as the worst loss, so that coming late or leaving early never pays.
    margin: int = 0
    player_id: int = 0  # the same in all rooms that the player joins with one login

    @property
    def place(self) -> int | None:
        """None until the player has thrown a hand, and in a cup until the place is settled."""
        return self.place_or_zero or None


class Share(Struct, frozen=True):
    """`count` out of `total` throws, with a 95% interval for the chance behind them."""

    count: int
    total: int
    low: float
    high: float


class Statistics(Struct, frozen=True):
    """Missed throws are left out of these."""

    hands: tuple[Share, ...]
    responses: tuple[tuple[Share, ...], ...]  # after a win, a tie and a loss: each of `Hands.steps`
    results: tuple[Share, ...]  # wins, ties, losses
    by_round: tuple[tuple[int, ...], ...] = ()  # how often each hand was thrown


class DuelView(Struct, frozen=True):
    names: tuple[str, ...]  # one name is a bye
    wins: tuple[int, int]
    winner: int | None  # a place in `names`
    decided_by: str  # "lot", "walkover" or ""
    last_hands: tuple[str, ...]


class BracketStage(Struct, frozen=True):
    """One stage of the duels for the title."""

    title: str
    duels: tuple[DuelView, ...]  # the first few
    total: int


class RoomSummary(Struct, frozen=True):
    room: str
    code: str
    options: RoomOptions
    status: RoomStatus
    opened: float  # seconds since 1970
    damage: str = ""  # why the room cannot be read, if it cannot
    name: str = ""  # the host's own
    players: int = 0
    finished_rounds: int = 0
    next_code: str = ""  # of the room that its class has gone on to
    expires: float = 32_472_144_000  # the year 2999: the protocol has a date here, and rooms stay


class HostView(RoomSummary, frozen=True):
    """What the host knows. All of it is safe to show on a projector."""

    version: int = 0
    locked: bool = False
    round: int = 0
    stage: str = ""
    is_final: bool = False
    asked: int = 0
    thrown: int = 0
    seconds_left: float | None = None
    standings: tuple[Standing, ...] = ()  # best first, and before the start in the order of arrival
    statistics: Statistics | None = None
    bracket: tuple[BracketStage, ...] = ()
    awaited: tuple[str, ...] = ()  # the names of those whom the round still waits for
    away: tuple[str, ...] = ()  # the names of those who have no connection
    removed: dict[str, int] = {}  # ids by name; shown only on request, since a name may be rude
    ended_early: bool = False
    equilibrium: tuple[float, ...] = ()  # empty while it is hidden
