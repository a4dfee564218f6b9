"""Janken Phases on the engine."""

from itertools import chain
from random import Random

from rps_widgets.engine.rules import UNTHROWN, Rules, hand_number, require, yet_to_throw
from rps_widgets.games.cards import ai, turns, validation
from rps_widgets.games.cards.deck import SUITS
from rps_widgets.games.cards.melds import PHASES, SIZES, Kind, Pile
from rps_widgets.games.cards.state import (
    Action,
    Add,
    Discard,
    Draw,
    Lay,
    Options,
    Show,
    State,
    View,
)


class CardRules(Rules[Options, State, Action, View]):
    max_players = 4
    options_type, state_type, action_type, view_type = Options, State, Action, View

    def start(self, options: Options, rng: Random) -> State:
        return turns.deal(options, (), rng)

    def seats(self, state: State) -> int:
        return state.play.options.seats

    def to_act(self, state: State) -> set[int]:
        play = state.play
        if play.winners:
            return set()
        if play.throwers:
            return {play.throwers[side] for side in yet_to_throw(state.sealed)}
        return {play.on_turn}

    def check(self, state: State, seat: int, action: Action) -> None:
        validation.check(self.view(state, seat), seat, action)

    def apply(self, state: State, seat: int, action: Action, rng: Random) -> State:
        match action:
            case Draw(source):
                state = turns.draw(state, source, rng)
            case Lay(groups):
                state = turns.lay(state, groups)
            case Add():
                state = turns.add(state, action)
            case Discard(card):
                state = turns.discard(state, card)
            case Show(hand):
                state = turns.throw(state, seat, hand_number(hand, 3))
        was_last_turn = isinstance(action, Discard) and not state.stock
        return turns.score_round(state, rng) if was_last_turn or not all(state.hands) else state

    def view(self, state: State, seat: int | None) -> View:
        throws = dict[int | None, int | None](zip(state.play.throwers, state.sealed, strict=False))
        return View(
            seat,
            state.play,
            hand=() if seat is None else state.hands[seat],
            hand_sizes=tuple(map(len, state.hands)),
            stock_size=len(state.stock),
            top_discard=state.discards[-1] if state.discards else None,
            to_act=tuple(sorted(self.to_act(state))),
            own_throw=throws.get(seat),
        )

    def winners(self, state: State) -> tuple[int, ...]:
        return state.play.winners

    def policy(self, view: View, rng: Random) -> Action:
        assert view.seat is not None  # a spectator is never to act
        return ai.choose(view, view.seat, rng)

    def audit(self, state: State) -> None:
        play, seats = state.play, range(self.seats(state))
        by_seat = (state.hands, play.places, *play.sheet, *(end.leftovers for end in play.endings))
        clashes = list(filter(None, [play.clash, *(event.clash for event in play.log)]))
        named = (
            play.on_turn,
            *(pile.owner for pile in play.piles),
            *(event.seat for event in play.log),
            *(seat for end in play.endings for seat in (end.seat, *end.without_a_turn)),
            *(seat for clash in clashes for seat in clash.seats),
        )
        laid = [card for pile in play.piles for card in pile.cards]
        cards = [*state.stock, *state.discards, *laid, *chain(*state.hands)]
        require(set(map(len, by_seat)) == {len(seats)}, "it has the wrong number of seats")
        require(all(seat in seats for seat in named), "there is no such seat")
        require(
            sorted(cards) == sorted(play.options.variant.deck), "a card is missing or duplicated"
        )
        is_last_turn = play.step == "play" and play.options.variant.stock_runs_out
        require(state.stock or is_last_turn, "a stack is empty")
        require(state.discards or play.step == "play", "a stack is empty")
        held = len(cards) - len(state.stock) - len(state.discards) - (play.step == "play")
        dealt = sum(map(play.hand_size, seats))
        require(held == dealt, "the players have too many or too few cards")
        require(len(play.endings) <= len(play.sheet), "a finished round has no score")
        require(None in state.sealed, "a throw was never revealed")
        require(play.throwers or state.sealed == UNTHROWN, "a throw has no challenge")
        thrown = (*state.sealed, *(hand for clash in clashes for hand in clash.hands))
        require(all((hand or 0) < len(SUITS) for hand in thrown), "there is no such hand")
        for seat in seats:
            _audit_seat(state, seat)
        for pile in play.piles:
            _audit_pile(pile)


def _audit_seat(state: State, seat: int) -> None:
    play, hand = state.play, state.hands[seat]
    kinds = tuple(pile.kind for pile in play.piles if pile.owner == seat)
    max_cards = play.hand_size(seat) + (play.step == "play" and seat == play.on_turn)
    require(play.phase(seat) <= play.options.phases, "somebody is past the last phase")
    require(kinds in ((), *PHASES[play.phase(seat) :][:1]), "somebody laid the wrong phase")
    require(
        0 < len(hand) <= max_cards if kinds else len(hand) == max_cards, "a hand has the wrong size"
    )


def _audit_pile(pile: Pile) -> None:
    require(len(pile.cards) >= SIZES[pile.kind], "a pile is too short")
    grows_as: dict[Kind, Kind] = {"cycle": "set", "chain": "run"}
    validation.check_group(grows_as.get(pile.kind, pile.kind), pile.cards)
