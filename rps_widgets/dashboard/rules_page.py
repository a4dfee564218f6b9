"""The Rules page."""

from markupsafe import Markup

from rps_widgets.assets import picture_class
from rps_widgets.engine.registry import all_games
from rps_widgets.hands import NAMES, beaten_by, spoken
from rps_widgets.markup import join, pic, tag
from rps_widgets.widgets.screen import Screen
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


def what_beats_what() -> Markup:
    def named(hand: int) -> Markup:
        return tag("span.named", pic(NAMES[hand]), spoken(hand).capitalize())

    rows = (
        tag("li", named(hand), tag("b", " beats "), map(named, beaten_by(hand, len(NAMES))))
        for hand in range(len(NAMES))
    )
    return tag("ul.beats", rows)


def section(heading: str, *body: object) -> Markup:
    paragraphs = (part if isinstance(part, Markup) else tag("p", part) for part in body)
    return tag("section", tag("h2", heading), paragraphs)


class RulesPage(Screen):
    """Shows the general rules, and then each game's `manual`."""

    _stylesheets = ("stage", "pages")

    def __init__(self) -> None:
        super().__init__("Rules", {}, lambda _click: None)
        self.add_class("rps-rules")
        stage = Stage()
        page = join(
            tag("h1", "Rules"),
            section("How to play", *HOW_TO_PLAY),
            section("What beats what?", what_beats_what()),
            section("Janken in Japan", *JANKEN),
            (section(game.title, *game.manual) for game in all_games()),
        )
        pictures = [*NAMES, *(name for game in all_games() for name in game.pictures)]
        self._bridge.add_styles((), [name for name in pictures if picture_class(name) in page])
        stage.show([page])
        self._lay_out([stage])
