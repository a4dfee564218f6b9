"""How each action changes the state. Every action here has passed validation."""

from random import Random
from typing import Any

from msgspec.structs import replace

from rps_widgets.engine.rules import UNTHROWN, with_item, without
from rps_widgets.games.cards.deck import CHALLENGE, Cards, points
from rps_widgets.games.cards.melds import PHASES, Pile
from rps_widgets.games.cards.state import (
    MAX_ENDINGS,
    MAX_LOG_LENGTH,
    Add,
    Clash,
    Deed,
    Event,
    Options,
    Play,
    RoundEnd,
    RoundScore,
    SeatStatus,
    State,
)
from rps_widgets.hands import TIE, WIN, outcome


def deal(options: Options, sheet: tuple[tuple[RoundScore, ...], ...], rng: Random) -> State:
    """Start a round. The seats take turns to go first."""
    cards, seats = rng.sample(options.variant.deck, len(options.variant.deck)), range(options.seats)
    play = Play(options, sheet, (SeatStatus(),) * options.seats, on_turn=len(sheet) % options.seats)
    hands = tuple(tuple(cards.pop() for _ in range(play.hand_size(seat))) for seat in seats)
    return State(play, hands, stock=tuple(cards[:-1]), discards=(cards[-1],))


def draw(state: State, source: str, rng: Random) -> State:
    stock, discards, seat = state.stock, state.discards, state.play.on_turn
    if source == "stock":
        card, stock, deed = stock[-1], stock[:-1], Deed("drew")
    else:
        card, discards, deed = discards[-1], discards[:-1], Deed("took", discards[-1])
    if not stock and not state.play.options.variant.stock_runs_out:
        stock, discards = tuple(rng.sample(discards[:-1], len(discards) - 1)), discards[-1:]
    play = _with_status(replace(state.play, step="play"), seat, deeds=(deed,))
    if play.clash and play.clash.seats[0] == seat:
        play = replace(play, clash=None)
    hands = with_item(state.hands, seat, (*state.hands[seat], card))
    return _logged(State(play, hands, stock, discards), seat, deed)


def lay(state: State, groups: tuple[Cards, ...]) -> State:
    seat = state.play.on_turn
    kinds = PHASES[state.play.phase(seat)]
    piles = (Pile(seat, kind, group) for kind, group in zip(kinds, groups, strict=True))
    cards = (card for group in groups for card in group)
    return _shed(state, Deed("laid"), *cards, piles=(*state.play.piles, *piles))


def add(state: State, action: Add) -> State:
    pile = state.play.piles[action.pile].extended(action.card, action.low)
    piles = with_item(state.play.piles, action.pile, pile)
    return _shed(state, Deed("added", action.card), action.card, piles=piles)


def discard(state: State, card: str) -> State:
    state = _shed(replace(state, discards=(*state.discards, card)), Deed("discarded", card), card)
    if card == CHALLENGE:
        return replace(state, play=replace(state.play, step="throw"))
    return _pass_turn(state) if all(state.hands) and state.stock else state


def throw(state: State, seat: int, hand: int) -> State:
    challenger, challenged = state.play.throwers
    first, second = with_item(state.sealed, state.play.throwers.index(seat), hand)
    if first is None or second is None:
        return replace(state, sealed=(first, second))
    clash = Clash((challenger, challenged), (first, second))
    state = replace(state, play=replace(state.play, clash=clash), sealed=UNTHROWN)
    state = _logged(state, challenger, None, clash)
    if (result := outcome(first, second)) == TIE:  # they throw again
        return state
    loser = challenged if result == WIN else challenger
    play = _with_status(state.play, loser, misses=state.play.places[loser].misses + 1)
    return _pass_turn(replace(state, play=play))


def score_round(state: State, rng: Random) -> State:
    play, out = state.play, state.play.on_turn
    penalties = (sum(map(points, hand)) for hand in state.hands)
    scores = (RoundScore(penalty, play.has_laid(seat)) for seat, penalty in enumerate(penalties))
    idle = tuple(seat for seat, status in enumerate(play.places) if not status.deeds)
    endings = (*play.endings, RoundEnd(out, play.places[out].deeds, state.hands, idle))
    dealt = deal(play.options, (*play.sheet, tuple(scores)), rng)
    kept = replace(dealt.play, log=play.log, logged=play.logged, endings=endings[-MAX_ENDINGS:])
    return _logged(replace(dealt, play=kept), kept.on_turn, None)


def _pass_turn(state: State) -> State:
    seat = state.play.after(state.play.on_turn)
    while _must_miss(state.play, seat):
        misses, missed = state.play.places[seat].misses - 1, Deed("missed")
        play = _with_status(state.play, seat, misses=misses, deeds=(missed,))
        state, seat = _logged(replace(state, play=play), seat, missed), play.after(seat)
    return replace(state, play=replace(state.play, on_turn=seat, step="draw"))


def _must_miss(play: Play, seat: int) -> bool:
    is_safe = play.options.variant.first_turn_is_safe and not play.places[seat].deeds
    return play.places[seat].misses > 0 and not is_safe


def _logged(state: State, seat: int, deed: Deed | None, clash: Clash | None = None) -> State:
    event = Event(seat, deed, clash, state.discards[-1] if state.discards else None)
    log = (*state.play.log, event)[-MAX_LOG_LENGTH:]
    return replace(state, play=replace(state.play, log=log, logged=state.play.logged + 1))


def _shed(state: State, deed: Deed, *cards: str, **changes: Any) -> State:
    """Take cards out of the hand whose turn it is, and note what was done with them."""
    seat = state.play.on_turn
    deeds = (*state.play.places[seat].deeds, deed)
    play = _with_status(replace(state.play, **changes), seat, deeds=deeds)
    hands = with_item(state.hands, seat, without(state.hands[seat], *cards))
    return _logged(replace(state, play=play, hands=hands), seat, deed)


def _with_status(play: Play, seat: int, **changes: Any) -> Play:
    return replace(play, places=with_item(play.places, seat, replace(play.places[seat], **changes)))
