"""The classroom's first page, on which the host sets up a room."""

from collections.abc import Mapping

from markupsafe import Markup

from rps_widgets.classroom.format import Format, all_formats
from rps_widgets.classroom.views import RoomSummary
from rps_widgets.common.markup import SMALL, choices, field, form, pic, press, primary, tag
from rps_widgets.hands import MAX_PAY, THREE, Hands
from rps_widgets.server.protocol import ServerError

WELL = Hands(
    {
        "rock": "scissors",
        "paper": ["rock", "well"],
        "scissors": "paper",
        "well": ["rock", "scissors"],
    }
)
SAME_GROUPS = "Same groups"
# Each option has a label, and for each of its buttons the caption and the value.
SETTINGS: dict[str, tuple[str, dict[str, object]]] = {
    "hands": ("Game", {"Classic": 3, "Five hands": 5, "The well": WELL, "Stakes": None}),
    "rounds": ("Rounds", {"10 rounds": 10, "20": 20, "50": 50}),
    "against": ("Against", {"Against classmates": "classmates", "The champion": "champion"}),
    "group_size": (
        "Groups",
        {"The whole class": None, "Groups of six": 6, "Fixed partners": 2, SAME_GROUPS: None},
    ),
    "hide_equilibrium": ("Equilibrium", {"Equilibrium shown": False, "Hidden until the end": True}),
    "clock": ("Clock", {"10 s": 10, "15 s a throw": 15, "30 s": 30, "60 s": 60}),
}


class FrontPage:
    def __init__(self) -> None:
        firsts = {name: next(iter(values)) for name, (_, values) in SETTINGS.items()}
        self.chosen = firsts | {"rounds": "20", "clock": "15 s a throw"}
        self.stakes: Mapping[str, str] = {"rock": "2", "paper": "1", "scissors": "1"}  # as typed
        self._form_id = f"rps-stakes-{id(self)}"
        self.last_game: RoomSummary | None = None  # the room whose class is to play, if any

    def set_up_after(self, last_game: RoomSummary | None) -> None:
        self.last_game = last_game
        if SAME_GROUPS in self._captions("group_size"):
            self.chosen["group_size"] = SAME_GROUPS
        elif self.chosen["group_size"] == SAME_GROUPS:
            self.chosen["group_size"] = "The whole class"

    def keeps_groups(self, format: Format) -> bool:
        return "group_size" in self._offered(format) and self.chosen["group_size"] == SAME_GROUPS

    def choose(self, name: str, caption: str) -> None:
        if name in SETTINGS and caption in self._captions(name):
            self.chosen[name] = caption

    def options(self, format: Format) -> dict[str, object]:
        names = "clock", "hands", *self._offered(format)
        options = {name: SETTINGS[name][1][self.chosen[name]] for name in names}
        return options | {"hands": options["hands"] or self._game_with_stakes()}

    def regions(self) -> list[Markup]:
        """Return two regions, so that typed stakes outlast a click on another setting."""
        game = tag(
            "div.panel.first-page",
            self._heading(),
            self._setting("hands"),
            self.chosen["hands"] == "Stakes" and self._stakes_form(),
        )
        rest = tag(
            "div.panel.first-page",
            self._setting("clock"),
            tag("div.formats", map(self._card, all_formats())),
        )
        return [game, rest]

    def _heading(self) -> tuple[Markup, Markup]:
        if self.last_game:
            words = f"The class of {self.last_game.code} plays on. Phones follow automatically."
            back = press("back", "Back", key="Escape", classes=SMALL)
            return tag("div.buttons", tag("h1", "Next game"), back), tag("p", words)
        words = "Put this screen on the projector. The class joins on their phones."
        return tag("h1", "Classroom"), tag("p", words)

    def _captions(self, name: str) -> list[str]:
        has_groups = self.last_game and self.last_game.options.group_size
        return [caption for caption in SETTINGS[name][1] if has_groups or caption != SAME_GROUPS]

    def _game_with_stakes(self) -> Hands:
        typed = {name: self.stakes.get(name, "").strip() for name in THREE.names}
        try:
            pays = {name: int(text) for name, text in typed.items()}
            return Hands(THREE.beats, pays=pays)
        except ValueError:
            raise ServerError(f"each stake must be a whole number from 1 to {MAX_PAY}") from None

    def _offered(self, format: Format) -> list[str]:
        has_groups = self.chosen["against"] != "The champion"
        return [name for name in format.options if has_groups or name != "group_size"]

    def _setting(self, name: str) -> Markup:
        captions = {caption: caption for caption in self._captions(name)}
        return choices(f"set:{name}", SETTINGS[name][0], captions, self.chosen[name])

    def _stakes_form(self) -> Markup:
        fields = (
            field(f"{name.title()} pays", name, value=self.stakes.get(name), inputmode="numeric")
            for name in THREE.names
        )
        # Enter would press the form's first button, and so open a format that nobody chose.
        return form("stakes", tag("button", disabled="", hidden=""), fields, id=self._form_id)

    def _card(self, name: str) -> Markup:
        format = all_formats()[name]
        button = primary(f"open:{name}", format.button)
        if self.chosen["hands"] == "Stakes":
            sends = {"form": self._form_id, "name": "format", "value": name}
            button = tag("button.button.primary", format.button, **sends)
        return tag(
            "div.panel.format",
            tag("div.buttons", pic(format.picture), tag("h2", format.title)),
            tag("p", format.description),
            map(self._setting, self._offered(format)),
            button,
        )
