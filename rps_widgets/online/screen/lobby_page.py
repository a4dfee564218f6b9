"""What you see while you are at no table."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
from markupsafe import Markup

from rps_widgets.engine.board import with_setting
from rps_widgets.engine.match import checked_options
from rps_widgets.engine.registry import all_games, game_named
from rps_widgets.online import protocol
from rps_widgets.online.protocol import Leader, Listing, PastGame
from rps_widgets.online.screen import drawing
from rps_widgets.server.client import background
from rps_widgets.server.client.session import Session
from rps_widgets.server.protocol import Person, Request, ServerError

# For each tab, what to ask the server, the type of its answer, and what draws that.
QUERIES: dict[str, tuple[type[Request], Any, list[Callable[[Any], Markup]]]] = {
    "tables": (protocol.ListLobby, Listing, [drawing.tables, drawing.people]),
    "past": (protocol.ListPastGames, list[PastGame], [drawing.past_games]),
    "leaders": (protocol.ListLeaders, list[Leader], [drawing.leaderboard]),
}


class LobbyPage:
    def __init__(self) -> None:
        self._games = [game.name for game in all_games() if game.rules.max_players > 1]
        self._answers: dict[str, Any] = {}
        self._asked: tuple[str, int] | None = None
        self.tab = "tables"
        self._clock = "45"
        self._choose("duel", {})

    def click(self, verb: str, argument: str) -> Request | None:
        """Answer a click, and return the request that it calls for, if any."""
        if verb == "tab" and argument in QUERIES:
            self.tab = argument
        elif verb == "game" and argument in self._games:
            self._choose(argument, dict(game_named(argument).preselected))
        elif verb == "set":
            self._choose(self._game, with_setting(self._options, argument))
        elif verb == "clock" and argument in drawing.CLOCKS:
            self._clock = argument
        elif verb == "create":
            clock = int(self._clock) if self._clock.isdecimal() else None
            return protocol.Create(self._game, self._options, clock)
        return None

    def refresh(self, session: Session, lobby_changes: int, redraw: Callable[[], None]) -> None:
        """Ask for what the tab shows, if the lobby has changed since it was last asked."""
        tab = self.tab
        query, kind, _ = QUERIES[tab]

        async def ask() -> None:
            # A failed query is ignored, because the next change in the lobby repeats it.
            with suppress(ServerError, ConnectionError):
                self._answers[tab] = await session.ask_for(kind, query())
                redraw()

        if session.connected and self._asked != (tab, lobby_changes):
            self._asked = tab, lobby_changes
            asyncio.run_coroutine_threadsafe(ask(), background.loop())

    def forget(self) -> None:
        """Clear the cached answers, so that the next person to log in does not see them."""
        self._answers.clear()
        self.tab, self._asked = "tables", None

    def draw(self, you: Person) -> list[Markup]:
        regions, answer = [drawing.lobby_top(you, self.tab)], self._answers.get(self.tab)
        if self.tab == "tables":
            regions.append(drawing.new_table(self._games, self._game, self._options, self._clock))
        _, _, parts = QUERIES[self.tab]
        return regions if answer is None else regions + [draw(answer) for draw in parts]

    def _choose(self, game: str, options: dict[str, object]) -> None:
        self._game, self._options = game, msgspec.to_builtins(checked_options(game, options))
