"""What the host and the players of a room are told. No view holds another's sealed throw."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct, field

RoomStatus = Literal["waiting", "playing", "paused", "over"]
HandName = Literal["rock", "paper", "scissors"]
Result = Literal["win", "tie", "loss"]

HANDS: tuple[HandName, ...] = get_args(HandName)
RESULTS: tuple[Result, ...] = get_args(Result)


class RoomOptions(Struct, frozen=True, forbid_unknown_fields=True):
    format: str  # the name of a file in `formats/`
    rounds: Annotated[int, Meta(ge=1, le=300)] = 20
    against: Literal["classmates", "champion"] = "classmates"
    clock: Annotated[float, Meta(ge=1, le=600)] = 15  # seconds for a throw

    @property
    def against_champion(self) -> bool:
        return self.against == "champion"


class Reveal(Struct, frozen=True):
    """One player's throw, once its round has ended."""

    round: int
    opponent: str
    hand: HandName
    opponent_hand: HandName
    result: Result
    missed: bool  # the clock ran out, and the hand was drawn at random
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


class PlaceView(Struct, frozen=True):
    """What one player knows."""

    room: str
    version: int
    status: RoomStatus
    name: str
    round: int
    is_asked: bool  # whether this player has a throw in this round
    hand: HandName | None  # their own, if they have thrown
    clock: float
    seconds_left: float | None  # when this was sent
    progress: Progress
    is_last_round: bool = False  # whether it is known that no round follows this one


class Standing(Struct, frozen=True):
    place_or_zero: int = field(name="place")  # released clients cannot read a null here
    name: str
    wins: int
    ties: int
    losses: int
    rounds_late: int = 0  # the rounds before this player joined, or after they left

    @property
    def place(self) -> int | None:
        """None until the player has thrown a hand, and in a cup until the place is settled."""
        return self.place_or_zero or None

    @property
    def score(self) -> int:
        """Absent rounds count as lost, so that coming late or leaving early never pays."""
        return self.wins - self.losses - self.rounds_late


class Share(Struct, frozen=True):
    """So many of `total` throws, with a 95% interval for the chance behind them."""

    count: int
    total: int
    low: float
    high: float


class Statistics(Struct, frozen=True):
    """Missed throws are left out of these."""

    hands: tuple[Share, ...]  # rock, paper, scissors
    # After a win, a tie and a loss: the same hand, the one that beats it, the one that it beats.
    responses: tuple[tuple[Share, ...], ...]
    results: tuple[Share, ...]  # wins, ties, losses


class DuelView(Struct, frozen=True):
    names: tuple[str, ...]  # one name is a bye
    wins: tuple[int, int]
    winner: int | None  # a place in `names`
    decided_by: str  # "lot", "walkover" or ""
    last_hands: tuple[HandName, ...]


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
    expires: float  # seconds since 1970
    damage: str = ""  # why the room cannot be read, if it cannot


class HostView(RoomSummary, frozen=True):
    """What the host knows, all of which may stand on a projector."""

    version: int = 0
    locked: bool = False
    round: int = 0
    finished_rounds: int = 0
    stage: str = ""
    is_final: bool = False
    asked: int = 0
    thrown: int = 0
    seconds_left: float | None = None
    standings: tuple[Standing, ...] = ()  # best first, and before the start in the order of arrival
    statistics: Statistics | None = None
    bracket: tuple[BracketStage, ...] = ()
    awaited: tuple[str, ...] = ()  # the names of those whose throws the round still lacks
    away: tuple[str, ...] = ()  # the names of those who have no connection
