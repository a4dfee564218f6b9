"""The card game's part of the Rules page."""

from rps_widgets.games.cards import words
from rps_widgets.games.cards.deck import HAND_SIZE, SPECIAL_POINTS
from rps_widgets.games.cards.melds import QUICK_PHASES
from rps_widgets.markup import grid, legend, pic

SPECIAL_CARDS = legend(
    [
        ("cards/wild", "Wild", "Stands for any card, but a group needs one natural card."),
        (
            "cards/challenge",
            "Challenge",
            "Discard it to throw against the next player. The loser misses a turn.",
        ),
    ]
)
TURN = "A turn: draw, lay your phase if you can, add to piles once it is laid, and discard."

MANUAL = (
    f"Two to four play, with {HAND_SIZE} cards each. The suits are rock, paper and scissors, the "
    "ranks go from 1 to 9, and there are three of every card.",
    pic("cards/turn", TURN, ".diagram"),
    grid(("Phase", "Lay"), enumerate(words.PHASE_NAMES, start=1), "Phases"),
    grid(("Group", "Is"), ((k.capitalize(), line) for k, line in words.MEANINGS.items()), "Groups"),
    "Sets and cycles grow by more of their rank, and a suit by more of that suit. Runs and chains "
    "grow by rank alone, at either end, and do not wrap from 9 to 1.",
    SPECIAL_CARDS,
    "A challenge card cannot be picked up or laid. A round ends when a hand is empty, and all who "
    "laid their phase move on. Leftover cards cost their rank, and special cards "
    f"{SPECIAL_POINTS}. The first through the last phase wins, and fewer points break a tie. A "
    f"quick game has the first {QUICK_PHASES} phases.",
)
