"""The lobby's pages, as markup."""

from collections.abc import Sequence
from datetime import UTC, datetime

from markupsafe import Markup

from rps_widgets.engine.registry import game_named, game_names
from rps_widgets.markup import (
    NOTHING,
    choices,
    field,
    form,
    grid,
    join,
    pic,
    press,
    primary,
    tag,
)
from rps_widgets.online.protocol import Leader, Listing, PastGame, Person, TableSummary, TableView
from rps_widgets.online.table import NEEDS_NEWER_VERSION
from rps_widgets.text import sentence

TABS = {"tables": "Tables", "past": "My games", "leaders": "Leaders"}
SMALL = ".button.small"

UNREADABLE = tag("p.refusal", sentence(NEEDS_NEWER_VERSION))

SIGN_IN = join(
    tag("h1", "Play online"),
    tag("div.welcome", pic("rock"), pic("paper"), pic("scissors")),
    form(
        "guest",
        field("Your name", "name", autocomplete="nickname"),
        tag("button.button.primary", "Play as guest"),
    ),
    tag("p.or", "or keep your rating with an account"),
    form(
        "account",
        field("Account name", "name", autocomplete="username", autocapitalize="none"),
        field("Password", "password", type="password", autocomplete="current-password"),
        tag(
            "div.buttons",
            tag("button.button", "Log in"),
            tag("button.button", "Register", name="register", value="yes"),
        ),
    ),
)


def named(person: Person) -> Markup:
    """Return a person's name, with notes such as "guest".

    `bdi` keeps a right-to-left name from reordering the text around it.
    """
    notes = {"guest": person.guest, "away": person.away, "computer plays": person.stand_in}
    note = ", ".join(word for word, holds in notes.items() if holds)
    return join(tag("bdi", person.name), tag("small.soft", f" ({note})") if note else None)


def _in_a_row(people: Sequence[Person]) -> Markup:
    return Markup(", ").join(map(named, people))


def lobby_top(you: Person, tab: str) -> Markup:
    return join(
        tag("div.top-bar", tag("h2", named(you)), press("logout", "Log out", classes=SMALL)),
        tag("div.buttons", choices("tab", "Show", TABS, tab)),
    )


def new_table(games: Sequence[str], game: str, options: dict[str, object]) -> Markup:
    titles = {name: game_named(name).title for name in games}
    return tag(
        "div.panel.new-table",
        len(games) > 1 and choices("game", "Game", titles, game),
        tag("div.buttons", game_named(game).board.settings(options)),
        primary("create", "Open a table"),
    )


def _title(game: str) -> Markup:
    """Return a game's title, or the bare name of one that only a newer server has."""
    return tag("b", game_named(game).title if game in game_names() else game)


def _heading(table: TableSummary) -> Markup:
    summary = "needs a newer version"
    if table.game in game_names():
        summary = game_named(table.game).board.summary(table.options)
    return join(_title(table.game), " ", tag("span.soft", summary))


def _table_entry(table: TableSummary) -> Markup:
    players, free = [one for one in table.players if one], table.players.count(None)
    is_known = table.game in game_names()
    return tag(
        "li",
        tag(
            "div",
            tag("p", _heading(table)),
            tag("p", _in_a_row(players), f" and {free} free" if free else None),
            _watching(table),
        ),
        is_known and free > 0 and press(f"join:{table.id}", "Join", classes=f"{SMALL}.join"),
        is_known and press(f"watch:{table.id}", "Watch", classes=SMALL),
    )


def _watching(table: TableSummary) -> Markup:
    return tag("p.soft", "Watching: ", _in_a_row(table.spectators)) if table.spectators else NOTHING


def tables(listing: Listing) -> Markup:
    empty = tag("p.soft", "None yet. Open one, and wait for a player or add the computer.")
    entries = tag("ul.tables", map(_table_entry, listing.tables)) if listing.tables else empty
    return tag("section", tag("h3", "Tables"), entries)


def people(listing: Listing) -> Markup:
    return tag("section", tag("h3", "Who is here"), tag("p.people", _in_a_row(listing.people)))


def past_games(games: Sequence[PastGame]) -> Markup:
    rows = [
        (
            tag("span.unbroken", datetime.fromtimestamp(one.finished, UTC).strftime("%d %b")),
            join(_title(one.game), " against ", tag("bdi", one.against)),
            tag(
                "span.unbroken",
                "Won" if one.won else "Drawn" if one.drawn else "Lost",
                one.rating_change is not None and f" {one.rating_change:+.0f}",
            ),
        )
        for one in games
    ]
    empty = tag("p.soft", "You have not finished a game yet.")
    return grid(("Day", "Game", "Result"), rows, "Your past games") if rows else empty


def leaderboard(leaders: Sequence[Leader]) -> Markup:
    rows = [
        (place, named(one.person), f"{one.rating:.0f}", one.games)
        for place, one in enumerate(leaders, start=1)
    ]
    empty = tag("p.soft", "Ratings come from games between people, and none has finished yet.")
    return grid(("Place", "Player", "Rating", "Games"), rows, "Leaderboard") if rows else empty


def table_top(table: TableView, leaving: bool) -> Markup:
    if leaving:
        return tag(
            "div.buttons",
            tag("b", "Leaving counts as a loss."),
            press("leave", "Leave anyway", classes=SMALL),
            press("stay", "Stay", classes=SMALL),
        )
    click = "ask" if table.status == "playing" and table.seat is not None else "leave"
    return tag("div.top-bar", tag("p", _heading(table)), press(click, "Leave", classes=SMALL))


def waiting_room(table: TableView) -> Markup:
    seats = (tag("li", named(one)) if one else tag("li.free", "Free seat") for one in table.players)
    if table.seat is None:
        fill = primary(f"join:{table.id}", "Take a seat")
    else:
        fill = press(f"computer:{table.players.count(None)}", "Add the computer")
    return tag("div.panel", tag("h2", "Waiting for players"), tag("ul.seats", seats), fill)


def table_bottom(table: TableView) -> Markup:
    away = [one for one in table.players if one and one.away]
    if table.status != "over":
        again = NOTHING
    elif table.seat is not None:
        again = primary("rematch", "Accept the rematch" if table.rematch else "Rematch")
    else:
        again = primary(f"watch:{table.rematch}", "Watch the rematch") if table.rematch else NOTHING
    missing = table.status == "playing" and bool(away) and tag("p", _in_a_row(away))
    return tag("div.panel", again, missing, _watching(table))


def share(table: TableView) -> Markup:
    """Return the field for a table's link. The bridge fills it in if others can open the page."""
    link = field("Link to this table", "link", readonly="", data_rps_link=f"lobby/{table.id}")
    return tag("div.share", link) if table.status != "over" else NOTHING
