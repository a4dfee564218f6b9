"""The others' moves, shown one by one. The stylesheet times them, so no timer runs in Python."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from markupsafe import Markup

from rps_widgets.common.markup import NOTHING, join, pic, press, tag
from rps_widgets.games.cards import faces, words
from rps_widgets.games.cards.state import Clash, Event
from rps_widgets.hands import NAMES

CHALLENGE_TICKS = 3  # the time for which a challenge is shown; other moves take one tick


def slides(events: Sequence[Event], name: words.Namer) -> Markup:
    """Return a button that covers the felt until the last move is shown, or it is pressed."""
    if not events:
        return NOTHING
    starts = _starts(events)
    shown = (
        tag("span", _slide(event, name), style=f"--at:{start};--for:{end - start}")
        for event, (start, end) in zip(events, pairwise(starts), strict=True)
    )
    skip = tag("small", "Skip ▸")
    return press(
        "skip", shown, skip, classes=".slides", style=f"--at:{starts[-1]}", aria_label="Skip"
    )


def tick_of(events: Sequence[Event], seat: int, *verbs: str) -> int | None:
    """Return when a seat's last slide starts. With `verbs`, only such moves count."""
    ticks = [
        start
        for event, start in zip(events, _starts(events), strict=False)
        if event.seat == seat and event.what and (not verbs or event.what.verb in verbs)
    ]
    return max(ticks, default=None)


def hidden_until(tick: int | None, *children: object) -> Markup:
    """Hide something until a tick, so that the table does not run ahead of the slides."""
    return join(*children) if tick is None else tag("span.late", *children, style=f"--at:{tick}")


def _starts(events: Sequence[Event]) -> list[int]:
    return list(accumulate((CHALLENGE_TICKS if event.clash else 1 for event in events), initial=0))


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
