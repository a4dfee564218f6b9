"""Declares the campaign, with its manual, its front page and its introduction."""

from markupsafe import Markup

from rps_widgets.common.markup import back_or_start, join, legend, panel, pic, tag
from rps_widgets.common.text import capitalized
from rps_widgets.engine.game import Game, SoloPages
from rps_widgets.games.campaign import TITLE, scenes, words
from rps_widgets.games.campaign.board import CampaignBoard
from rps_widgets.games.campaign.bosses import BONUS
from rps_widgets.games.campaign.rules import CampaignRules
from rps_widgets.games.campaign.state import View
from rps_widgets.hands import NAMES

MANUAL = (
    "At Janken Holdings nobody is promoted by review. It is your first day, the corner office "
    "is five desks away, and at each of them somebody is warming up a hand.",
    legend(
        (f"campaign/{key}", capitalized(character.name), character.clue)
        for key, character in words.CHARACTERS.items()
    ),
    "Each has a habit, and mostly follows it. On Easy you are told what it is. Above that, you get "
    "these clues and the history of the throws.",
    "Win a throw and they lose health; lose it and you do. Yours refills for each opponent. "
    f"Their strong hand and the hand that they are weak to do {BONUS} times the damage, and one "
    "hit in ten is critical and does double. On Hard, the Bossu learns your habits instead.",
    legend(
        (f"campaign/{item}", name, f"It {effect}.") for item, (name, effect) in words.ITEMS.items()
    ),
    "Under the Original rules everyone throws at random, there are no items, and one win is "
    "all it takes to beat an opponent.",
)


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


GAME = Game(
    name="campaign",
    title=TITLE,
    rules=CampaignRules(),
    board=CampaignBoard,
    manual=MANUAL,
    solo=CampaignPages(),
    shared_pictures=(*NAMES, "question", "trophy"),
)
