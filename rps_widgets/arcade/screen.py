"""All the games and pages behind one menu."""

from typing import Any

from markupsafe import Markup
from traitlets import Bunch, TraitError, Unicode, observe, validate

from rps_widgets.arcade.classic_page import ClassicPage
from rps_widgets.arcade.pages import STAND_INS, Page, all_pages
from rps_widgets.common.markup import flag, pic, press, tag
from rps_widgets.widgets.app_screen import AppScreen
from rps_widgets.widgets.parts import column, html, replace_children
from rps_widgets.widgets.screen import Screen


class NoSuchPageError(ValueError, TraitError):
    pass


class Arcade(AppScreen):
    """Every game, the arena, the rules and a contact form: what the dashboard shows.

    `page` is the address of the page to open on. A page is built when it is first opened,
    and keeps its game while another is shown.
    """

    page = Unicode(help="The name of the page that is shown.")

    exit_closes_all = True
    """Whether the host frees the kernel at Exit. Otherwise Exit ends only the classic game."""

    _stylesheets = ("stage", "arcade")
    _refusals = (NoSuchPageError,)

    def __init__(self, page: str = "classic", **kwargs: Any) -> None:
        self._current = _name_in(page)
        self._menu_is_open = False
        self._screens: dict[str, Screen] = {}
        super().__init__("Arcade", self._click, **kwargs)
        self.add_class("rps-arcade")
        self._listen("address", self._show_page)
        self._listen("embedded", self._note_embedded)
        self._navigation = html("", "rps-navigation")
        self._pages = column([], "rps-pages", "rps-has-keys")
        self._front_door = html("", "rps-front-door")
        self._lay_out([self._navigation, self._pages, self._front_door])
        self._bridge.add_styles((), [page.picture for page in all_pages().values()])
        self._show_page(page)

    def open_page(self, address: str) -> None:
        """Show the page at `address`, as a click in the menu does."""
        with self._changing():
            self._show_page(address)
            self._bridge.push_address(self._current)

    @validate("page")
    def _check_page(self, proposal: Bunch) -> str:
        if "/" in proposal.value:
            raise NoSuchPageError("`page` is only a name: give a longer address to `open_page`")
        return _name_in(proposal.value)

    @observe("page")
    def _follow_page(self, change: Bunch) -> None:
        if change.new != self._current:
            try:
                self.open_page(change.new)
            finally:
                self.page = self._current  # the old one, if the new one did not open

    def _show_page(self, address: str) -> None:
        name, place = _name_in(address), address.strip().partition("/")[2]
        if name not in self._screens or self._screens[name].ended:
            self._build(name)
        for other, screen in self._screens.items():
            screen.layout.display = None if other == name else "none"
        self._current, self._menu_is_open = name, False
        self._bridge.address = name
        self._draw()
        if place or self._screens[name].place:
            self._screens[name].visit(place)
        self.page = name

    def _build(self, name: str) -> None:
        ended, screen = self._screens.get(name), _page(name).build()
        if isinstance(screen, ClassicPage):
            screen.lost_by_exit = self._lost_by_exit
        screen.observe(self._show_attention, "attention")
        # This makes a copy, since another thread may be drawing from the old dict.
        self._screens = self._screens | {name: screen}
        if ended:
            ended.close()
        replace_children(self._pages, list(self._screens.values()))

    def _show_attention(self, _change: object) -> None:
        # The lock is not taken, since the page that changed holds its own, on another thread.
        if not self.ended:
            self._draw()

    def _note_embedded(self) -> None:
        self.exit_closes_all = False

    def _lost_by_exit(self) -> list[str]:
        held = [screen.unfinished_work() for screen in self._screens.values()]
        return [work for work in held if work] if self.exit_closes_all else []

    def _click(self, click: str) -> None:
        if click != "menu":
            self._show_page(click)
            return
        self._menu_is_open = not self._menu_is_open
        self._draw()

    def _end(self) -> None:
        super()._end()
        for screen in self._screens.values():
            screen.close()

    def _draw(self) -> None:
        hamburger = press(
            "menu",
            tag("span"),
            classes=".button.hamburger",
            key="Escape" if self._menu_is_open else None,
            aria_label="Menu",
            aria_expanded=flag(self._menu_is_open),
        )
        page = _page(self._current)
        where = tag("span.where", page.caption, data_rps_title=page.tab_title)
        rules = f"rules/{self._current}"
        to_rules = page.has_rules and tag(
            "a.to-rules", "How to play", href=f"#{rules}", data_rps_click=rules
        )
        calls = [
            tag("a.call-back", screen.attention, href=f"#{name}", data_rps_click=name)
            for name, screen in self._screens.items()
            if screen.attention and name != self._current
        ]
        self._navigation.value = str(
            tag("nav", hamburger, where, calls or to_rules, self._menu_is_open and self._menu())
        )
        self._front_door.value = str(self._tiles())

    def _tiles(self) -> Markup:
        """Draw a tile for each other page under the classic game, or for the one a page names."""
        is_home, leads_to = self._current == "classic", _page(self._current).leads_to
        tiles = [
            self._link(address, page, bool(page.pitch) and tag("small", page.pitch))
            for address, page in all_pages().items()
            if address == leads_to or (is_home and address != "classic")
        ]
        # The open menu has the same links, and is all that can be used meanwhile.
        hidden = {"inert": "", "aria_hidden": "true"} if self._menu_is_open else {}
        return tag("nav", tiles, aria_label="More to play", **hidden) if tiles else Markup()

    def _menu(self) -> Markup:
        links = (
            self._link(address, page, aria_current="page" if address == self._current else None)
            for address, page in all_pages().items()
        )
        return tag("div.backdrop", data_rps_click="menu") + tag("div.menu", links)

    def _link(self, name: str, page: Page, *more: object, **attributes: object) -> Markup:
        place = self._screens[name].place if name in self._screens else ""
        address = f"{name}/{place}" if place else name
        content = pic(page.picture), tag("span", page.caption, more)
        return tag("a", content, href=f"#{address}", data_rps_click=address, **attributes)


def _page(name: str) -> Page:
    if page := (STAND_INS | all_pages()).get(name):
        return page
    raise NoSuchPageError(f"there is no page {name!r:.40}: choose from {', '.join(all_pages())}")


def _name_in(address: str) -> str:
    """Return the name of the page in an address such as "lobby/k3f9x2ab", if there is that page."""
    name = str(address).partition("/")[0].strip().lower().rstrip(".,;:!?)")
    _page(name)
    return name
