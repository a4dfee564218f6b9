"""The campaign on the engine: seat 0 climbs, and seat 1 plays each opponent in turn.

An action is a hand's name, or for seat 0 an item's.
"""

from collections import Counter
from random import Random
from typing import get_args

from msgspec.structs import replace

from rps_widgets.engine.rules import (
    IllegalAction,
    Rules,
    hand_number,
    require,
    with_item,
    yet_to_throw,
)
from rps_widgets.games.campaign import ai, fight
from rps_widgets.games.campaign.bosses import FULL_HEALTH, Item, balance_of
from rps_widgets.games.campaign.state import THEM, YOU, Options, Run, State, View

ITEMS: dict[str, Item] = {item: item for item in get_args(Item)}


class CampaignRules(Rules[Options, State, str, View]):
    max_players = 1
    options_type, state_type, action_type, view_type = Options, State, str, View

    def start(self, options: Options, rng: Random) -> State:
        first = balance_of(options.rules, options.difficulty).bosses[0]
        return State(Run(options.rules, options.difficulty, opponent_health=first.health))

    def seats(self, state: State) -> int:
        return 2

    def to_act(self, state: State) -> set[int]:
        return (
            yet_to_throw(state.sealed) if state.run.health and state.run.opponent_health else set()
        )

    def check(self, state: State, seat: int, action: str) -> None:
        item = _item(action) if seat == YOU else None
        if item is None:
            hand_number(action, 5)
        elif reason := fight.why_unusable(state.run, item):
            raise IllegalAction(reason)

    def apply(self, state: State, seat: int, action: str, rng: Random) -> State:
        if item := _item(action):
            return replace(state, run=fight.use(state.run, item))
        yours, theirs = with_item(state.sealed, seat, hand_number(action, 5))
        if yours is None or theirs is None:
            return State(state.run, (yours, theirs))
        return State(fight.throw(state.run, yours, theirs, rng))

    def view(self, state: State, seat: int | None) -> View:
        return View(seat, state.run)

    def winners(self, state: State) -> tuple[int, ...]:
        return (YOU,) if state.run.health else (THEM,)

    def policy(self, view: View, rng: Random) -> str:
        return (ai.watchful if view.seat == YOU else ai.opponent)(view.run, rng)

    def audit(self, state: State) -> None:
        run = state.run
        maximum = run.opponent.health
        earned = [boss.reward for boss in run.balance.bosses[: run.floor]]
        held = [*run.items, *["hr"] * run.shielded]
        knockout = run.clash and run.clash.knockout
        require(run.opponent_health <= maximum, f"the opponent's health is at most {maximum}")
        require(run.opponent_health or run.top_floor, "a beaten opponent is still fighting")
        require(run.opponent_health or run.health, "both sides have lost")
        require(Counter(held) <= Counter(earned), "it holds items that were not earned")
        require(run.bout_length <= len(run.throws), "throws are missing")
        require(run.health + fight.last_wound(run) <= FULL_HEALTH, "the last hit did no harm")
        require(run.floor or not knockout, "the first opponent is beaten and still fighting")
        require(state.sealed[YOU] is None, "your throw was never revealed")


def _item(action: str) -> Item | None:
    return ITEMS.get(action.strip().lower())
