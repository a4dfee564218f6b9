"""The others' moves, shown one by one. The stylesheet times them, so no timer runs in Python."""

from collections.abc import Sequence

from markupsafe import Markup

from rps_widgets.games.cards import faces, words
from rps_widgets.games.cards.state import Clash, Event
from rps_widgets.hands import NAMES
from rps_widgets.markup import NOTHING, join, pic, press, tag

CHALLENGE_BEATS = 3  # a move takes one


def slides(events: Sequence[Event], name: words.Namer) -> Markup:
    """Return a button that covers the felt until the last move is shown, or it is pressed."""
    if not events:
        return NOTHING
    shown, beat = [], 0
    for event in events:
        length = CHALLENGE_BEATS if event.clash else 1
        shown.append(tag("span", _slide(event, name), style=f"--at:{beat};--for:{length}"))
        beat += length
    skip = tag("small", "Skip ▸")
    return press("skip", shown, skip, classes=".slides", style=f"--at:{beat}", aria_label="Skip")


def _slide(event: Event, name: words.Namer) -> Markup:
    if event.clash:
        return challenge(event.clash, name)
    assert event.what  # a new deal is never replayed
    card = faces.back() if event.what.verb == "drew" else None
    told = tag("b", tag("bdi", name(event.seat)), f" {words.deeds([event.what])}")
    return join(faces.face(event.what.card) if event.what.card else card, told)


def challenge(clash: Clash, name: words.Namer, lead_in: str = "") -> Markup:
    """Return both hands of a challenge, and its result."""
    hands = (pic(NAMES[hand]) for hand in clash.hands)
    return tag("span.clash", hands, tag("span", lead_in, words.challenge(clash, name)))
