"""The card game's pages against the computer. Online, the lobby shows the board alone."""

from markupsafe import Markup
from msgspec import convert
from msgspec.structs import asdict

from rps_widgets.common.markup import back_or_start, press, primary, tag
from rps_widgets.engine.board import Board
from rps_widgets.engine.game import SoloPages
from rps_widgets.games.cards import faces, manual, words
from rps_widgets.games.cards.state import Options, View

FAN = ("rock 3", "paper 4", "wild", "scissors 5", "challenge")


class CardPages(SoloPages[View]):
    keys = (
        ("S", "draw from the stock"),
        ("D", "take or discard"),
        ("1 to 9, 0, -", "pick a card"),
        ("L", "lay"),
        ("C", "choose cards"),
        ("A", "add"),
        ("Z", "add at the low end"),
        ("O", "sort"),
        ("H", "hint"),
    )

    def front(self, settings: Markup, start_buttons: Markup) -> Markup:
        return tag(
            "div.panel",
            tag("div.felt.fan", map(faces.face, FAN), aria_hidden="true"),
            tag("h1", "Janken Phases"),
            tag("p", "Collect the groups, lay them down, and be first through the phases."),
            tag("div.buttons", settings),
            start_buttons,
        )

    def introduction(self, settings: Markup, options: dict[str, object]) -> Markup:
        chosen = convert(options, Options)
        return tag(
            "div.panel.lesson",
            tag("h2", "How to play"),
            tag("ol", (tag("li", line) for line in words.tutorial(chosen.rules))),
            back_or_start(),
            faces.phases(chosen.phases),
            manual.GROUPS,
            manual.SPECIAL_CARDS,
            tag("p", words.SCORING),
        )

    def options_in(self, view: View) -> dict[str, object]:
        return asdict(view.play.options)

    def scene(self, board: Board[View]) -> list[Markup]:
        if board.table.over:
            return [*board.draw(), tag("div.buttons", primary("restart", "Play again"))]
        title = tag("b", f"Round {len(board.view.play.sheet) + 1}")
        restart = press("restart", "Restart", classes=".button.small")
        return [tag("div.top-bar", title, restart), *board.draw()]
