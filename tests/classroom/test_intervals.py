"""The projector's intervals, in simulated classes whose students copy their last opponent."""

from random import Random

import pytest

from rps_widgets import analyse
from rps_widgets.classroom.statistics import statistics_of
from rps_widgets.classroom.views import RESULTS
from rps_widgets.hands import NAMES
from tests.classroom.test_rules import room, rounds_of


def copying_class(seed, players=20, rounds=20, copying=0.5, **options):
    """Return a room after its last round, and its throws. Every hand's true share is a third."""
    state, rng = room(players, "rounds", seed, rounds=rounds, **options), Random(seed)

    def hand_of(player):
        last = state.entries[player].last
        copies = last and rng.random() < copying
        return NAMES.index(last.opponent_hand) if copies else rng.randrange(3)

    return state, [throw for throws in rounds_of(state, hand_of) for throw in throws]


def share_held(classes, **options):
    found = (statistics_of(copying_class(seed, **options)[0]) for seed in range(classes))
    return sum(hand.low <= 1 / 3 <= hand.high for own in found for hand in own.hands) / classes / 3


def test_the_intervals_of_a_whole_class_hold_the_truth():
    assert share_held(300) >= 0.93


@pytest.mark.parametrize("options", [{}, {"group_size": 4}])
def test_the_projector_and_analyse_give_the_same_intervals(options):
    state, throws = copying_class(1, **options)
    rows = (
        f"{own.reveal.round},{own.player},{own.group},{own.reveal.hand},{own.reveal.opponent_hand}"
        for own in throws
    )
    lesson = analyse("round,player,group,hand,opponent_hand\n" + "\n".join(rows))
    found = statistics_of(state)
    analysed = [lesson.mix, *(lesson.responses[result] for result in RESULTS)]
    for shown, estimates in zip([found.hands, *found.responses], analysed, strict=True):
        assert [(own.low, own.high) for own in shown] == [own[1:] for own in estimates.values()]
