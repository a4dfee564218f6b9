"""A throw between two sides, in which each hand stays sealed until both are in."""

from typing import Annotated

from msgspec import Meta

from rps_widgets.hands import NAMES

HandNumber = Annotated[int, Meta(ge=0, lt=len(NAMES))]
Sealed = tuple[HandNumber | None, HandNumber | None]  # by side; None until that side has thrown

UNTHROWN: Sealed = (None, None)


def yet_to_throw(sealed: Sealed) -> set[int]:
    return {side for side, hand in enumerate(sealed) if hand is None}
