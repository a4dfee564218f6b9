"""How the computer plays a turn, knowing only its own view: draw, lay, add, discard."""

from collections import defaultdict
from random import Random

from rps_widgets.games.cards.deck import CHALLENGE, SUITS, WILD, Cards, points
from rps_widgets.games.cards.plans import best_plan, plans
from rps_widgets.games.cards.state import Action, Add, Discard, Draw, Lay, Show, View

GAP_DISCOUNT = 0.15  # each missing card multiplies a plan's weight by this


def choose(view: View, seat: int, rng: Random) -> Action:
    play = view.play
    if play.step == "throw":
        return Show(rng.choice(SUITS))
    if play.step == "draw":
        return Draw("discards" if _wants_top_discard(view, seat) else "stock")
    if play.has_laid(seat):
        addition = None if play.has_played_out else _addition(view, seat)
        return addition or Discard(_costliest(view, seat))
    return laying(view.hand, play.phase(seat)) or Discard(least_useful(view.hand, play.phase(seat)))


def laying(hand: Cards, phase: int) -> Lay | None:
    """Find the groups of a phase in a hand."""
    plan = best_plan(hand, phase)
    return None if plan.gaps else Lay(plan.laid)


def least_useful(hand: Cards, phase: int) -> str:
    """Return the card to discard: the one that the plans need least, and then the costliest."""
    copies = {card: hand.count(card) for card in hand}
    use: dict[str, float] = defaultdict(float)
    for plan in plans(hand, phase):
        cards, weight = plan.cards, GAP_DISCOUNT**plan.gaps
        for card in set(cards):
            # A plan needs a card only if it uses every copy in the hand.
            if cards.count(card) == copies[card]:
                use[card] += weight
    kept = best_plan(hand, phase).cards
    spare = [card for card in hand if copies[card] > kept.count(card)]
    return min(spare, key=lambda card: (card == WILD, use[card], -points(card)))


def _costliest(view: View, seat: int) -> str:
    """Return the card that costs the most points, preferring cards that fit no pile."""
    piles = view.play.open_piles(seat).values()
    misfits = [card for card in view.hand if not any(pile.takes(card) for pile in piles)]
    return max(misfits or view.hand, key=points)


def _wants_top_discard(view: View, seat: int) -> bool:
    top, play = view.top_discard, view.play
    if top is None or top == CHALLENGE:
        return False
    if play.has_laid(seat):
        return any(pile.takes(top) for pile in play.open_piles(seat).values())
    with_it = best_plan((*view.hand, top), play.phase(seat))
    without_it = best_plan(view.hand, play.phase(seat))
    return with_it.gaps < without_it.gaps or (top == WILD and not with_it.gaps)


def _addition(view: View, seat: int) -> Add | None:
    """Return a move that adds a card to a pile, or None if no card fits.

    Natural cards go first. Then a wild goes where it makes room for another card, if it can.
    """
    piles = view.play.open_piles(seat).items()
    fits = [(card, n, pile) for card in view.hand for n, pile in piles if pile.takes(card)]
    for card, number, _ in fits:
        if card != WILD:
            return Add(card, number)

    def room(add: Add) -> int:
        return sum(map(view.play.piles[add.pile].extended(WILD, add.low).takes, view.hand))

    return max(
        (Add(WILD, n, low) for _, n, _ in fits for low in (False, True)), key=room, default=None
    )
