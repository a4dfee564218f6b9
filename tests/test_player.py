import random
from collections import Counter

import pytest
from traitlets import Int, TraitError

from rps_widgets import Player, Rps


def test_the_score_is_an_int_trait_that_starts_at_nought():
    assert isinstance(Player.class_traits()["score"], Int)
    assert Player().score == 0


@pytest.mark.parametrize("score", [-1, True, False, 1.0, 1.5, "1", None])
def test_a_score_is_a_whole_number_from_nought(score):
    player = Player(score=3)
    with pytest.raises(TraitError):
        player.score = score
    assert player.score == 3


def test_moves_can_be_observed():
    player, seen = Player(), []
    player.observe(lambda change: seen.append(change.new), "move")
    player.make_move("rock")
    player.make_move(Rps.PAPER)
    assert seen == [Rps.ROCK, Rps.PAPER]
    assert str(player) == "paper"


def test_a_bad_move_changes_nothing():
    player = Player()
    player.make_move("rock")
    with pytest.raises(ValueError, match="'lizard' is not a move"):
        player.make_move("lizard")
    with pytest.raises(TraitError):
        player.move = Player(hands=5)._hands.members.LIZARD
    assert player.move is Rps.ROCK


@pytest.mark.parametrize("hands", [3, 5])
def test_random_moves_are_even(hands):
    player = Player(hands=hands, seed=1)
    counts = Counter(player.make_random_move() for _ in range(1000 * hands))
    assert len(counts) == hands
    assert all(900 < count < 1100 for count in counts.values())


def test_a_seed_fixes_the_moves_and_leaves_the_global_generator_alone():
    before, ada, other = random.getstate(), Player(seed=4), Player(seed=4)
    assert all(ada.make_random_move() is other.make_random_move() is ada.move for _ in range(50))
    assert random.getstate() == before


def test_a_misspelt_argument_is_refused():
    with pytest.raises(TypeError, match="sede"):
        Player(sede=1)
