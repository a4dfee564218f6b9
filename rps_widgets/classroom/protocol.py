"""The messages about rooms."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from rps_widgets.classroom.room_hands import PhoneHand
from rps_widgets.classroom.views import HostView, PlaceView
from rps_widgets.server.protocol import Request, Word

MAX_ROOM_NAME = 60

Command = Literal["start", "pause", "end", "lock", "unlock", "delete", "close_round"]


class OpenRoom(Request, tag="open_room"):
    format: str
    options: dict[str, Any] = field(default_factory=dict)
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


class NextGame(AboutRoom, tag="next_game"):
    format: str
    options: dict[str, Any] = field(default_factory=dict)
    keep_groups: bool = False
    repeatable = False


class NameRoom(AboutRoom, tag="name_room"):
    name: str


class RemovePlayer(AboutRoom, tag="remove_player"):
    name: str


class RestorePlayer(AboutRoom, tag="restore_player"):
    name: str


class RoomThrows(AboutRoom, tag="room_throws"):
    round: Annotated[int, Meta(ge=1, le=2**30)]


class ThrowHand(AboutRoom, tag="throw"):
    round: Annotated[int, Meta(ge=0, le=2**30)]
    hand: str
    reaction_ms: Annotated[int, Meta(ge=0, le=3_600_000)] | None = None


class RoomUpdate(Struct, tag="room", omit_defaults=True):
    """A room that you follow, as its host or as a player."""

    host: HostView | None = None
    place: PlaceView | None = None
    hands: tuple[PhoneHand, ...] = ()  # with a player's first view, unless the game is classic


class RoomGone(Struct, tag="room_gone"):
    room: str
    reason: str
    may_return: bool = False  # a removed player is told if the host brings them back


HostCommand = OpenRoom | NextGame | NameRoom | SteerRoom | RemovePlayer | RestorePlayer
RoomRequest = HostCommand | ListRooms | RoomThrows | JoinRoom | LeaveRoom | FollowRoom | ThrowHand
Push = RoomUpdate | RoomGone
