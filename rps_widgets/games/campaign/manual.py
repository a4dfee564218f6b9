"""The campaign's part of the Rules page."""

from rps_widgets.common.markup import legend
from rps_widgets.common.text import capitalized
from rps_widgets.games.campaign import words
from rps_widgets.games.campaign.bosses import BONUS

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
