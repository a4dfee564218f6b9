"""Checks that an action is legal. The checks need only a view, and change nothing."""

from collections import Counter
from collections.abc import Sequence

from rps_widgets.engine.rules import IllegalAction, hand_number
from rps_widgets.games.cards.deck import CHALLENGE, FACES, RANKS, SUITS, WILD, Face
from rps_widgets.games.cards.melds import PHASES, SIZES, Kind
from rps_widgets.games.cards.state import Action, Add, Discard, Draw, Lay, Show, Step, View
from rps_widgets.games.cards.words import PHASE_NAMES

WRONG_STEP: dict[Step, str] = {
    "draw": "draw a card first",
    "play": "you have already drawn: now lay, add or discard",
    "throw": "there is a challenge: throw rock, paper or scissors",
}


def need(condition: object, message: str) -> None:
    """Refuse the action with `message` unless `condition` holds."""
    if not condition:
        raise IllegalAction(message)


def check(view: View, seat: int, action: Action) -> None:
    step = "draw" if isinstance(action, Draw) else "throw" if isinstance(action, Show) else "play"
    need(step == view.play.step, WRONG_STEP[view.play.step])
    match action:
        case Draw("discards"):
            need(view.top_discard != CHALLENGE, "a challenge card cannot be picked up")
        case Lay(groups):
            _check_lay(view, seat, groups)
        case Add(card, pile):
            _check_add(view, seat, card, pile)
        case Discard(card):
            _check_held(view, [card])
        case Show(hand):
            hand_number(hand, 3)


def _check_held(view: View, cards: Sequence[str]) -> None:
    for card, number in Counter(cards).items():
        held = view.hand.count(card)
        need(held, f"you hold no {card!r:.30}")
        need(number <= held, f"that needs {number} copies of {card!r}, and you hold {held}")


def _check_lay(view: View, seat: int, groups: Sequence[Sequence[str]]) -> None:
    phase = view.play.phase(seat)
    need(not view.play.has_laid(seat), "you have already laid your phase in this round")
    need(len(groups) == len(PHASES[phase]), f"your phase is {PHASE_NAMES[phase]}")
    _check_held(view, [card for group in groups for card in group])
    for kind, group in zip(PHASES[phase], groups, strict=True):
        need(len(group) == SIZES[kind], f"a {kind} needs exactly {SIZES[kind]} cards")
        check_group(kind, group)


def _check_add(view: View, seat: int, card: str, number: int) -> None:
    need(view.play.has_laid(seat), "lay your phase before you add to a pile")
    need(not view.play.has_played_out, "you may lay or add only once a turn: now discard")
    _check_held(view, [card])
    need(card != CHALLENGE, "a challenge card cannot be laid")
    need(0 <= number < len(view.play.piles), f"there is no pile {number!r:.20}")
    need(number in view.play.open_piles(seat), "you may add only to your own piles")
    pile = view.play.piles[number]
    wanted = " or ".join(map(str, reversed(pile.openings))) or "no more cards"
    need(pile.takes(card), f"that pile takes {wanted}")


def check_group(kind: Kind, cards: Sequence[str]) -> None:
    """Raise `IllegalAction` unless the cards form a group of this kind.

    >>> check_group("chain", ["rock 1", "scissors 2", "wild", "wild", "wild"])
    Traceback (most recent call last):
    rps_widgets.engine.rules.IllegalAction: a chain needs paper after rock
    """
    faces = {index: FACES[card] for index, card in enumerate(cards) if card in FACES}
    suits, ranks = [face.suit for face in faces.values()], {face.rank for face in faces.values()}
    need(CHALLENGE not in cards, "a challenge card cannot be laid")
    need(faces, f"a group needs at least one card that is not {WILD}")
    if kind in ("run", "chain"):
        _check_sequence(kind, faces, len(cards))
    elif kind == "suit":
        need(len(set(suits)) == 1, f"all cards in this group must be {suits[0]}")
    else:
        need(len(ranks) == 1, f"all cards in a {kind} must have the same rank")
        has_no_repeat = len(set(suits)) == len(suits)
        need(kind == "set" or has_no_repeat, "a cycle needs one card of each suit")


def _check_sequence(kind: Kind, faces: dict[int, Face], length: int) -> None:
    """Check a run or a chain. Its first natural card fixes what the other cards must be."""
    start, first = min(faces.items())
    low = first.rank - start
    need(low in RANKS and low + length - 1 in RANKS, f"a {kind} cannot go past 9 or below 1")
    for index, (suit, rank) in faces.items():
        need(rank == low + index, f"a {kind} needs {low + index} after {low + index - 1}")
        due = (SUITS.index(first.suit) + index - start) % 3
        fits_chain = suit == SUITS[due]
        need(kind == "run" or fits_chain, f"a chain needs {SUITS[due]} after {SUITS[due - 1]}")
