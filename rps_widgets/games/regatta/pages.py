"""The regatta's front page and its tutorial."""

from markupsafe import Markup

from rps_widgets.common.markup import back_or_start, join, tag
from rps_widgets.engine.game import SoloPages
from rps_widgets.games.regatta import manual, words
from rps_widgets.games.regatta.state import View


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
