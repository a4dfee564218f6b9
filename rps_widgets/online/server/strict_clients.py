"""What may be sent to a client that fails on a game or a field which it does not know.

Any client that connects without `TOLERANT` is strict, as the client of version 0.1 is.
`first_games.json` has the options and views that they can read. It must never change.
"""

import json
from functools import cache
from typing import Any

import msgspec
from msgspec.structs import replace

from rps_widgets.common import assets
from rps_widgets.engine.match import checked_options
from rps_widgets.online.protocol import Listing, PastGame, TableView
from rps_widgets.online.pruning import Schema, pruned
from rps_widgets.server.protocol import ServerError
from rps_widgets.server.store import Job, JobContext


@cache
def first_games() -> dict[str, dict[str, Schema]]:
    games: dict[str, dict[str, Schema]] = json.loads(assets.text("online/server/first_games.json"))
    return games


def can_read(game: str, options: dict[str, Any]) -> bool:
    """Return whether a strict client knows this game and these options."""
    if game not in first_games():
        return False
    known = first_games()[game]["options"]["$defs"]["Options"]["properties"]
    defaults = msgspec.to_builtins(checked_options(game, {}))
    return all(
        value in known[name].get("enum", [value]) if name in known else value == defaults[name]
        for name, value in options.items()
    )


def run_unless_unreadable(job: Job, user: int, context: JobContext) -> None:
    """Run a job, and roll it back if it puts a strict client at a table that it cannot read."""
    job(context)
    for table in context.changes["table"].values():
        if user in table.attendees and not can_read(table.seating.game, table.seating.options):
            raise ServerError("that table needs a newer version of rps_widgets")


def readable_listing(listing: Listing) -> Listing:
    tables = tuple(one for one in listing.tables if can_read(one.game, one.options))
    return replace(listing, tables=tables)


def readable_games(games: list[PastGame]) -> list[PastGame]:
    return [one for one in games if one.game in first_games()]


def readable_table(table: TableView) -> TableView | None:
    if not can_read(table.game, table.options):  # the user joined it from a newer client
        return None
    view = pruned(msgspec.to_builtins(table.view), first_games()[table.game]["view"])
    return replace(table, view=view)
