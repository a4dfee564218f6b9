"""The lobby's pages, as markup."""

from collections.abc import Sequence

from markupsafe import Markup

from rps_widgets.common.markup import (
    NOTHING,
    SMALL,
    choices,
    day,
    field,
    form,
    grid,
    join,
    pic,
    press,
    primary,
    tag,
)
from rps_widgets.common.text import sentence
from rps_widgets.engine.registry import game_named, game_names
from rps_widgets.online.protocol import Leader, Listing, PastGame, TableSummary
from rps_widgets.online.table import NEEDS_NEWER_VERSION
from rps_widgets.server.privacy import NO_PASSWORDS
from rps_widgets.server.protocol import Person

TABS = {"tables": "Tables", "past": "My games", "leaders": "Leaders"}
WALK_OUTS: dict[object, Markup] = {
    "you": tag("small.soft", " (you left)"),
    "other": tag("small.soft", " (an opponent left)"),
}

UNREADABLE = tag("p.refusal", sentence(NEEDS_NEWER_VERSION))

RATING_RULE = tag(
    "p.soft",
    "You win points only if two people play a game to its end, with at least two moves each. "
    "If you leave while your opponent is still playing, you lose points, and nobody gets them.",
)
UNSENT = tag("p.offline", "Your move has not arrived yet. Still trying…", role="alert")

CLOCKS = {"15": "15 s", "45": "45 s a move", "none": "No clock"}

WELCOME = tag("h1", "Play online") + tag("div.welcome", pic("rock"), pic("paper"), pic("scissors"))
INVITED = tag("p.invited", "You are invited to a table. Enter your name to join it.")
AS_GUEST = form(
    "guest",
    field("Your name", "name", autocomplete="nickname"),
    tag("button.button.primary", "Play as guest"),
)
NO_ACCOUNTS = tag("p.or", sentence(NO_PASSWORDS))
WITH_ACCOUNT = join(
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


def new_table(games: Sequence[str], game: str, options: dict[str, object], clock: str) -> Markup:
    titles = {name: game_named(name).title for name in games}
    return tag(
        "div.panel.new-table",
        len(games) > 1 and choices("game", "Game", titles, game),
        tag(
            "div.buttons",
            game_named(game).board.settings(options),
            choices("clock", "Turn clock", CLOCKS, clock),
        ),
        primary("create", "Open a table"),
    )


def _title(game: str) -> Markup:
    """Return a game's title, or the bare name of one that only a newer server has."""
    return tag("b", game_named(game).title if game in game_names() else game)


def heading(table: TableSummary) -> Markup:
    summary = "needs a newer version"
    if table.game in game_names():
        summary = game_named(table.game).board.summary(table.options)
    return join(_title(table.game), " ", tag("span.soft", summary))


def _table_entry(table: TableSummary, may_rejoin: bool) -> Markup:
    players, free = [player for player in table.players if player], table.players.count(None)
    is_known, caption = table.game in game_names(), "Join again" if may_rejoin else "Join"
    return tag(
        "li",
        tag(
            "div",
            tag("p", heading(table)),
            tag("p", _in_a_row(players), f" and {free} free" if free else None),
            watching(table),
        ),
        is_known
        and (free > 0 or may_rejoin)
        and press(f"join:{table.id}", caption, classes=f"{SMALL}.join"),
        is_known and not may_rejoin and press(f"watch:{table.id}", "Watch", classes=SMALL),
    )


def watching(table: TableSummary) -> Markup:
    return tag("p.soft", "Watching: ", _in_a_row(table.spectators)) if table.spectators else NOTHING


def tables(listing: Listing) -> Markup:
    empty = tag("p.soft", "None yet. Open one, and wait for a player or add the computer.")
    entries = [_table_entry(table, table.id in listing.rejoinable) for table in listing.tables]
    return tag("section", tag("h3", "Tables"), tag("ul.tables", entries) if entries else empty)


def people(listing: Listing) -> Markup:
    return tag("section", tag("h3", "Who is here"), tag("p.people", _in_a_row(listing.people)))


def past_games(games: Sequence[PastGame]) -> Markup:
    rows = [(day(game.finished), _opponents(game), _result(game)) for game in games]
    empty = tag("p.soft", "You have not finished a game yet.")
    return grid(("Day", "Game", "Result"), rows, "Your past games") if rows else empty


def _opponents(game: PastGame) -> Markup:
    walk_out = WALK_OUTS.get(game.walk_out)
    return join(_title(game.game), " against ", tag("bdi", game.against), walk_out)


def _result(game: PastGame) -> Markup:
    change = game.rating_change is not None and f" {game.rating_change:+z.0f}".replace("+0", "±0")
    return tag("span.unbroken", "Won" if game.won else "Drawn" if game.drawn else "Lost", change)


def leaderboard(leaders: Sequence[Leader]) -> Markup:
    rows = [
        (place, named(leader.person), f"{leader.rating:.0f}", leader.games)
        for place, leader in enumerate(leaders, start=1)
    ]
    board = grid(("Place", "Player", "Rating", "Games"), rows, "Leaderboard")
    return join(board if rows else tag("p", "Nobody has a rating yet."), RATING_RULE)
