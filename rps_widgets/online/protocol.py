"""What clients and the table server say to each other: one JSON object a websocket message."""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct

from rps_widgets.classroom.views import HandName, HostView, PlaceView

VERSION = 1
PATH = f"/tables/v{VERSION}"
# A client that ignores unknown games and fields says so with this query argument in its URL.
TOLERANT = "tolerant"
MAX_REQUEST_BYTES = 4096

# After "busy" or "unavailable" the same request may succeed later.
Code = Literal["malformed", "login", "refused", "illegal", "busy", "unavailable"]
Status = Literal["waiting", "playing", "over", "closed"]
# How a game ended, if not by its rules: by a walk-out, by one before the leaver's first move, or
# with a person at the table who never moved.
Ending = Literal["forfeit", "void", "unplayed"]
WalkOut = Literal["you", "other"]  # who left a past game
Command = Literal["start", "pause", "end", "lock", "unlock", "delete", "close_round"]
MAX_CLOCK, MAX_DEVICES = 3600, 5
TOO_LATE = "your move came too late: the computer had moved for you"

Word = Annotated[str, Meta(pattern=r"^[\w-]{1,64}\Z")]


class ServerError(Exception):
    """The table server did not do what was asked. `code` names the kind of reason."""

    def __init__(self, message: str, code: Code = "refused") -> None:
        super().__init__(message)
        self.code = code


# Requests. Each gets one `Reply` or `Error` with the same id.


class Request(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    id: Annotated[int, Meta(ge=0, le=2**53)] = 0

    repeatable: ClassVar[bool] = True
    """Whether it is safe to send again when its answer was lost."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # no password or token ever reaches a log


class Register(Request, tag="register"):
    name: str
    password: str
    repeatable = False


class Login(Request, tag="login"):
    name: str
    password: str
    # These are earlier tokens of this device, with which others' wrong guesses do not lock it out.
    devices: Annotated[tuple[Word, ...], Meta(max_length=MAX_DEVICES)] = ()


class Guest(Request, tag="guest"):
    name: str


class Return(Request, tag="return"):
    token: Word


class Logout(Request, tag="logout"):
    pass


class Resume(Request, tag="resume"):
    pass


class Away(Request, tag="away"):
    """Says that the connection is about to close, and that its person left some time ago."""

    seconds: Annotated[float, Meta(ge=0)]


class ListLobby(Request, tag="lobby"):
    pass


class ListPastGames(Request, tag="past_games"):
    pass


class ListLeaders(Request, tag="leaderboard"):
    pass


class Create(Request, tag="create"):
    game: Word
    options: dict[str, Any] = {}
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


class Ping(Request, tag="ping"):
    """Shows a browser, which cannot see a websocket's own pings, that its connection lives."""


class ListAddresses(Request, tag="addresses"):
    pass


class OpenRoom(Request, tag="open_room"):
    format: str
    options: dict[str, Any] = {}
    repeatable = False


class ListRooms(Request, tag="rooms"):
    pass


class JoinRoom(Request, tag="join_room"):
    code: Annotated[str, Meta(max_length=64)]


class AboutRoom(Request):
    room: Word


class FollowRoom(AboutRoom, tag="follow_room"):
    pass


class LeaveRoom(AboutRoom, tag="leave_room"):
    pass


class SteerRoom(AboutRoom, tag="steer_room"):
    command: Command
    round: int | None = None  # the one to close, so that a repeat does not close the next


class RemovePlayer(AboutRoom, tag="remove_player"):
    name: str


class RoomThrows(AboutRoom, tag="room_throws"):
    round: Annotated[int, Meta(ge=1, le=2**30)]


class Throw(AboutRoom, tag="throw"):
    round: Annotated[int, Meta(ge=0, le=2**30)]
    hand: HandName
    reaction_ms: Annotated[int, Meta(ge=0, le=3_600_000)] | None = None


HostRequest = OpenRoom | ListRooms | SteerRoom | RemovePlayer | RoomThrows
RoomRequest = HostRequest | JoinRoom | LeaveRoom | FollowRoom | Throw
SignIn = Register | Login | Guest | Return
Query = ListLobby | ListPastGames | ListLeaders | ListAddresses
SeatRequest = Create | Join | Watch | Leave | AddComputer | Rematch
AnyRequest = SignIn | Query | SeatRequest | Act | Resume | Away | Logout | Ping | RoomRequest


# What the answers hold.


class Person(Struct, frozen=True, omit_defaults=True):
    name: str
    guest: bool = False
    computer: bool = False
    away: bool = False
    stand_in: bool = False  # the computer plays for this person
    left: bool = False
    timed_out: bool = False  # the computer made this person's last move, as the clock ran out

    def __str__(self) -> str:
        return f"{self.name} (guest)" if self.guest else self.name


class Welcome(Struct, frozen=True):
    you: Person
    token: str

    def __repr__(self) -> str:
        return f"<Welcome {self.you}>"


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
    ending: Ending | None = None
    leavers: tuple[int, ...] = ()  # the seats whose walk-outs ended it
    clock: float | None = None
    seconds_left: tuple[float | None, ...] = ()  # by seat, when this was sent
    acted: tuple[bool, ...] = ()  # by seat: whether a person has made a move there
    played_for_you: int = 0  # the computer's moves for you since your own last
    awaited: tuple[Person, ...] = ()  # those who were asked to this rematch, and have no seat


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
    drawn: bool = False
    walk_out: WalkOut | None = None


class Leader(Struct, frozen=True):
    person: Person
    rating: float
    games: int


# From the server.


class Reply(Struct, tag="reply"):
    id: int
    result: Any = None


class Error(Struct, tag="error"):
    id: int | None
    code: Code
    message: str


class Update(Struct, tag="table"):
    """The table that you are at, if any."""

    table: TableView | None


class LobbyChanged(Struct, tag="lobby_changed"):
    pass


class SignedOut(Struct, tag="signed_out"):
    pass


class RoomUpdate(Struct, tag="room", omit_defaults=True):
    """A room that you follow, as its host or as a player."""

    host: HostView | None = None
    place: PlaceView | None = None


class RoomGone(Struct, tag="room_gone"):
    room: str
    reason: str


Push = Update | LobbyChanged | SignedOut | RoomUpdate | RoomGone
FromServer = Reply | Error | Push
