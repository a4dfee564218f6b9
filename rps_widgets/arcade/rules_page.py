"""The Rules page."""

from collections.abc import Sequence
from itertools import count

from markupsafe import Markup

from rps_widgets.common.assets import picture_class
from rps_widgets.common.markup import join, manual, pic, tag
from rps_widgets.engine.registry import all_games
from rps_widgets.hands import FIVE, NAMES, spoken
from rps_widgets.widgets.app_screen import AppScreen
from rps_widgets.widgets.stage import Stage

HOW_TO_PLAY = (
    "Both sides choose a hand and show it at the same moment. The hand that beats the other "
    "wins the round, and two of a kind are a draw.",
    "Click a hand, or press its number. The classic game has three hands: rock, paper and "
    "scissors. Sam Kass and Karen Bryla added Spock and lizard, which makes draws rarer.",
)
JANKEN = (
    "In Japan the game is janken, and it settles anything from who goes first to who pays. "
    "Rock is gū, scissors is choki and paper is pā.",
    "Players start with “Saisho wa gū” (first comes rock) and throw on “Jan-ken-pon!” After a "
    "draw they call “Aiko de sho!” and throw again at once.",
)
ARENA = (
    "Each bot plays several matches against every other. Its margin in a match is its wins minus "
    "its losses, and the table ranks the bots by their mean margin.",
    "A bot sees only the throws of the match so far. Nothing beats random play in the long run, so "
    "a bot wins by finding the others' habits.",
)


def what_beats_what() -> Markup:
    def named(hand: int) -> Markup:
        return tag("span.named", pic(NAMES[hand]), spoken(hand).capitalize())

    rows = (
        tag("li", named(hand), tag("b", " beats "), map(named, FIVE.beaten_by(hand)))
        for hand in range(len(NAMES))
    )
    return tag("ul.beats", rows)


def sections(has_server: bool) -> dict[str, tuple[str, Sequence[str]]]:
    """Return each section's heading and paragraphs, by the place that a link names."""
    return {
        "classic": ("How to play", HOW_TO_PLAY),
        "hands": ("What beats what?", [what_beats_what()]),
        "janken": ("Janken in Japan", JANKEN),
        **{game.name: (game.title, game.manual) for game in all_games() if has_server or game.solo},
        **({"arena": ("The bot arena", ARENA)} if has_server else {}),
    }


class RulesPage(AppScreen):
    """Shows a list of contents, the general rules, and then each game's `manual`."""

    _stylesheets = ("stage", "pages")

    def __init__(self, has_server: bool = True) -> None:
        self._sections = sections(has_server)
        super().__init__("Rules", self.visit)
        self.add_class("rps-rules")
        self._stage, self._visits = Stage(), count()
        page = join(self._regions(None))
        pictures = [*NAMES, *(name for game in all_games() for name in game.pictures)]
        self._bridge.add_styles(
            [name for game in all_games() for name in game.stylesheets],
            [name for name in pictures if picture_class(name) in page],
        )
        self._stage.show(self._regions(None))
        self._lay_out([self._stage])

    def visit(self, place: str) -> None:
        self._stage.show(self._regions(place))

    def _regions(self, wanted: str | None) -> list[Markup]:
        links, regions = [], []
        for place, (heading, body) in self._sections.items():
            links.append(
                tag("a.button.small", heading, href=f"#rules/{place}", data_rps_click=place)
            )
            if place == wanted:
                # The number makes the markup differ, so that a second visit scrolls again.
                scrolling = {"data_rps_align": "start", "data_visit": next(self._visits)}
                regions.append(tag("section.scroll-to", manual(heading, body), **scrolling))
            else:
                regions.append(tag("section", manual(heading, body)))
        contents = tag("div.contents", links, role="navigation", aria_label="Contents")
        return [join(tag("h1", "Rules"), contents), *regions]
