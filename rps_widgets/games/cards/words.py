"""The card game's texts."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain

from rps_widgets.common.text import listed
from rps_widgets.games.cards.deck import CHALLENGE, SPECIAL_POINTS, WILD, RuleSet
from rps_widgets.games.cards.melds import Kind, Slot
from rps_widgets.games.cards.plans import Plan
from rps_widgets.games.cards.state import Action, Add, Clash, Deed, Discard, Draw, Lay
from rps_widgets.hands import NAMES, TIE, WIN, outcome

Namer = Callable[[int], str]  # a seat's name, as the viewer reads it

MEANINGS: dict[Kind, str] = {
    "cycle": "One rank in all three suits.",
    "run": "Ranks in a row, in any suits.",
    "suit": "Cards of one suit, in any ranks.",
    "set": "One rank, in any suits.",
    "chain": "A run in which each suit beats the one before.",
}
PHASE_NAMES = (
    "a cycle and a run of 3",
    "six of one suit",
    "two sets of 3",
    "two cycles",
    "a chain of 5",
)
ADDING: dict[RuleSet, str] = {
    "full": "On each later turn, add one card to your own piles.",
    "original": "After that, add cards to anyone's piles.",
}
NATURAL = "A natural card has a suit and a rank. A group needs at least one: wilds can be the rest."
SCORING = (
    f"A leftover card costs its rank, and a wild or a challenge {SPECIAL_POINTS}. "
    "The first to finish the last phase wins. In a tie, the lower score wins."
)


def tutorial(rules: RuleSet) -> tuple[str, ...]:
    return (
        "Draw a card, from the stock or the discards.",
        f"Lay your phase as soon as you hold it. {ADDING[rules]}",
        "Discard a card. An empty hand ends the round, and all who laid move on a phase.",
    )


def meanings(*kinds: Kind) -> str:
    return " ".join(f"A {kind} is {MEANINGS[kind].lower()}" for kind in dict.fromkeys(kinds))


def named(card: str) -> str:
    return f"a {card}" if card in (WILD, CHALLENGE) else card


def deeds(done: Sequence[Deed]) -> str:
    """Describe what a player did in a turn.

    >>> deeds([Deed("drew"), Deed("laid"), Deed("added", "wild"), Deed("added", "rock 2")])
    'drew, laid the phase, added a wild and rock 2'
    """
    plain = {"drew": "drew", "laid": "laid the phase", "missed": "missed a turn"}
    cards: dict[str, list[str]] = {}
    for deed in done:
        cards.setdefault(deed.verb, []).append(named(deed.card or ""))
    return ", ".join(plain.get(verb) or f"{verb} {' and '.join(cards[verb])}" for verb in cards)


def lacking(plan: Plan) -> str:
    slots, cards = chain(*plan.shapes), chain(*plan.groups)
    gaps = Counter(slot for slot, card in zip(slots, cards, strict=True) if card is None)
    return listed([_wanted(slot, count, plan) for slot, count in gaps.items()] or ["nothing"])


def _wanted(slot: Slot, count: int, plan: Plan) -> str:
    """Name missing cards. It says "more" if the plan holds some like them."""
    is_held = any(map(slot.takes, plan.cards))
    if slot.suit and slot.rank:
        return f"{'another ' * is_held}{slot}{' twice' * (count > 1)}"
    cards = "card" if count == 1 else "cards"
    kind = f"{slot.suit} {cards}" if slot.suit else f"{cards} of rank {slot.rank}"
    return f"{count} {'more ' * is_held}{kind}"


def challenge(clash: Clash, name: Namer) -> str:
    """Describe both throws of a challenge, and its result.

    >>> challenge(Clash((0, 1), (0, 1)), ["You", "Ada"].__getitem__)
    'You: rock. Ada: paper. You lost a turn.'
    """
    (challenger, challenged), result = map(name, clash.seats), outcome(*clash.hands)
    first, second = (NAMES[hand] for hand in clash.hands)
    loser = challenged if result == WIN else challenger
    ending = "A tie: again!" if result == TIE else f"{loser} lost a turn."
    return f"{challenger}: {first}. {challenged}: {second}. {ending}"


def advice(action: Action) -> str:
    match action:
        case Draw(source):
            return "draw from the stock" if source == "stock" else "take the discard"
        case Lay():
            return "lay your phase"
        case Add(card, low=True):
            return f"add {named(card)} at the low end of a run"
        case Add(card):
            return f"add {named(card)} to a pile"
        case Discard(card):
            return f"discard {named(card)}"
    return "any hand is as good as another"
