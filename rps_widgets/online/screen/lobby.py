"""The lobby's screen. It is a client like any other: the server decides everything."""

import re
import time
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from markupsafe import Markup

from rps_widgets.common.markup import NOTHING, is_for_game, parse_click
from rps_widgets.engine.registry import game_named, game_names
from rps_widgets.hands import NAMES
from rps_widgets.online import protocol
from rps_widgets.online.screen import drawing
from rps_widgets.online.screen.lobby_page import LobbyPage
from rps_widgets.online.screen.table_page import TablePage
from rps_widgets.online.table import TableSubscription
from rps_widgets.server.client.connected import ConnectedScreen
from rps_widgets.server.privacy import NO_PASSWORDS, is_private_page
from rps_widgets.server.protocol import Guest, Login, Register, Request, Return, ServerError, SignIn


class Lobby(ConnectedScreen):
    """Play other people, at the table server of the dashboard at `url`.

    A table's link leads to that table. Without a `url` it uses this machine's own tables, and
    starts a server for them if need be.
    """

    _stylesheets = ("stage", "lobby")

    def __init__(self, url: str | None = None, **kwargs: Any) -> None:
        self._tables = TableSubscription()
        self._lobby_page = LobbyPage()
        self._table_page: TablePage | None = None
        # This is the table of the link that was followed.
        self._invitation = table_in(urlsplit(str(url)).fragment.partition("/")[2])
        self._remembered = self._left_table = ""
        self._requested_at = 0.0
        self._says_private: bool | None = None  # None until the page has given its origin
        self._situation: object = None  # as it was last drawn
        super().__init__("Online play", url, "login", self._tables, **kwargs)
        self.add_class("rps-lobby")
        self._bridge.add_styles((), [*NAMES[:3], "trophy"])
        self._listen("form", self._sign_in)
        self._listen("origin", self._note_origin, clears=False)
        self._listen("recall", self._recall)
        self._bridge.listeners["devices"] = self._recall_devices
        self._connect()

    # From the browser

    def _sign_in(self, form: str, fields: dict[str, str]) -> None:
        name, password = fields.get("name", ""), fields.get("password", "")
        if form != "guest" and self._is_private is False:
            raise ServerError(NO_PASSWORDS)
        account = Register if "register" in fields else Login
        self._enter(Guest(name) if form == "guest" else account(name, password))

    def _note_origin(self, origin: str) -> None:
        self._says_private = is_private_page(origin)
        self._draw()

    @property
    def _is_private(self) -> bool | None:
        """Whether a password gets from the page to this kernel unread. A dashboard knows best."""
        return self._says_private if self._bridge.is_private is None else self._bridge.is_private

    def _recall(self, token: str) -> None:
        if token:
            self._enter(Return(token))

    def _recall_devices(self, tokens: str) -> None:
        self._session.note_devices(re.findall(r"[\w-]{1,64}", tokens[:1000]))

    def visit(self, place: str) -> None:
        self._invitation = table_in(place)
        self._draw()

    def _click(self, click: str) -> None:
        verb, _, argument = click.partition(":")
        page = self._table_page
        if not is_for_game(click, page.table.id if page else ""):
            return
        self._refuse_if_late(turn=parse_click(click)[2])
        if verb == "logout":
            self._once("logout", self._session.sign_out)
        elif verb in ("join", "watch"):
            self._request((protocol.Join if verb == "join" else protocol.Watch)(argument))
        elif request := page.click(click) if page else self._lobby_page.click(verb, argument):
            self._request(request)
        self._draw()

    def _refuse_if_late(self, turn: str) -> None:
        """Refuse a move for a past turn, unless it counted and the browser has sent it again."""
        table, sent = self._tables.table, self._tasks.get((protocol.Act, turn))
        has_counted = sent and sent.done() and not sent.exception()
        if table and table.played_for_you and turn not in ("", str(table.turn)) and not has_counted:
            raise ServerError(protocol.TOO_LATE)

    # To the server

    def _enter(self, request: SignIn) -> None:
        async def unless_signed_in() -> None:
            try:
                if not self._session.you:
                    await self._session.sign_in(request)
            except ServerError:
                if isinstance(request, Return):
                    # The stored token is deleted, so that it is not refused at every visit.
                    self._bridge.remember("")
                raise

        self._once(SignIn, unless_signed_in)

    def _request(self, request: Request) -> None:
        turn = str(request.turn) if isinstance(request, protocol.Act) else None
        ask = partial(self._session.ask, request)
        if isinstance(request, protocol.Leave):
            self._left_table = request.table
        self._requested_at = time.monotonic()
        self._once((type(request), turn), ask)

    async def _accept_invitation(self, table: str) -> None:
        try:
            await self._session.ask(protocol.Join(table))
        except ServerError:
            # A full table can still be watched. A missing or closed one raises the error again.
            await self._session.ask(protocol.Watch(table))

    def unfinished_work(self) -> str:
        table = self._tables.table
        is_seated = table and table.seat is not None and table.status != "over"
        return "your seat at an online table" if is_seated else ""

    # Drawing

    def _draw(self) -> None:
        session = self._session
        self._drop_outdated_toast()
        self._follow_table(self._tables.table)
        if session.token != self._remembered:
            self._remembered = session.token
            self._bridge.remember(session.token)
            if session.token in session.devices:
                self._bridge.remember_device(session.token)
            self._lobby_page.forget()
        self._stage.show([self._connection() + self._unsent_move(), *self._scene()])
        self._bridge.show({}, self._table_page.news() if self._table_page else "")
        is_your_turn = self._table_page and self._table_page.table.my_turn
        self.attention = "Your turn at the table" if is_your_turn else ""
        if session.you and self._invitation:
            invitation, self._invitation = self._invitation, ""
            self._bridge.forget_place()
            self._once("invitation", partial(self._accept_invitation, invitation))
        if session.you and not self._table_page:
            self._lobby_page.refresh(session, self._tables.lobby_changes, self._follow)

    def _unsent_move(self) -> Markup:
        table = self._tables.table
        sending = table and self._tasks.get((protocol.Act, str(table.turn)))
        is_held_up = time.monotonic() - self._requested_at > 1 or not self._session.connected
        return drawing.UNSENT if sending and not sending.done() and is_held_up else NOTHING

    def _drop_outdated_toast(self) -> None:
        """Clear the toast when the table moves on, since "not your turn" may be false by now."""
        session, table = self._session, self._tables.table
        situation = session.you, table and (session.connected, table.id, table.turn, table.to_act)
        if situation != self._situation:
            self._situation = situation
            self._toast.clear()

    def _follow_table(self, seen: protocol.TableView | None) -> None:
        if self._table_page and (seen is None or seen.id != self._table_page.table.id):
            if not seen and self._session.you and self._table_page.table.id != self._left_table:
                self._toast.show("You are no longer at that table.", is_error=False)
            self._table_page.table.close()
            self._table_page = None
        if seen and not self._table_page:
            if seen.game in game_names():
                game = game_named(seen.game)
                self._bridge.add_styles(game.stylesheets, game.pictures)
            self._table_page = TablePage(seen, self._request, self._url)
        if seen and self._table_page:
            self._table_page.show(seen)

    def _scene(self) -> list[Markup]:
        if self._table_page:
            return self._table_page.draw()
        if self._session.you:
            return self._lobby_page.draw(self._session.you)
        invited = drawing.INVITED if self._invitation else NOTHING
        return [drawing.WELCOME, invited, drawing.AS_GUEST, self._account_form()]

    def _account_form(self) -> Markup:
        """A password travels from the page to this kernel, and then on to the table server."""
        steps = self._is_private, self._session.takes_passwords
        if False in steps:
            return drawing.NO_ACCOUNTS
        return drawing.WITH_ACCOUNT if all(steps) else NOTHING


def table_in(place: str) -> str:
    """Return the id in the end of a link, without the punctuation of a sentence around it.

    >>> table_in("K3F9x2ab)."), table_in("k3f9x2ab%E2%80%9D")
    ('k3f9x2ab', 'k3f9x2ab')
    """
    return re.split("[^a-z0-9]", place.strip().lower())[0][:64]
