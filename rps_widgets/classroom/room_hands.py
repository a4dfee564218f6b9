"""A room's `Hands` as plain data, which is how they are sent and stored."""

from base64 import b64encode
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict

from rps_widgets.common.pictures import needs_no_file
from rps_widgets.hands import Hands, hand_set


class HandData(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    # These are numbers, since a request has no space for a hundred long names.
    beats: tuple[Annotated[int, Meta(ge=0)], ...]
    pays: int = 1
    picture: str = ""


class PhoneHand(HandData, frozen=True, forbid_unknown_fields=False):
    image: str = ""  # a data URL


def as_data(hands: Hands) -> tuple[HandData, ...]:
    return tuple(
        HandData(name, tuple(hands.beaten_by(n)), hands.pays[n], _no_file(name, hands.pictures[n]))
        for n, name in enumerate(hands.names)
    )


@lru_cache(maxsize=256)
def from_data(data: int | tuple[HandData, ...]) -> Hands:
    if isinstance(data, int):
        return hand_set(data)
    names = [hand.name for hand in data]
    if len(set(names)) < len(names) or any(n >= len(names) for hand in data for n in hand.beats):
        raise ValueError("each hand needs a name of its own, and can beat only hands in the list")
    beats = {hand.name: [names[n] for n in hand.beats] for hand in data}
    pictures = {hand.name: _no_file(hand.name, hand.picture) for hand in data}
    return hand_set(Hands(beats, pays={hand.name: hand.pays for hand in data}, pictures=pictures))


def _no_file(name: str, picture: str) -> str:
    """Refuse a picture that `Hands` would look for among the server's files."""
    if picture and not needs_no_file(picture.strip()):
        allowed = "an emoji or a built-in drawing, not a file"
        raise ValueError(f"in a room, the picture of {name!r:.60} must be {allowed}")
    return picture


@lru_cache(maxsize=256)
def for_phones(hands: Hands) -> tuple[PhoneHand, ...]:
    images = (b64encode(hands.picture(n)).decode() for n in range(len(hands)))
    return tuple(
        PhoneHand(**asdict(hand), image=f"data:image/svg+xml;base64,{image}")
        for hand, image in zip(as_data(hands), images, strict=True)
    )
