"""What has happened since a player last moved, from the log of the game."""

from collections.abc import Sequence

from rps_widgets.games.cards.state import Clash, Event, Play


def since_move_of(seat: int | None, play: Play) -> Sequence[Event]:
    """Return the events after a seat's latest move. For a spectator, anybody's move counts."""
    for index, event in reversed(list(enumerate(play.log))):
        if event.what and event.what.verb != "missed" and seat in (None, event.seat):
            return play.log[index + 1 :]
    return play.log


def split_at_deal(events: Sequence[Event]) -> tuple[Sequence[Event], Sequence[Event]]:
    """Return the events of finished rounds, and those of the round that is being played."""
    deals = [index for index, event in enumerate(events) if not event.what and not event.clash]
    return (events[: deals[-1]], events[deals[-1] + 1 :]) if deals else ((), events)


def clashes_in(events: Sequence[Event]) -> list[Clash]:
    return [event.clash for event in events if event.clash]


def new_to(seat: int | None, play: Play, logged_before: int) -> list[Event]:
    """Return the others' moves and the challenges of this round that a seat has not been shown."""
    _, events = split_at_deal(play.log[max(len(play.log) - (play.logged - logged_before), 0) :])
    return [e for e in events if e.seat != seat or not e.what or e.what.verb == "missed"]
