"""What may be sent to a client that fails on a game or a field which it does not know.

Any client that connects without `protocol.TOLERANT` is strict, as the first release's client is.
`first_games.json` has the options and views that they can read. It must never change.
"""

import json
from functools import cache
from typing import Any

import msgspec
from msgspec.structs import replace

from rps_widgets.common import assets
from rps_widgets.engine.match import checked_options
from rps_widgets.online import protocol
from rps_widgets.online.protocol import Listing, PastGame, ServerError, TableView, Update
from rps_widgets.online.pruning import Schema, pruned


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


def require_readable(game: str, options: dict[str, Any]) -> None:
    if not can_read(game, options):
        raise ServerError("that table needs a newer version of rps_widgets")


def readable(message: protocol.FromServer) -> protocol.FromServer:
    """Return a message without the tables, games and fields that a strict client cannot read."""
    match message:
        case Update(TableView() as table):
            return Update(_readable_table(table))
        case protocol.Reply(number, Listing() as listing):
            tables = tuple(one for one in listing.tables if can_read(one.game, one.options))
            return protocol.Reply(number, replace(listing, tables=tables))
        case protocol.Reply(number, [PastGame(), *_] as games):
            return protocol.Reply(number, [one for one in games if one.game in first_games()])
    return message


def _readable_table(table: TableView) -> TableView | None:
    if not can_read(table.game, table.options):  # the user joined it from a newer client
        return None
    view = pruned(msgspec.to_builtins(table.view), first_games()[table.game]["view"])
    return replace(table, view=view)
