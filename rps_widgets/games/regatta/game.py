"""Declares the regatta, with its front page and its tutorial."""

from markupsafe import Markup

from rps_widgets.common.markup import back_or_start, join, tag
from rps_widgets.engine.game import Game, SoloPages
from rps_widgets.games.regatta import TITLE, manual, words
from rps_widgets.games.regatta.board import RegattaBoard
from rps_widgets.games.regatta.rules import RegattaRules
from rps_widgets.games.regatta.state import View
from rps_widgets.hands import NAMES


class RegattaPages(SoloPages[View]):
    keys = (
        ("Q W E", "rock"),
        ("A S D", "paper"),
        ("Z X C", "scissors"),
        ("F", "sprint"),
        ("T", "captions"),
        ("H", "hint"),
    )

    def front(self, settings: Markup, start_buttons: Markup) -> Markup:
        panel = tag("div.panel", tag("h1", "Regatta"), settings, start_buttons)
        return join(tag("div.banner.pic-regatta-banner"), panel)

    def introduction(self, settings: Markup, options: dict[str, object]) -> Markup:
        return tag(
            "div.panel.tutorial",
            tag("h2", "How to race"),
            tag("ol", (tag("li", line) for line in words.TUTORIAL)),
            manual.OBSTACLES,
            back_or_start(),
            manual.POWER_UPS,
        )

    def options_in(self, view: View) -> dict[str, object]:
        return {"difficulty": view.difficulty, "boat": view.boat.kind}


GAME = Game(
    name="regatta",
    title=TITLE,
    rules=RegattaRules(),
    board=RegattaBoard,
    manual=manual.MANUAL,
    solo=RegattaPages(),
    shared_pictures=NAMES[:3],
    migrations=[dict],  # version 2 only adds fields, which have defaults
)
