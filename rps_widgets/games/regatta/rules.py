"""The regatta on the engine. All crews give their orders at once, and then all boats move."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from rps_widgets.engine.rules import IllegalAction, Rules, hand_number, require, with_item
from rps_widgets.games.regatta import ai, rowing
from rps_widgets.games.regatta.difficulty import LEGS, LEVELS, Difficulty
from rps_widgets.games.regatta.river import REACHES, new_river
from rps_widgets.games.regatta.state import YOU, Boat, Options, Order, State, View

STARTING_CHANNELS = (4, 1, 6, 8)  # by seat


class RegattaRules(Rules[Options, State, Order, View]):
    max_players = 1
    options_type, state_type, action_type, view_type = Options, State, Order, View

    def start(self, options: Options, rng: Random) -> State:
        boats = [Boat(options.boat, 0), *[Boat("koi", 0)] * 3]
        return _line_up(options.difficulty, boats, rng)

    def seats(self, state: State) -> int:
        return len(state.boats)

    def to_act(self, state: State) -> set[int]:
        if state.leg == LEGS:
            return set()
        racing = (seat for seat, boat in enumerate(state.boats) if not boat.finished)
        return {seat for seat in racing if state.orders[seat] is None}

    def check(self, state: State, seat: int, action: Order) -> None:
        hand_number(action.hand, 3)
        if action.steer not in rowing.ways(state.boats[seat].channel):
            raise IllegalAction(f"the {action.steer} bank is in the way")

    def apply(self, state: State, seat: int, action: Order, rng: Random) -> State:
        state = replace(state, orders=with_item(state.orders, seat, action))
        if self.to_act(state):
            return state
        orders = {seat: order for seat, order in enumerate(state.orders) if order}
        boats, river = rowing.row(state.boats, orders, state.river, state.difficulty)
        if not all(boat.finished for boat in boats):
            return State(state.difficulty, state.leg, tuple(boats), river)
        timed = [replace(boat, leg_times=(*boat.leg_times, round(boat.clock, 2))) for boat in boats]
        return _line_up(state.difficulty, timed, rng)

    def view(self, state: State, seat: int | None) -> View:
        seat = seat or YOU
        river = state.river.seen_from(state.boats[seat].reach)
        # Only the person is shown the headings, since the rivals give their orders first.
        orders = state.orders if seat == YOU else ()
        headings = tuple(order.steer if order else None for order in orders)
        return View(seat, state.difficulty, state.leg, state.boats, river, headings)

    def winners(self, state: State) -> tuple[int, ...]:
        best = min(boat.total for boat in state.boats)
        return tuple(seat for seat, boat in enumerate(state.boats) if boat.total == best)

    def policy(self, view: View, rng: Random) -> Order:
        return ai.choose(view, rng)

    def audit(self, state: State) -> None:
        river = state.river
        require((river.first, river.last) == (0, REACHES), f"a river has {REACHES} reaches")
        require(len(river.power_ups) <= LEVELS[state.difficulty].power_ups, "too many power-ups")
        for power_up in river.power_ups:
            require(power_up.reach < REACHES, "a power-up is beyond the finish line")
        require(self.to_act(state) or state.leg == LEGS, "nobody is left to row")
        for seat, (boat, order) in enumerate(zip(state.boats, state.orders, strict=True)):
            require(len(boat.leg_times) == state.leg, "a boat has the wrong number of leg times")
            require(boat.durability, "a wreck is still afloat")
            if order:
                require(seat != YOU and not boat.finished, "an order was never carried out")
                self.check(state, seat, order)


def _line_up(difficulty: Difficulty, boats: Sequence[Boat], rng: Random) -> State:
    """Start the next leg, with rested crews and mended boats. After the last, the river is bare."""
    level, leg = LEVELS[difficulty], len(boats[YOU].leg_times)
    counts = (level.obstacles_in(leg), level.power_ups) if leg < LEGS else (0, 0)
    fresh = (
        Boat(boat.kind, channel, leg_times=boat.leg_times, finished_with=boat.last)
        for boat, channel in zip(boats, STARTING_CHANNELS, strict=True)
    )
    return State(difficulty, leg, tuple(fresh), new_river(*counts, rng))
