"""Cards, piles and plans as markup."""

from markupsafe import Markup

from rps_widgets.games.cards import words
from rps_widgets.games.cards.deck import FACES, WILD
from rps_widgets.games.cards.melds import Pile, Slot
from rps_widgets.games.cards.plans import Plan
from rps_widgets.markup import pic, tag


def face(card: str, stands_for: int | None = None) -> Markup:
    """Return a card. The element around it gives its name to screen readers."""
    if card in FACES:
        suit, rank = FACES[card]
        return tag(f"span.card.suit-{suit}", tag("b", rank), pic(suit))
    corner = stands_for or ("W" if card == WILD else "vs")
    return tag(f"span.card.suit-{card}", tag("b", corner), pic(f"cards/{card}"))


def gap(slot: Slot) -> Markup:
    return tag("span.card.gap", tag("b", slot.rank or "?"), slot.suit and pic(slot.suit))


def pile_cards(pile: Pile) -> list[Markup]:
    if pile.ascends:
        return [face(card, rank) for card, rank in zip(pile.cards, pile.ranks, strict=True)]
    return [face(card) for card in pile.cards]


def pile_name(pile: Pile) -> str:
    wanted = " or ".join(map(str, pile.openings)) or "nothing"
    return f"{words.GROUPS[pile.kind].capitalize()} that takes {wanted}"


def plan(best: Plan) -> Markup:
    """Return the groups of a phase, with a placeholder for each card that is missing."""
    groups = (
        tag("span.pile", (face(c) if c else gap(s) for s, c in zip(shape, group, strict=True)))
        for shape, group in zip(best.shapes, best.groups, strict=True)
    )
    return tag("div.piles", groups, aria_hidden="true")
