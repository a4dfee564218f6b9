"""What the contract suite needs to know about each game."""

import json
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from rps_widgets import Match
from rps_widgets.engine import saves


class Sample(NamedTuple):
    options: list[dict]
    disguise: Callable  # (state, seat, rng) -> a state in which all that `seat` cannot know differs


def other_sealed_hands(state, seat, rng):
    sealed = tuple(
        hand if hand is None or owner == seat else (hand + rng.randrange(1, 3)) % 3
        for owner, hand in enumerate(state.sealed)
    )
    return replace(state, sealed=sealed)


SAMPLES = {
    "campaign": Sample([{"difficulty": "hard"}, {"rules": "original"}], other_sealed_hands),
    "duel": Sample([{}, {"hands": 5, "first_to": 20}], other_sealed_hands),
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
