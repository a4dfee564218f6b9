"""Declares the card game, with its manual and the pages around a game against the computer."""

from markupsafe import Markup
from msgspec import convert
from msgspec.structs import asdict

from rps_widgets.common.markup import SMALL, back_or_start, grid, legend, pic, press, primary, tag
from rps_widgets.engine.board import Board
from rps_widgets.engine.game import Game, SoloPages
from rps_widgets.games.cards import TITLE, faces, words
from rps_widgets.games.cards.board import CardBoard
from rps_widgets.games.cards.deck import VARIANTS
from rps_widgets.games.cards.melds import PHASES, QUICK_PHASES
from rps_widgets.games.cards.rules import CardRules
from rps_widgets.games.cards.state import Options, View
from rps_widgets.hands import NAMES

SPECIAL_CARDS = legend(
    [
        ("cards/wild", "Wild", f"Stands for any card. {words.NATURAL}"),
        (
            "cards/challenge",
            "Challenge",
            "Discard it to throw against the next player. The loser misses a turn.",
        ),
    ]
)
GROUPS = grid(
    ("Group", "Is"), ((kind.capitalize(), line) for kind, line in words.MEANINGS.items()), "Groups"
)
TURN = "A turn: draw, lay your phase if you can, add to piles once it is laid, and discard."

MANUAL = (
    "Two to four play. The suits are rock, paper and scissors, the ranks go from 1 to 9, and "
    "there are three of every card.",
    pic("cards/turn", TURN, ".diagram"),
    f"The full rules deal {VARIANTS['full'].hand_size} cards, and one fewer for the chain. A turn "
    "lays your phase or adds one card, only to your own piles. Nobody misses their first turn of "
    "a round, and a round also ends when the stock does. The original rules deal "
    f"{VARIANTS['original'].hand_size}, have twice the wilds, and let you add all that fits to any "
    "pile.",
    faces.phases(len(PHASES)),
    GROUPS,
    "A set or a cycle takes more cards of its rank, and a suit takes more of that suit. A run or a "
    "chain takes the next rank at either end, in any suit, but does not wrap from 9 to 1.",
    SPECIAL_CARDS,
    "A challenge card cannot be picked up or laid. A round ends when a hand is empty, and all who "
    f"laid their phase move on. {words.SCORING} A quick game has the first {QUICK_PHASES} phases.",
)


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
            GROUPS,
            SPECIAL_CARDS,
            tag("p", words.SCORING),
        )

    def options_in(self, view: View) -> dict[str, object]:
        return asdict(view.play.options)

    def scene(self, board: Board[View]) -> list[Markup]:
        if board.table.over:
            return [*board.draw(), tag("div.buttons", primary("restart", "Play again"))]
        title = tag("b", f"Round {len(board.view.play.sheet) + 1}")
        restart = press("restart", "Restart", classes=SMALL)
        return [tag("div.top-bar", title, restart), *board.draw()]


GAME = Game(
    name="cards",
    title=TITLE,
    rules=CardRules(),
    board=CardBoard,
    manual=MANUAL,
    solo=CardPages(),
    shared_pictures=(*NAMES[:3], "trophy"),
    migrations=[dict],  # version 2 only adds fields, which have defaults
    preselected={"rules": "full"},
)
