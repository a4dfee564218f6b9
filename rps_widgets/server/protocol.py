"""What clients and the server say to each other: one JSON object in each websocket message.

Tables and rooms add their own messages, each in the `protocol.py` of its folder.
"""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct

PATH = "/tables/v1"
# The server names its revision in this header. A change of the messages raises it, once a release.
REVISION_HEADER, REVISION = "Rps-Revision", 1
PASSWORDS_HEADER = "Rps-Passwords"  # "yes" if the server takes passwords on this connection
MAX_REQUEST_BYTES = 4096
MAX_DEVICES = 5

# After "busy" or "unavailable" the same request may succeed later.
Code = Literal["malformed", "login", "refused", "illegal", "busy", "unavailable"]
Word = Annotated[str, Meta(pattern=r"^[\w-]{1,64}\Z")]


class ServerError(Exception):
    """The table server did not do what was asked. `code` names the kind of reason."""

    def __init__(self, message: str, code: Code = "refused") -> None:
        super().__init__(message)
        self.code = code


def check_size(request: bytes) -> None:
    if len(request) > MAX_REQUEST_BYTES:
        raise ServerError(f"a request can have at most {MAX_REQUEST_BYTES:,} bytes", "malformed")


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
    # This device's earlier tokens keep other people's wrong guesses from locking it out.
    devices: Annotated[tuple[Word, ...], Meta(max_length=MAX_DEVICES)] = ()


class Guest(Request, tag="guest"):
    name: str


class Return(Request, tag="return"):
    token: Word


class Logout(Request, tag="logout"):
    pass


class Away(Request, tag="away"):
    """Says that the connection is about to close, and that its person left some time ago."""

    seconds: Annotated[float, Meta(ge=0)]


class Ping(Request, tag="ping"):
    """Shows a browser, which cannot see a websocket's own pings, that its connection lives."""


class ListAddresses(Request, tag="addresses"):
    pass


SignIn = Register | Login | Guest | Return
SharedRequest = SignIn | Logout | Away | Ping | ListAddresses


# From the server.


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


class Reply(Struct, tag="reply"):
    id: int
    result: Any = None


class Error(Struct, tag="error"):
    id: int | None
    code: Code
    message: str


class SignedOut(Struct, tag="signed_out"):
    pass
