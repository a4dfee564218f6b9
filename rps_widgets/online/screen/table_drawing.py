"""What stands around a game's board at an online table, as markup."""

import math
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from markupsafe import Markup

from rps_widgets.common.markup import (
    NOTHING,
    SMALL,
    field,
    join,
    moment,
    panel,
    pic,
    press,
    primary,
    tag,
)
from rps_widgets.online.protocol import TableView
from rps_widgets.online.screen.drawing import heading, named, watching
from rps_widgets.server.addresses import is_loopback, link_to
from rps_widgets.server.protocol import Person

HURRY_SECONDS = 10


def top(table: TableView, leaving: bool) -> Markup:
    if leaving:
        is_free = not table.acted[table.seat or 0]
        free = "You have not moved yet, so the game will not count."
        return tag(
            "div.buttons",
            tag("b", free if is_free else "Leaving counts as a loss."),
            press("leave", "Leave anyway", classes=SMALL, turn=moment(table.id)),
            press("stay", "Stay", classes=SMALL),
        )
    click = "ask" if table.status == "playing" and table.seat is not None else "leave"
    leave = press(click, "Leave", classes=SMALL, turn=moment(table.id))
    return tag("div.top-bar", tag("p", heading(table)), leave)


def clock(table: TableView, elapsed: float) -> Markup:
    """Return your own clock if it runs, and else the one that runs out first."""
    people = [player for player in _seated(table) if not player.computer]
    if not table.clock or table.status != "playing" or len(people) < 2:
        return NOTHING
    running = {seat: left for seat, left in enumerate(table.seconds_left) if left is not None}
    if not running:
        return tag("p.clock")  # it keeps its room, so that the hands do not move under a finger
    seat = table.seat if table.seat in running else min(running, key=running.__getitem__)
    left = max(0, math.ceil(running[seat] - elapsed))
    who = "You have" if seat == table.seat else join(_names([_seated(table)[seat]]), " has")
    bar = tag("span.meter-fill", style=f"--to:{min(1, left / table.clock):.0%}")
    return tag(
        f"p.clock{'.hurry' * (left <= HURRY_SECONDS)}",
        tag("span", who, f" {left} s"),
        tag("span.meter-track", bar),
        role="timer",
    )


def waiting_room(table: TableView) -> Markup:
    seats = (
        tag("li", named(player)) if player else tag("li.free", "Free seat")
        for player in table.players
    )
    if table.seat is None:
        fill = primary(f"join:{table.id}", "Take a seat")
    else:
        free_seats = table.players.count(None)
        fill = press(f"computer:{free_seats}", "Add the computer", turn=moment(table.id))
    return tag(
        "div.panel",
        tag("h2", "Waiting for players"),
        tag("ul.seats", seats),
        tag("p.soft", f"{table.clock:g} s a move" if table.clock else "No clock"),
        fill,
    )


def walk_out(table: TableView) -> Markup:
    """Return the end of a game that somebody has left, in place of its board."""
    leavers = _names([_seated(table)[seat] for seat in table.leavers])
    if table.ending == "void":
        return panel("This game does not count", tag("p", leavers, " left before making a move."))
    if not table.winners:  # only the computer's seats are left
        return panel("The game has ended without a winner", tag("p", leavers, " left the game."))
    (winner,) = table.winners
    call = "You win!" if winner == table.seat else join(_names([_seated(table)[winner]]), " wins!")
    return tag(
        "div.panel.walk-out",
        winner == table.seat and pic("trophy"),
        tag("h2", call),
        tag("p", leavers, " left the game."),
    )


def happenings(table: TableView) -> Iterator[Markup]:
    """Yield a sentence for each thing that the board itself does not show."""
    if table.played_for_you and table.ending not in ("forfeit", "void"):
        moves = "a move" if table.played_for_you == 1 else f"{table.played_for_you} moves"
        is_late = _seated(table)[table.seat or 0].timed_out
        cause = "Your time ran out" if is_late else "You were away"
        yield join(f"{cause}, so the computer made {moves} for you.")
    if table.ending == "unplayed":
        yield join("This game does not count, because somebody never made a move.")
    if table.status == "playing":
        for person in filter(_absence, _others(table)):
            yield join(_names([person]), _absence(person))
    elif table.status == "waiting":
        for person in table.awaited:
            yield join(_names([person]), _answer_to_rematch(person, table))
    elif not table.rematch and (gone := [person for person in _others(table) if person.left]):
        end = "." if _may_rematch(table) else ", so there will be no rematch."
        yield join(_names(gone), " has left" if len(gone) == 1 else " have left", end)


def _absence(person: Person) -> str:
    if person.left:
        return " has left, and the computer plays that seat."
    if person.away or person.stand_in:
        return " is away, and the computer plays that seat." if person.stand_in else " is away."
    return " ran out of time, so the computer moved." if person.timed_out else ""


def _answer_to_rematch(person: Person, table: TableView) -> str:
    if person.left:
        is_alone = not _others(table) and all(invitee.left for invitee in table.awaited)
        rest = ", so there will be no rematch." if is_alone else "."
        return f" has left{rest} The seat is open to anybody."
    if person.away:
        return " is away, so there may be no rematch."
    return " has been asked for a rematch."


def bottom(table: TableView) -> Markup:
    if table.status != "over":
        again = NOTHING
    elif table.seat is None and table.rematch:
        again = primary(f"watch:{table.rematch}", "Watch the rematch")
    elif table.seat is not None and (table.rematch or _may_rematch(table)):
        caption = "Accept the rematch" if table.rematch else "Rematch"
        again = primary("rematch", caption, turn=moment(table.id))
    else:
        again = primary("leave", "Back to the lobby", turn=moment(table.id))
    news = (tag("p.happening", line) for line in happenings(table))
    return tag("div.panel", news, again, watching(table))


def share(table: TableView, server: str) -> Markup:
    """Return the field for a table's link. On a dashboard the bridge puts the page's own in."""
    place = f"lobby/{table.id}"
    link = field(
        "Link to this table",
        "link",
        readonly="",
        value=link_to(server, f"/#{place}"),
        data_rps_link=f"#{place}",
    )
    where = " on this computer" * is_loopback(urlsplit(server).hostname or "")
    hint = tag("small.soft", f"Another notebook{where} joins with Lobby(link).")
    return tag("div.share", link, hint) if table.status != "over" else NOTHING


def _seated(table: TableView) -> list[Person]:
    return [player for player in table.players if player]


def _others(table: TableView) -> list[Person]:
    others = (player for seat, player in enumerate(table.players) if seat != table.seat)
    return [player for player in others if player and not player.computer]


def _may_rematch(table: TableView) -> bool:
    others = _others(table)
    return not others or not all(person.left for person in others)


def _names(people: Sequence[Person]) -> Markup:
    return Markup(" and ").join(tag("bdi", person.name) for person in people)
