"""The host's screen. It is a client like any other: the server decides everything."""

import asyncio
import re
import secrets
import time
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from markupsafe import Markup

from rps_widgets.classroom import describing, protocol
from rps_widgets.classroom.client import Room, RoomSubscription, opening
from rps_widgets.classroom.export import places_csv
from rps_widgets.classroom.format import all_formats, format_named
from rps_widgets.classroom.projector import drawing, invitation, room_list
from rps_widgets.classroom.projector.front import FrontPage
from rps_widgets.classroom.views import HostView, RoomSummary
from rps_widgets.common.markup import NOTHING
from rps_widgets.server.client import background
from rps_widgets.server.client.connected import ConnectedScreen
from rps_widgets.server.protocol import Guest, ListAddresses, Request, Return, ServerError
from rps_widgets.widgets.overlays import Answer

Work = Callable[[], Coroutine[Any, Any, object]]

ROOM_LIST = "list"  # what a tab remembers in place of a room's id
TOKEN_IN_LINK = r"(?a)(?:^|/)([\w-]{43})[\s.,>)]*$"
BAD_LINK = "that is not a private link for this server: check that you copied all of it"
OTHER_ROOMS = (
    "Open the rooms of that link? This browser will forget the rooms that it has now, "
    "so save their private link first."
)
QUESTIONS = {
    "end": ("End the room now? The round that is open will not count.", "Go on", "End it"),
    "close": ("Close the round? The missing throws will be made at random.", "Wait", "Close it"),
    "remove": ("Remove {} from the room?", "Keep", "Remove"),
    "delete": ("Delete this room with all its names and throws?", "Keep it", "Delete it"),
}


class Classroom(ConnectedScreen):
    """Host a cup or an experiment for a whole class, who join on their phones.

    `url` is the address of a dashboard or a table server, as for `Lobby`.
    """

    _stylesheets = ("stage", "lobby", "classroom")

    def __init__(self, url: str | None = None, **kwargs: Any) -> None:
        self._front = FrontPage()
        self._subscription = RoomSubscription()
        self._rooms: list[RoomSummary] = []
        self._room: Room | None = None
        self._page = ""  # "names", "removed", "others", "next", "link" or "reveal", if on top
        self._renamed: RoomSummary | None = None  # the room whose name is being typed
        self._has_recalled, self._linked_token = False, ""
        self._compared: Room | None = None
        self._before_reload = ""  # what this tab showed
        self._origin, self._listened_on, self._address_number = "", list[str](), 0
        self._shown: tuple[HostView | None, float] = None, 0  # the last view, and when it came
        super().__init__("Classroom", url, "host", self._subscription, **kwargs)
        self._is_at_the_pages_origin = url is None and background.is_on_a_dashboard()
        self.add_class("rps-classroom")
        pictures = {format.picture for format in all_formats().values()}
        self._bridge.add_styles((), sorted({"trophy", "question", *pictures}))
        self._bridge.tab_memory = "classroom"
        self._listen("recall_tab", partial(setattr, self, "_before_reload"))
        self._listen("recall", self._recall)
        self._listen("form", self._read_form)
        self._listen("origin", self._note_origin)
        self._connect()

    # From the browser

    def visit(self, place: str) -> None:
        """Open the rooms of a private link, once the browser has said whether it has its own."""
        self._linked_token = place
        if self._has_recalled:
            self._recall("")

    def _recall(self, token: str) -> None:
        linked, self._linked_token, self._has_recalled = self._linked_token, "", True
        if token and not self._session.you:
            self._do("sign in", partial(self._come_back, token, shows_a_room=not linked))
        if linked:
            self._bridge.forget_place()  # the address bar is on the projector too
            self._do("link", partial(self._follow_link, linked))

    def _note_origin(self, origin: str) -> None:
        if self._is_at_the_pages_origin and re.fullmatch(r"https?://[\w.:\[\]-]{1,200}", origin):
            self._origin = origin

    def _read_form(self, form: str, fields: dict[str, str]) -> None:
        if form == "stakes":
            self._front.stakes = fields
            self._click(f"open:{fields.get('format')}")
        elif form == "name" and self._renamed:
            request = protocol.NameRoom(self._renamed.room, fields.get("name", ""))
            self._do("name", partial(self._rename, request))
        elif form == "link":
            self._do("link", partial(self._follow_link, fields.get("link", "")))

    def _click(self, click: str) -> None:
        verb, _, argument = click.partition(":")
        name, _, value = argument.partition(":")
        if verb == "set":
            self._front.choose(name, value)
        elif verb == "open" and argument in all_formats():
            self._open_format(argument)
        elif verb in ("link", "reveal") and not self._room:
            self._page = verb
        elif verb == "rename":
            known = [self._room.view] if self._room else self._rooms
            self._renamed = next((room for room in known if room.room == argument), None)
        elif verb == "back":
            self._page, self._renamed = "", None
        elif verb == "show":
            self._do("room", partial(self._show, protocol.FollowRoom(argument)))
        elif self._room:
            self._click_in_room(self._room, verb, argument)
        self._draw()

    def _open_format(self, name: str) -> None:
        format = format_named(name)
        new_room = opening(name, self._front.options(format))
        if self._room and self._page == "next":
            keep_groups = self._front.keeps_groups(format)
            request = protocol.NextGame(self._room.id, name, new_room.options, keep_groups)
            self._do("room", partial(self._show, request))
        elif not self._room:
            self._do("room", partial(self._open, new_room))

    def _click_in_room(self, room: Room, verb: str, argument: str) -> None:
        steps: dict[str, Work] = {
            "start": room.start,
            "pause": room.pause,
            "lock": room.lock,
            "unlock": partial(room.lock, False),
            "end": room.end,
            "close": lambda: room.close_round(int(argument)),
            "remove": partial(room.remove, argument),
            "restore": partial(room.restore, argument),
            "delete": room.delete,
            "others": self._list_rooms,
            "compare": partial(self._compare_with, argument),
        }
        if verb == "close" and argument != str(room.view.round):
            return  # the round that the host saw has ended
        if verb in QUESTIONS:
            words, keep, go = QUESTIONS[verb]
            work = partial(self._do, (verb, argument), steps[verb])
            self._ask(words.format(argument), Answer(keep), Answer(go, work))
        elif verb in steps:
            self._do((verb, argument), steps[verb])
        elif verb == "download":
            self._do("download", partial(self._download, room))
        elif verb == "places":
            self._save_csv(f"rps-places-{room.code}", places_csv(room.view))
        elif verb == "next":
            self._front.set_up_after(room.view)
            self._page = verb
        elif verb == "rooms":
            self._leave_room()
        if verb in ("names", "removed", "others"):
            self._page, self._compared = "" if self._page == verb else verb, None
        self._address_number += verb == "address"

    # To the server

    def _do(self, kind: object, work: Work) -> None:
        async def and_draw() -> None:
            await work()
            self._follow()

        self._once(kind, and_draw)

    async def _come_back(self, token: str, shows_a_room: bool) -> None:
        try:
            await self._session.sign_in(Return(token))
        except ServerError as error:
            if error.code != "login":
                raise
            self._bridge.remember("")  # it had no rooms, or it would not have ended
            return
        await self._list_rooms()
        # This tab's room may have ended, but a reload must not take the results off the wall.
        ids = [room.room for room in self._rooms if room.room == self._before_reload]
        ids += [room.room for room in self._rooms[:1] if room.status != "over"]
        if ids and shows_a_room and not self._room and self._before_reload != ROOM_LIST:
            await self._show(protocol.FollowRoom(ids[0]))

    async def _follow_link(self, link: str) -> None:
        if not (found := re.search(TOKEN_IN_LINK, link)):
            raise ServerError(BAD_LINK)
        await self._finish_signing_in()
        switch = partial(self._switch_host, found[1])
        if found[1] == self._session.token or not (self._rooms or self._room):
            await switch()
        else:
            answers = Answer("Stay"), Answer("Open them", partial(self._do, "switch", switch))
            self._guarded(partial(self._ask, OTHER_ROOMS, *answers))()

    async def _switch_host(self, token: str) -> None:
        try:
            await self._session.sign_in(Return(token))
        except ServerError as error:
            raise ServerError(BAD_LINK if error.code == "login" else str(error)) from None
        self._bridge.remember(token)
        self._guarded(self._leave_room)()

    async def _finish_signing_in(self) -> None:
        if signing_in := self._tasks.get("sign in"):
            await asyncio.wrap_future(signing_in)

    async def _rename(self, request: protocol.NameRoom) -> None:
        await self._session.ask(request)
        await self._list_rooms()
        self._renamed = None

    async def _open(self, request: protocol.OpenRoom) -> None:
        await self._finish_signing_in()
        if not self._session.you:
            await self._session.sign_in(Guest(f"Host {secrets.token_hex(3)}"))
        self._bridge.remember(self._session.token)
        await self._show(request)

    async def _show(self, request: Request) -> None:
        room = await Room.enter(self._session, self._subscription, request)
        self._listened_on = await self._session.ask_for(list[str], ListAddresses())
        self._room, self._page = room, ""
        self._bridge.remember_in_tab(room.id)

    async def _compare_with(self, other: str) -> None:
        request = protocol.FollowRoom(other)
        self._compared = await Room.enter(self._session, self._subscription, request)

    async def _list_rooms(self) -> None:
        self._rooms = await self._session.ask_for(list[RoomSummary], protocol.ListRooms())

    async def _download(self, room: Room) -> None:
        self._save_csv(f"rps-room-{room.code}", await room.to_csv())

    def _save_csv(self, name: str, text: str) -> None:
        # Without the byte-order mark, Excel garbles the accents in names.
        self._bridge.download(f"{name}.csv", f"\ufeff{text}")

    def _leave_room(self) -> None:
        self._room, self._rooms, self._page, self._renamed = None, [], "", None
        self._front.set_up_after(None)
        self._bridge.remember_in_tab(ROOM_LIST)
        self._close_question()
        if self._session.you:
            self._do("list", self._list_rooms)

    def unfinished_work(self) -> str:
        return "the screen of your classroom" if self._room and not self._room.over else ""

    # Drawing

    def _draw(self) -> None:
        if self._room and self._room.id not in self._subscription.followed:
            self._leave_room()
        if not self._room or self._page == "next" or self._renamed:
            self._stage.show([self._connection(), *self._regions_outside_a_room()])
            return
        view = self._room.view
        if view is not self._shown[0]:
            self._shown = view, time.monotonic()
        self._stage.show([self._connection(), *self._regions(view)])
        news = view.stage if view.status == "playing" else describing.STATUSES[view.status]
        self._bridge.show({}, news)

    def _regions_outside_a_room(self) -> list[Markup]:
        if self._renamed:
            return [room_list.name_page(self._renamed)]
        if self._page in ("link", "reveal"):
            return [room_list.link_page(bool(self._rooms), self._url, self._page == "reveal")]
        rooms = NOTHING if self._room else room_list.own_rooms(self._rooms)
        return [*self._front.regions(), rooms]

    def _regions(self, view: HostView) -> list[Markup]:
        addresses = invitation.addresses_for_phones([self._origin, self._url], self._listened_on)
        first = self._address_number % (len(addresses) or 1)
        addresses = addresses[first:] + addresses[:first]
        if self._page == "others":
            middle = [self._comparison(view)]
        elif self._page == "removed":
            middle = [drawing.removed(view)]
        elif self._page == "names":
            by_name = sorted(view.standings, key=lambda player: player.name.casefold())
            middle = [drawing.names(view, view.standings if view.finished_rounds else by_name)]
        elif view.status == "waiting" and not view.damage:
            middle = [
                invitation.invitation(view.code, addresses, self._url),
                drawing.names(view, view.standings[::-1][: drawing.NAMES_SHOWN]),
            ]
        else:
            clock = drawing.clock(view, time.monotonic() - self._shown[1])
            middle = [clock, drawing.awaited(view), drawing.scene(view)]
        top = drawing.top(view, invitation.short(addresses[0]) if addresses else "")
        return [top, drawing.controls(view, self._page), *middle]

    def _comparison(self, view: HostView) -> Markup:
        if self._compared and self._compared.id in self._subscription.followed:
            return drawing.comparison(view, self._compared.view)
        readable = (room for room in self._rooms if room.room != view.room and not room.damage)
        others = [room for room in readable if format_named(room.options.format).has_scores]
        return room_list.to_compare_with(others)
