"""Cards, piles and plans as markup."""

from collections.abc import Callable

from markupsafe import Markup

from rps_widgets.common.markup import NOTHING, pic, tag
from rps_widgets.games.cards import words
from rps_widgets.games.cards.deck import FACES, WILD
from rps_widgets.games.cards.melds import Pile, Slot
from rps_widgets.games.cards.plans import Plan

EXAMPLES = (  # of each phase
    (("rock 7", "paper 7", "scissors 7"), ("paper 2", "rock 3", "rock 4")),
    (("paper 1", "paper 4", "paper 4", "paper 6", "paper 8", "paper 9"),),
    (("rock 2", "rock 2", "paper 2"), ("scissors 8", "paper 8", WILD)),
    (("rock 3", "paper 3", "scissors 3"), ("rock 9", "paper 9", "scissors 9")),
    (("rock 3", "paper 4", "scissors 5", "rock 6", "paper 7"),),
)


def face(card: str, stands_for: int | None = None) -> Markup:
    """Return a card. The element around it gives its name to screen readers."""
    if card in FACES:
        suit, rank = FACES[card]
        return tag(f"span.card.suit-{suit}", tag("b", rank), pic(suit))
    corner = stands_for or ("W" if card == WILD else "vs")
    return tag(f"span.card.suit-{card}", tag("b", corner), pic(f"cards/{card}"))


def back() -> Markup:
    return tag("span.card.back", pic("cards/back"))


def gap(slot: Slot) -> Markup:
    return tag("span.card.gap", tag("b", slot.rank or "?"), slot.suit and pic(slot.suit))


def pile_cards(pile: Pile) -> list[Markup]:
    if pile.ascends:
        return [face(card, rank) for card, rank in zip(pile.cards, pile.ranks, strict=True)]
    return [face(card) for card in pile.cards]


def pile_name(pile: Pile) -> str:
    wanted = " or ".join(map(str, pile.openings)) or "nothing"
    return f"A {pile.kind} that takes {wanted}"


def plan(best: Plan) -> Markup:
    """Return the groups of a phase, with a placeholder for each card that is missing."""

    def card_or_gap(slot: Slot, card: str | None) -> Markup:
        return face(card, slot.rank) if card else gap(slot)

    groups = (
        tag("span.pile", map(card_or_gap, shape, group))
        for shape, group in zip(best.shapes, best.groups, strict=True)
    )
    return tag("div.piles", groups, aria_hidden="true")


def phases(count: int, below: Callable[[int], Markup] = lambda _phase: NOTHING) -> Markup:
    """Return the first `count` phases, each with an example."""

    def example(phase: int) -> Markup:
        groups = (tag("span.pile", map(face, group)) for group in EXAMPLES[phase])
        return tag("div.piles", groups, aria_hidden="true")

    entries = (
        tag("li", tag("b", f"{n + 1}. {words.PHASE_NAMES[n].capitalize()}"), example(n), below(n))
        for n in range(count)
    )
    return tag("ol.phases", entries, aria_label="Phases")
