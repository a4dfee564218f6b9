"""What the contract suite needs to know about each game."""

import json
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from rps_widgets import Match
from rps_widgets.engine import saves
from rps_widgets.games.regatta.river import SIGHT, River, new_river
from rps_widgets.hands import NAMES


class Sample(NamedTuple):
    options: list[dict]
    # (state, seat, rng) -> a state in which all that `seat` cannot know differs
    disguise: Callable | None = None  # None for a game without secrets


def other_sealed_hands(state, seat, rng):
    sealed = tuple(
        hand if hand is None or owner == seat else (hand + rng.randrange(1, 3)) % 3
        for owner, hand in enumerate(state.sealed)
    )
    return replace(state, sealed=sealed)


def other_orders_and_far_river(state, seat, rng):
    reach, river = state.boats[seat or 0].reach, state.river
    far = new_river(500, 20, rng)
    reaches = river.reaches[: reach + SIGHT + 1] + far.reaches[reach + SIGHT + 1 :]
    power_ups = [power_up for power_up in river.power_ups if power_up.reach <= reach + SIGHT]
    power_ups += [power_up for power_up in far.power_ups if power_up.reach > reach + SIGHT]
    rapids = tuple(rapid for rapid in river.rapids if rapid <= reach + SIGHT)
    orders = [order and replace(order, hand=rng.choice(NAMES[:3])) for order in state.orders]
    return replace(state, river=River(0, reaches, tuple(power_ups), rapids), orders=tuple(orders))


def other_cards(state, seat, rng):
    others = [hand for owner, hand in enumerate(state.hands) if owner != seat]
    unseen = [card for cards in (state.stock, *others) for card in cards]
    rng.shuffle(unseen)
    hands = [h if s == seat else tuple(unseen.pop() for _ in h) for s, h in enumerate(state.hands)]
    own = state.play.throwers.index(seat) if seat in state.play.throwers else None
    state = other_sealed_hands(state, own, rng)
    return replace(state, hands=tuple(hands), stock=tuple(unseen))


SAMPLES = {
    "campaign": Sample([{"difficulty": "hard"}, {"rules": "original"}], other_sealed_hands),
    "cards": Sample([{}, {"seats": 4, "quick": True, "rules": "full"}], other_cards),
    "dice": Sample([{}, {"dice": 1}]),
    "duel": Sample([{}, {"hands": 5, "first_to": 20}], other_sealed_hands),
    "regatta": Sample([{"difficulty": "hard", "boat": "swallow"}], other_orders_and_far_river),
}

SETTINGS = [(game, options) for game, sample in SAMPLES.items() for options in sample.options]


def reopened(match):
    return Match(saves.decode(match.to_json().encode()))


def state_of(match):
    return saves.decode(match.to_json().encode()).state


def with_state(match, **changes):
    """Return a match like this one, with some fields of its state changed."""
    record = saves.decode(match.to_json().encode())
    return Match(replace(record, state=replace(record.state, **changes)))


def turns(match):
    """Yield the match at each turn, and play the hint in between."""
    while not match.over:
        yield match
        match.submit(0, match.hint(0))
    yield match


def edited(match, edit):
    fields = json.loads(match.to_json())
    edit(fields)
    return json.dumps(fields).encode()
