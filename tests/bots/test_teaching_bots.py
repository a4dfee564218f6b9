from collections import Counter

import pytest

from rps_widgets import bots
from rps_widgets.bots.explanation import Explanation
from tests.bots.throwing import answers

ROCK, PAPER, SCISSORS, SPOCK, LIZARD = range(5)


@pytest.mark.parametrize("hands", [3, 5])
def test_constant_throws_rock(hands):
    assert answers(bots.create("constant", hands), [1, 1, 2, 0]) == [ROCK] * 4


def test_cycle_goes_through_all_hands_in_order():
    assert answers(bots.create("cycle"), [0] * 5) == [0, 1, 2, 0, 1]
    assert answers(bots.create("cycle", 5), [0] * 7) == [0, 1, 2, 3, 4, 0, 1]


def test_copycat_throws_your_last_hand():
    assert answers(bots.create("copycat", 5), [4, 1, 1, 3, 0])[1:] == [4, 1, 1, 3]


@pytest.mark.parametrize(
    ("hands", "own", "other", "expected"),
    [
        (3, PAPER, ROCK, PAPER),
        (3, PAPER, PAPER, SCISSORS),
        (3, SCISSORS, ROCK, ROCK),
        (5, SPOCK, ROCK, SPOCK),
        (5, SCISSORS, ROCK, SPOCK),
        (5, LIZARD, LIZARD, ROCK),
    ],
)
def test_win_stay_lose_shift_keeps_only_a_hand_that_won(hands, own, other, expected):
    bot = bots.create("win-stay-lose-shift", hands)
    bot.observe(own, other)
    assert bot.choose() == expected


@pytest.mark.parametrize("hands", [3, 5])
def test_random_throws_all_hands_evenly(hands):
    counts = Counter(answers(bots.create("random", hands, seed=1), [0] * 6000))
    assert [counts[hand] / 6000 for hand in range(hands)] == pytest.approx(
        [1 / hands] * hands, abs=0.02
    )


@pytest.mark.parametrize("hands", [3, 5])
def test_biased_throws_the_favourite_that_it_names_three_times_in_five(hands):
    bot = bots.create("biased", hands, seed=1)
    counts = Counter(answers(bot, [0] * 6000))
    [(favourite, count)] = counts.most_common(1)
    name = ["rock", "paper", "scissors", "Spock", "lizard"][favourite]
    assert len(counts) == hands
    assert count / 6000 == pytest.approx(0.6, abs=0.02)
    assert bot.explain().reason == f"It throws at random, but {name} 60% of the time."


def test_frequency_answers_the_whole_mix_and_not_just_its_top():
    bot = bots.create("frequency")
    answers(bot, [ROCK] * 5 + [SCISSORS] * 4)
    assert bot.choose() == ROCK  # gains 4, where paper gains 5 and loses 4


def test_frequency_finds_the_one_of_five_hands_that_beats_two_favourites():
    bot = bots.create("frequency", 5)
    answers(bot, [ROCK, SCISSORS])
    assert bot.choose() == SPOCK


def test_frequency_explains_with_the_counts_from_before_the_throw():
    bot = bots.create("frequency")
    answers(bot, [ROCK, ROCK, PAPER, SCISSORS])
    assert bot.explain() == Explanation((3 / 6, 2 / 6, 1 / 6), "You threw rock 2 times of 3.")


def test_markov_answers_what_followed_your_last_hand():
    bot = bots.create("markov", seed=1)
    assert answers(bot, [ROCK, PAPER, SCISSORS] * 3)[4:] == [2, 0, 1, 2, 0]
    assert bot.explain() == Explanation(
        (1 / 5, 1 / 5, 3 / 5), "After paper you threw scissors 2 times of 2."
    )


def test_markov_admits_to_a_situation_that_it_has_not_met():
    bot = bots.create("markov", seed=1)
    answers(bot, [ROCK, PAPER])
    assert bot.explain().reason == "It had nothing to go on yet, so it threw at random."
