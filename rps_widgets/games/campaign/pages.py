"""The campaign's front page and its introduction."""

from markupsafe import Markup

from rps_widgets.common.markup import back_or_start, join, panel, pic, tag
from rps_widgets.engine.game import SoloPages
from rps_widgets.games.campaign import scenes
from rps_widgets.games.campaign.state import View

HOW_TO_THROW = "Pick one of five hands, then tap it again or press Go. Each hand beats two others."
HOW_TO_WIN = {
    "full": (
        "A win hurts them and a loss hurts you. Your health refills for each opponent.",
        "Everyone has a habit and a weakness. Watch their throws, and use the items you earn.",
    ),
    "original": (
        "One win beats an opponent, a draw costs nothing, and a loss costs health.",
        "Your health refills for each opponent, but each hits harder than the last.",
    ),
}


class CampaignPages(SoloPages[View]):
    keys = (
        ("1 to 5", "pick a hand"),
        ("G or Enter", "go"),
        ("C", "coffee"),
        ("H", "HR"),
        ("S", "second chance"),
    )

    def front(self, settings: Markup, start_buttons: Markup) -> Markup:
        return join(
            scenes.office(pic("campaign/bossu", "The Bossu", ".portrait")),
            tag(
                "div.panel.start",
                tag("h1", "Janken Bossu"),
                tag("p", "Five hands. Five colleagues. One corner office."),
                start_buttons,
            ),
        )

    def introduction(self, settings: Markup, options: dict[str, object]) -> Markup:
        lines = (tag("li", line) for line in (HOW_TO_THROW, *HOW_TO_WIN[str(options["rules"])]))
        return join(
            scenes.office(),
            panel("How to play", tag("ol", lines), settings, back_or_start()),
        )

    def options_in(self, view: View) -> dict[str, object]:
        return {"rules": view.run.rules, "difficulty": view.run.difficulty}
