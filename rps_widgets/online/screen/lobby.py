"""The lobby's screen. It is a client like any other: the server decides everything."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from functools import partial
from typing import Any

from markupsafe import Markup

from rps_widgets.engine.registry import game_named, game_names
from rps_widgets.engine.rules import IllegalAction
from rps_widgets.hands import NAMES
from rps_widgets.markup import NOTHING, tag
from rps_widgets.online import protocol
from rps_widgets.online.client_socket import socket_address
from rps_widgets.online.protocol import ServerError
from rps_widgets.online.screen import background, drawing
from rps_widgets.online.screen.lobby_page import LobbyPage
from rps_widgets.online.screen.table_page import TablePage
from rps_widgets.online.session import Session
from rps_widgets.widgets.screen import Screen
from rps_widgets.widgets.stage import Stage


class Lobby(Screen):
    """Play other people, at the table server of the dashboard at `url`.

    Without a `url` it uses this machine's own tables, and starts a server for them if need be.
    """

    _stylesheets = ("stage", "lobby")
    _refusals = (ServerError, IllegalAction, ConnectionError)

    def __init__(self, url: str | None = None) -> None:
        self._session = Session(background.local_server() if url is None else url, self._follow)
        self._lobby_page = LobbyPage()
        self._table_page: TablePage | None = None
        self._tasks: dict[object, Future[Any]] = {}  # by kind
        self._invitation = ""  # the table of the link that was followed
        self._remembered = ""
        self._was_connected = False
        self._situation: object = None  # as it was last drawn
        super().__init__("Online play", {}, self._click)
        self.add_class("rps-lobby")
        self._bridge.add_styles((), NAMES[:3])
        self._listen("form", self._sign_in)
        self._listen("recall", self._recall)
        # A token is valid only at the server that issued it, so each has its own storage key.
        self._bridge.memory = f"login at {socket_address(url) if url else 'home'}"
        self._stage = Stage()
        self._lay_out([self._stage])
        with self._lock:
            self._draw()
            self._once("open", partial(self._session.open, keep_trying=True))

    # From the browser

    def _sign_in(self, form: str, fields: dict[str, str]) -> None:
        name, password = fields.get("name", ""), fields.get("password", "")
        account = protocol.Register if "register" in fields else protocol.Login
        self._enter(protocol.Guest(name) if form == "guest" else account(name, password))

    def _recall(self, token: str) -> None:
        if token:
            self._enter(protocol.Return(token))

    def _visit(self, place: str) -> None:
        self._invitation = place.strip().lower()
        self._draw()

    def _click(self, click: str) -> None:
        verb, _, argument = click.partition(":")
        request: protocol.Request | None = None
        if verb == "logout":
            self._once("logout", self._session.sign_out)
        elif verb in ("join", "watch"):
            request = (protocol.Join if verb == "join" else protocol.Watch)(argument)
        else:
            request = (
                self._table_page.click(click)
                if self._table_page
                else self._lobby_page.click(verb, argument)
            )
        if request:
            self._request(request)
        self._draw()

    # To the server

    def _enter(self, request: protocol.SignIn) -> None:
        async def unless_in() -> None:
            try:
                if not self._session.you:
                    await self._session.sign_in(request)
            except ServerError:
                if isinstance(request, protocol.Return):
                    # The stored token is deleted, so that it is not refused at every visit.
                    self._bridge.remember("")
                raise

        self._once(protocol.SignIn, unless_in)

    def _request(self, request: protocol.Request) -> None:
        turn = request.turn if isinstance(request, protocol.Act) else None
        self._once((type(request), turn), partial(self._session.ask, request))

    def _once(self, kind: object, task: Callable[[], Coroutine[Any, Any, object]]) -> None:
        """Run a task unless one of its kind is running, so that a double click counts once."""
        self._tasks = {key: one for key, one in self._tasks.items() if not one.done()}
        if kind not in self._tasks:
            self._tasks[kind] = asyncio.run_coroutine_threadsafe(task(), background.loop())
            # `Future.result` raises the task's error, which `_guarded` shows as a toast.
            self._tasks[kind].add_done_callback(self._guarded(Future.result, clears=False))

    async def _accept_invitation(self, table: str) -> None:
        try:
            await self._session.ask(protocol.Join(table))
        except ServerError:
            # A full table can still be watched. A missing or closed one raises the error again.
            await self._session.ask(protocol.Watch(table))

    def _unfinished_work(self) -> str:
        table = self._session.table
        is_seated = table and table.seat is not None and table.status != "over"
        return "your seat at an online table" if is_seated else ""

    def _end(self) -> None:
        super()._end()
        for task in self._tasks.values():
            task.cancel()
        asyncio.run_coroutine_threadsafe(self._session.close(), background.loop())

    # Drawing

    def _follow(self) -> None:
        self._guarded(self._draw, clears=False)()

    def _draw(self) -> None:
        session = self._session
        self._follow_table(session.table)
        self._drop_outdated_toast()
        if session.token != self._remembered:
            self._remembered = session.token
            self._bridge.remember(session.token)
            self._lobby_page.forget()
        self._stage.show([self._connection(), *self._scene()])
        self._bridge.show({}, self._table_page.news() if self._table_page else "")
        if session.you and self._invitation:
            invitation, self._invitation = self._invitation, ""
            self._once("invitation", partial(self._accept_invitation, invitation))
        if session.you and not self._table_page:
            self._lobby_page.refresh(session, self._follow)

    def _drop_outdated_toast(self) -> None:
        """Clear the toast when the table moves on, since "not your turn" may be false by now."""
        session, table = self._session, self._session.table
        situation = session.you, table and (session.connected, table.id, table.turn, table.to_act)
        if situation != self._situation:
            self._situation = situation
            self._toast.clear()

    def _follow_table(self, seen: protocol.TableView | None) -> None:
        if self._table_page and (seen is None or seen.id != self._table_page.table.id):
            self._table_page.table.close()
            self._table_page = None
        if seen and not self._table_page:
            if seen.game in game_names():
                game = game_named(seen.game)
                self._bridge.add_styles(game.stylesheets, game.pictures)
            self._table_page = TablePage(seen, self._request)
        if seen and self._table_page:
            self._table_page.show(seen)

    def _scene(self) -> list[Markup]:
        if self._table_page:
            return self._table_page.draw()
        return self._lobby_page.draw(self._session.you) if self._session.you else [drawing.SIGN_IN]

    def _connection(self) -> Markup:
        if self._session.connected:
            self._was_connected = True
            return NOTHING
        words = "Reconnecting" if self._was_connected else "Connecting"
        return tag("p.offline", f"{words} to the table server…", role="alert")
