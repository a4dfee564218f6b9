"""How each action changes the state. Every action here has passed validation."""

from random import Random
from typing import Any, TypeVar

from msgspec.structs import replace

from rps_widgets.engine.sealed import UNTHROWN, with_throw
from rps_widgets.games.cards.deck import CHALLENGE, DECK, HAND_SIZE, Cards, points, without
from rps_widgets.games.cards.melds import PHASES, Pile
from rps_widgets.games.cards.state import Add, Clash, Deed, Options, Place, Play, Score, State
from rps_widgets.hands import TIE, WIN, outcome

T = TypeVar("T")


def deal(options: Options, sheet: tuple[tuple[Score, ...], ...], rng: Random) -> State:
    """Start a round. The seats take turns to go first."""
    cards = rng.sample(DECK, len(DECK))
    hands = tuple(tuple(cards.pop() for _ in range(HAND_SIZE)) for _ in range(options.seats))
    play = Play(options, sheet, (Place(),) * options.seats, on_turn=len(sheet) % options.seats)
    return State(play, hands, stock=tuple(cards[:-1]), discards=(cards[-1],))


def draw(state: State, source: str, rng: Random) -> State:
    stock, discards, seat = state.stock, state.discards, state.play.on_turn
    if source == "stock":
        card, stock, deed = stock[-1], stock[:-1], Deed("drew")
    else:
        card, discards, deed = discards[-1], discards[:-1], Deed("took", discards[-1])
    if not stock:
        stock, discards = tuple(rng.sample(discards[:-1], len(discards) - 1)), discards[-1:]
    play = _with_place(replace(state.play, step="play"), seat, deeds=(deed,))
    if play.clash and play.clash.seats[0] == seat:
        play = replace(play, clash=None)
    return State(play, _put(state.hands, seat, (*state.hands[seat], card)), stock, discards)


def lay(state: State, groups: tuple[Cards, ...]) -> State:
    seat = state.play.on_turn
    kinds = PHASES[state.play.phase(seat)]
    piles = (Pile(seat, kind, group) for kind, group in zip(kinds, groups, strict=True))
    cards = (card for group in groups for card in group)
    return _shed(state, Deed("laid"), *cards, piles=(*state.play.piles, *piles))


def add(state: State, action: Add) -> State:
    pile = state.play.piles[action.pile].extended(action.card, action.low)
    piles = _put(state.play.piles, action.pile, pile)
    return _shed(state, Deed("added", action.card), action.card, piles=piles)


def discard(state: State, card: str) -> State:
    state = _shed(replace(state, discards=(*state.discards, card)), Deed("discarded", card), card)
    play = replace(state.play, step="throw") if card == CHALLENGE else _pass_turn(state.play)
    return replace(state, play=play)


def throw(state: State, seat: int, hand: int) -> State:
    challenger, challenged = state.play.throwers
    first, second = with_throw(state.sealed, state.play.throwers.index(seat), hand)
    if first is None or second is None:
        return replace(state, sealed=(first, second))
    play = replace(state.play, clash=Clash((challenger, challenged), (first, second)))
    if (result := outcome(first, second)) != TIE:  # after a tie they throw again
        loser = challenged if result == WIN else challenger
        play = _pass_turn(_with_place(play, loser, misses=play.places[loser].misses + 1))
    return replace(state, play=play, sealed=UNTHROWN)


def score_round(state: State, rng: Random) -> State:
    play = state.play
    scores = (Score(sum(map(points, hand)), play.has_laid(s)) for s, hand in enumerate(state.hands))
    return deal(play.options, (*play.sheet, tuple(scores)), rng)


def _pass_turn(play: Play) -> Play:
    seat = play.after(play.on_turn)
    while misses := play.places[seat].misses:
        play = _with_place(play, seat, misses=misses - 1, deeds=(Deed("missed"),))
        seat = play.after(seat)
    return replace(play, on_turn=seat, step="draw")


def _shed(state: State, deed: Deed, *cards: str, **changes: Any) -> State:
    """Take cards out of the hand whose turn it is, and note what was done with them."""
    seat = state.play.on_turn
    deeds = (*state.play.places[seat].deeds, deed)
    play = _with_place(replace(state.play, **changes), seat, deeds=deeds)
    hands = _put(state.hands, seat, without(state.hands[seat], *cards))
    return replace(state, play=play, hands=hands)


def _with_place(play: Play, seat: int, **changes: Any) -> Play:
    return replace(play, places=_put(play.places, seat, replace(play.places[seat], **changes)))


def _put(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])
