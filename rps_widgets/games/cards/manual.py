"""The card game's part of the Rules page."""

from rps_widgets.common.markup import grid, legend, pic
from rps_widgets.games.cards import faces, words
from rps_widgets.games.cards.deck import VARIANTS
from rps_widgets.games.cards.melds import PHASES, QUICK_PHASES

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
    ("Group", "Is"), ((k.capitalize(), line) for k, line in words.MEANINGS.items()), "Groups"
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
    "Sets and cycles grow by more of their rank, and a suit by more of that suit. Runs and chains "
    "grow by rank alone, at either end, and do not wrap from 9 to 1.",
    SPECIAL_CARDS,
    "A challenge card cannot be picked up or laid. A round ends when a hand is empty, and all who "
    f"laid their phase move on. {words.SCORING} A quick game has the first {QUICK_PHASES} phases.",
)
