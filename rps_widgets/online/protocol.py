"""The messages about tables and the lobby."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from rps_widgets.server.protocol import Person, Request, Word

Status = Literal["waiting", "playing", "over", "closed"]
# How a game ended, if not by its rules: by a walk-out, by one before the leaver's first move, or
# with a person at the table who never moved.
Ending = Literal["forfeit", "void", "unplayed"]
WalkOut = Literal["you", "other"]  # who left a past game
MAX_CLOCK = 3600
TOO_LATE = "your move came too late: the computer had moved for you"

# Requests.


class Resume(Request, tag="resume"):
    pass


class ListLobby(Request, tag="lobby"):
    pass


class ListPastGames(Request, tag="past_games"):
    pass


class ListLeaders(Request, tag="leaderboard"):
    pass


class Create(Request, tag="create"):
    game: Word
    options: dict[str, Any] = field(default_factory=dict)
    clock: Annotated[float, Meta(ge=1, le=MAX_CLOCK)] | None = None  # seconds for a move
    repeatable = False


class AtTable(Request):
    table: Word


class Join(AtTable, tag="join"):
    pass


class Watch(AtTable, tag="watch"):
    pass


class Leave(AtTable, tag="leave"):
    pass


class AddComputer(AtTable, tag="add_computer"):
    repeatable = False


class Rematch(AtTable, tag="rematch"):
    pass


class Act(AtTable, tag="act"):
    """Makes a move. It names no seat, because the server finds that from the login."""

    turn: Annotated[int, Meta(ge=0, le=2**31)]
    action: Any
    receipt: Word  # chosen by the client, so that a retry is recognised


SeatRequest = Create | Join | Watch | Leave | AddComputer | Rematch
TableRequest = SeatRequest | Act | Resume | ListLobby | ListPastGames | ListLeaders


# What the answers hold.


class TableSummary(Struct, frozen=True):
    """What anyone in the lobby may know of a table."""

    id: str
    game: str
    options: dict[str, Any]
    status: Status
    players: tuple[Person | None, ...]  # by seat; None is a free seat
    spectators: tuple[Person, ...]


class TableView(TableSummary, frozen=True):
    """What one person at a table may know."""

    version: int
    seat: int | None
    turn: int
    to_act: tuple[int, ...]
    winners: tuple[int, ...]
    view: Any  # the game's own; None until it starts
    rematch: str | None  # the id of the table that was opened for a rematch
    ending: Ending | None
    leavers: tuple[int, ...]  # the seats whose walk-outs ended it
    clock: float | None
    seconds_left: tuple[float | None, ...]  # by seat, when this was sent
    acted: tuple[bool, ...]  # by seat: whether a person has made a move there
    played_for_you: int  # the computer's moves for you since your own last
    awaited: tuple[Person, ...]  # those who were asked to this rematch, and have no seat


class Listing(Struct, frozen=True):
    people: tuple[Person, ...]
    tables: tuple[TableSummary, ...]
    rejoinable: tuple[str, ...] = ()  # the running tables at which you have left a seat


class PastGame(Struct, frozen=True):
    game: str
    finished: float  # seconds since 1970
    against: str
    won: bool
    rating_change: float | None  # None if it was not rated
    drawn: bool
    walk_out: WalkOut | None


class Leader(Struct, frozen=True):
    person: Person
    rating: float
    games: int


# Pushes.


class Update(Struct, tag="table"):
    """The table that you are at, if any."""

    table: TableView | None


class LobbyChanged(Struct, tag="lobby_changed"):
    pass


Push = Update | LobbyChanged
