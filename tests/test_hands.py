from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps_widgets import Rps
from rps_widgets.hands import Rpsls, hand_set

BEATS = {
    "rock": {"scissors", "lizard"},
    "paper": {"rock", "spock"},
    "scissors": {"paper", "lizard"},
    "spock": {"rock", "scissors"},
    "lizard": {"paper", "spock"},
}
SPACES = st.text(" \t\r\n\u00a0", max_size=3)


def test_each_classic_hand_names_the_one_it_beats():
    assert {str(hand): hand.wins_over for hand in Rps} == {
        "rock": "scissors",
        "paper": "rock",
        "scissors": "paper",
    }


@pytest.mark.parametrize("hands", [Rps, Rpsls])
def test_who_beats_whom(hands):
    for own, other in product(hands, hands):
        assert own.win(other) == (str(other) in BEATS[str(own)])
        assert own.tie(other) == (own is other)


@given(st.sampled_from(Rps), SPACES, SPACES, st.randoms())
def test_lookup_ignores_case_and_outer_spaces(hand, before, after, rng):
    name = "".join(rng.choice([letter, letter.upper()]) for letter in str(hand))
    assert Rps.get_rps(before + name + after) is hand


@pytest.mark.parametrize("name", ["", "well", "ro ck", "spock", Rpsls.LIZARD, None, 0, "x" * 9999])
def test_an_unknown_name_gets_a_short_list_of_the_valid_ones(name):
    with pytest.raises(
        ValueError, match=r"^.{1,60} is not a move: choose rock, paper or scissors$"
    ):
        Rps.get_rps(name)


@pytest.mark.parametrize("hands", [0, 4, "3", 3.0, True, None])
def test_there_are_three_hands_or_five(hands):
    with pytest.raises(ValueError, match="hands must be 3 or 5"):
        hand_set(hands)
