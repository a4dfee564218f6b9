"""The duel. An action is a hand's name."""

from random import Random
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from rps_widgets.engine.rules import (
    UNTHROWN,
    Count,
    Data,
    Rules,
    Sealed,
    hand_number,
    require,
    with_item,
    yet_to_throw,
)
from rps_widgets.hands import LOSS, NAMES, WIN, outcome

MAX_THROWS = 8


class Options(Data, frozen=True):
    hands: Literal[3, 5] = 3
    first_to: Annotated[int, Meta(ge=1, le=1000)] = 3


class Scoreline(Data, frozen=True):
    """The part of the state that both seats can see. Pairs are by seat."""

    options: Options
    wins: tuple[Count, Count] = (0, 0)
    rounds: Count = 0
    throws: Annotated[tuple[tuple[Count, Count], ...], Meta(max_length=MAX_THROWS)] = ()

    @property
    def winner(self) -> int | None:
        return self.wins.index(max(self.wins)) if self.options.first_to in self.wins else None


class State(Data, frozen=True):
    score: Scoreline
    sealed: Sealed = UNTHROWN


class View(Data, frozen=True):
    seat: int | None
    score: Scoreline
    has_thrown: tuple[bool, ...]
    own_throw: int | None


class DuelRules(Rules[Options, State, str, View]):
    max_players = 2
    options_type, state_type, action_type, view_type = Options, State, str, View

    def start(self, options: Options, rng: Random) -> State:
        return State(Scoreline(options))

    def seats(self, state: State) -> int:
        return 2

    def to_act(self, state: State) -> set[int]:
        return yet_to_throw(state.sealed) if state.score.winner is None else set()

    def check(self, state: State, seat: int, action: str) -> None:
        hand_number(action, state.score.options.hands)

    def apply(self, state: State, seat: int, action: str, rng: Random) -> State:
        hand, score = hand_number(action, state.score.options.hands), state.score
        first, second = with_item(state.sealed, seat, hand)
        if first is None or second is None:
            return State(score, (first, second))
        result = outcome(first, second)
        wins = score.wins[0] + (result == WIN), score.wins[1] + (result == LOSS)
        throws = (*score.throws, (first, second))[-MAX_THROWS:]
        return State(replace(score, wins=wins, rounds=score.rounds + 1, throws=throws))

    def view(self, state: State, seat: int | None) -> View:
        has_thrown = tuple(hand is not None for hand in state.sealed)
        return View(seat, state.score, has_thrown, None if seat is None else state.sealed[seat])

    def winners(self, state: State) -> tuple[int, ...]:
        return () if state.score.winner is None else (state.score.winner,)

    def policy(self, view: View, rng: Random) -> str:
        # The policy is random, since it also plays for absent players and must be fair to them.
        return rng.choice(NAMES[: view.score.options.hands])

    def audit(self, state: State) -> None:
        score, goal = state.score, state.score.options.first_to
        hands = [hand or 0 for throw in (*score.throws, state.sealed) for hand in throw]
        require(max(hands) < score.options.hands, "there is no such hand")
        require(max(score.wins) <= goal and min(score.wins) < goal, "somebody has too many wins")
        require(sum(score.wins) <= score.rounds, "there are more wins than rounds")
        require(None in state.sealed, "a throw was never revealed")
