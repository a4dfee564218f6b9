"""A host's rooms as a list, with the forms for a room's name and for the private link."""

from collections.abc import Sequence

from markupsafe import Markup

from rps_widgets.classroom import describing
from rps_widgets.classroom.protocol import MAX_ROOM_NAME
from rps_widgets.classroom.views import RoomSummary
from rps_widgets.common.markup import SMALL, day, field, form, join, press, tag
from rps_widgets.server.addresses import link_to


def label(room: RoomSummary) -> Markup:
    return tag("b", room.code, bool(room.name) and (" ", tag("bdi", room.name)))


def own_rooms(rooms: Sequence[RoomSummary]) -> Markup:
    link = press("link", "Private link", classes=SMALL)
    entries = (_entry(room, "Rename", "Show") for room in rooms)
    heading = tag("header", tag("h2", "Your rooms"), link)
    hint = "Rooms that you open are listed here. A private link opens rooms from another browser."
    return tag("div.own-rooms", heading, tag("ul.tables", entries) if rooms else tag("p", hint))


def to_compare_with(rooms: Sequence[RoomSummary]) -> Markup:
    heading = "Compare with" if rooms else "To compare, first play another room of rounds"
    return join(tag("h2", heading), tag("ul.tables", (_entry(room, "Compare") for room in rooms)))


def _entry(room: RoomSummary, *verbs: str) -> Markup:
    size = describing.size(room)
    about = label(room), tag("p", describing.rules(room))
    when = tag("p.soft", day(room.opened), bool(size) and f", {size}")
    buttons = (
        press(f"{verb.lower()}:{room.room}", verb, classes=SMALL, aria_label=f"{verb} {room.code}")
        for verb in verbs
    )
    return tag("li", tag("div", about, when), tag("span.room-buttons", buttons))


def name_page(room: RoomSummary) -> Markup:
    name = field(f"A name for {room.code}", "name", value=room.name, maxlength=MAX_ROOM_NAME)
    buttons = tag("button.button.primary", "Save"), press("back", "Cancel", key="Escape")
    return tag("div.panel.first-page", form("name", name, buttons))


def link_page(has_rooms: bool, server: str, is_revealed: bool) -> Markup:
    # The browser appends the token, since a saved notebook would hold one that is in the markup.
    place = {"value": link_to(server, "/#classroom/"), "data_rps_link": "#classroom/"}
    own_link = (
        field("Your private link", "own", readonly="", data_rps_token="", **place)
        if is_revealed
        else press("reveal", "Show my link")
    )
    warning = "Whoever sees it can read and delete your rooms, so turn the projector off first."
    pasted = field("Paste a private link", "link", type="password", autocomplete="off")
    return tag(
        "div.panel.first-page.private-link",
        tag("h1", "Private link"),
        tag("p", "A private link opens a host's rooms in any browser."),
        has_rooms and (tag("p", tag("b", warning)), own_link),
        form("link", pasted, tag("button.button", "Open its rooms")),
        press("back", "Back", key="Escape"),
    )
