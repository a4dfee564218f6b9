import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from rps_widgets import IllegalAction, Match
from rps_widgets.engine.match import initial_record
from rps_widgets.hands import NAMES

HANDS = st.integers(0, 4)


def between_people(**options):
    return Match(replace(initial_record("duel", 1, options), seats=("person", "person")))


@given(st.lists(st.tuples(HANDS, HANDS, st.permutations([0, 1])), max_size=30), st.integers(1, 5))
def test_the_first_to_so_many_wins_takes_it_whoever_throws_first(rounds, first_to):
    match, wins = between_people(hands=5, first_to=first_to), [0, 0]
    for *hands, order in rounds:
        turn = match.turn
        for seat in order:
            match.submit(seat, NAMES[hands[seat]], turn)
        if hands[0] != hands[1]:
            wins[(hands[0] - hands[1]) % 5 % 2 == 0] += 1
        assert match.view(None).score.wins == tuple(wins)
        assert match.over == (first_to in wins)
        if match.over:
            assert match.winners == (wins.index(first_to),)
            break


def test_a_sealed_throw_cannot_be_changed():
    match = between_people()
    match.submit(1, "rock")
    with pytest.raises(IllegalAction, match="not your turn"):
        match.submit(1, "paper")
    assert [match.view(seat).own_throw for seat in (0, 1, None)] == [None, 0, None]
