"""The classroom's pages, as markup."""

import math
from collections.abc import Sequence

from markupsafe import Markup

from rps_widgets.classroom import describing
from rps_widgets.classroom.format import format_named
from rps_widgets.classroom.projector import charts, room_list
from rps_widgets.classroom.projector.findings import findings
from rps_widgets.classroom.views import HostView, Standing
from rps_widgets.common.markup import NOTHING, SMALL, join, press, primary, tag
from rps_widgets.common.text import counted, sentence

NAMES_SHOWN, AWAITED_SHOWN = 48, 6


def top(view: HostView, address: str) -> Markup:
    is_running = view.status in ("playing", "paused") and not view.damage
    is_open = format_named(view.options.format).admits_latecomers and not view.locked
    stage = f"Paused: {view.stage}" if view.status == "paused" else view.stage
    title = stage if is_running else describing.title(view) + ", ended early" * view.ended_early
    how_to_join = address and f"Join at {address} with "
    late = is_running and is_open and tag("p.latecomers", how_to_join, tag("b", view.code))
    about = ", ".join(filter(None, [view.name, *describing.particulars(view)]))
    return tag("div.top-bar", tag("h1", title), tag("p.soft", about), late)


def clock(view: HostView, elapsed: float) -> Markup:
    if view.seconds_left is None:
        return NOTHING
    left = min(view.options.clock, max(0, view.seconds_left - elapsed * (view.status == "playing")))
    bar = tag("span.meter-fill", style=f"--to:{left / view.options.clock:.0%}")
    return tag(
        "p.clock",
        tag("span", f"{view.thrown:,} of {view.asked:,} have thrown"),
        tag("span.meter-track", bar),
        tag("span", f"{math.ceil(left)} s"),
        role="timer",
    )


def awaited(view: HostView) -> Markup:
    """Name those whom the round waits for, first the ones who are away."""
    if not view.awaited:
        return NOTHING
    away = set(view.away)
    shown = sorted(view.awaited, key=lambda name: name not in away)[:AWAITED_SHOWN]
    listed = (join(tag("bdi", name), name in away and tag("b", " (away)")) for name in shown)
    more = len(view.awaited) - len(shown)
    rest = more > 0 and f" and {more:,} more"
    return tag("p.awaited", "Waiting for ", Markup(", ").join(listed), rest)


def names(view: HostView, shown: Sequence[Standing]) -> Markup:
    """Return players as buttons that remove them, each with its place and what it is doing."""
    notes = dict.fromkeys(view.awaited, "awaited") | dict.fromkeys(view.away, "away")
    if view.status == "over":
        notes = {}
    has_scores = view.statistics is not None
    buttons = (
        press(
            f"remove:{player.name}",
            player.place and tag("span.rank", f"{player.place}. "),
            tag("bdi", player.name),
            player.name in notes and tag("small", " ", notes[player.name]),
            player.place and has_scores and tag("span.points", " ", charts.score(player)),
            classes=".name",
            aria_label=f"Remove {player.name}",
        )
        for player in shown
    )
    count = counted(len(view.standings), "player")
    hint = "Click a name to remove it" if shown else "The names appear here"
    listed = tag("div.names" if view.status == "waiting" else "div.names.places", buttons)
    return tag("div.arrivals", tag("h2", count, " ", tag("small.soft", hint)), listed)


def removed(view: HostView) -> Markup:
    """Return the removed players as buttons that bring them back."""
    buttons = (
        press(f"restore:{name}", tag("bdi", name), classes=SMALL, aria_label=f"Bring back {name}")
        for name in sorted(view.removed)
    )
    hint = "Click a name to bring it back" if view.removed else "Everybody is back"
    heading = tag("h2", "Removed ", tag("small.soft", hint))
    return tag("div.arrivals", heading, tag("div.names", buttons))


def scene(view: HostView) -> Markup:
    """Return the middle of the screen, once the room has started."""
    is_over, game = view.status == "over", view.options.game
    if view.damage:
        return tag("p", sentence(view.damage), role="alert")
    if view.is_final:
        return charts.final(view.bracket[-1].duels[0], game)
    if view.bracket and not is_over:
        return charts.bracket(view.bracket)
    if not view.finished_rounds:
        hands = (charts.hand_picture(game, name) for name in game.names)
        return tag("p.winners", "No round was played." if is_over else join(hands, "Throw!"))
    has_scores = view.statistics is not None
    beside = findings(view, view.equilibrium) if has_scores else charts.bracket(view.bracket)
    final = [stage.duels[0] for stage in view.bracket if stage.title == "Final"]
    ranking = charts.ranking(view.standings, has_scores, has_scores and bool(game.stakes))
    return join(
        is_over and charts.winners(view.standings),
        bool(final) and charts.last_throw(final[0], game),
        tag("div.room-results", ranking, beside),
    )


def comparison(*views: HostView) -> Markup:
    # The same game's equilibrium in the other room would give a hidden one away.
    hidden = {view.options.game.gains for view in views if not view.equilibrium}
    columns = (
        tag(
            "div",
            tag("p", room_list.label(view), " ", describing.rules(view)),
            findings(view, () if view.options.game.gains in hidden else view.equilibrium),
        )
        for view in views
    )
    return tag("div.comparison", columns)


def controls(view: HostView, page: str) -> Markup:
    status = "damaged" if view.damage else view.status
    is_open, has_results = status in ("waiting", "playing", "paused"), view.finished_rounds > 0
    return tag(
        "div.buttons",
        status == "waiting" and primary("start", "Start"),
        status == "paused" and primary("start", "Go on"),
        status == "over" and not view.next_code and primary("next", "Next game"),
        status == "playing" and press("pause", "Pause"),
        status == "playing" and press(f"close:{view.round}", "Close the round"),
        is_open and (press("unlock", "Unlock") if view.locked else press("lock", "Lock")),
        not view.damage and press("names", "Back" if page == "names" else "All names"),
        (bool(view.removed) or page == "removed")
        and press("removed", "Back" if page == "removed" else "Undo a removal"),
        view.statistics and press("others", "Back" if page == "others" else "Compare"),
        (has_results or status == "damaged") and press("download", "Download CSV"),
        has_results and press("places", "Download places"),
        view.status in ("playing", "paused") and press("end", "End"),
        status == "waiting" and bool(view.standings) and press("next", "Change the game"),
        status in ("waiting", "over") and press(f"rename:{view.room}", "Rename"),
        status in ("waiting", "over", "damaged") and press("delete", "Delete"),
        press("rooms", "All rooms"),
        view.locked and is_open and tag("b", "The room is locked."),
        bool(view.next_code) and tag("b", f"The class has gone on to {view.next_code}."),
    )
