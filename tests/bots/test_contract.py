"""What every built-in bot promises, with three hands and with five."""

import copy
import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rps_widgets import bots
from tests.bots.throwing import answers

pytestmark = [
    pytest.mark.parametrize("name", bots.names()),
    pytest.mark.parametrize("hands", [3, 5]),
]


def random_hands(hands, count, seed=0):
    return random.Random(seed).choices(range(hands), k=count)


def test_it_is_a_bot(name, hands):
    assert isinstance(bots.create(name, hands), bots.Bot)


@settings(max_examples=10, deadline=None, derandomize=True, database=None)
@given(data=st.data())
def test_any_history_gets_a_legal_hand_and_a_sound_explanation(name, hands, data):
    hand = st.integers(0, hands - 1)
    bot = bots.create(name, hands, seed=1)
    for own, other in data.draw(st.lists(st.tuples(hand, hand), max_size=30)):
        assert type(bot.choose()) is int
        assert bot.choose() in range(hands)
        bot.observe(own, other)
        explanation = bot.explain()
        assert explanation.reason[0].isupper()
        assert explanation.reason.endswith(".")
        if explanation.forecast is not None:
            assert len(explanation.forecast) == hands
            assert min(explanation.forecast) > 0
            assert sum(explanation.forecast) == pytest.approx(1)


def test_the_same_seed_gives_the_same_play(name, hands):
    others = random_hands(hands, 100)
    first, second = (answers(bots.create(name, hands, seed=7), others) for _ in range(2))
    assert first == second


def test_the_choice_stands_until_a_throw_is_observed(name, hands):
    bot = bots.create(name, hands, seed=1)
    for other in random_hands(hands, 20):
        assert len({bot.choose() for _ in range(5)}) == 1
        bot.observe(bot.choose(), other)


def test_watching_a_game_ends_where_playing_it_does(name, hands):
    player, watcher = (bots.create(name, hands, seed=3) for _ in range(2))
    others = random_hands(hands, 50)
    for own, other in zip(answers(player, others), others, strict=True):
        watcher.observe(own, other)
    assert watcher.explain() == player.explain()
    assert answers(watcher, others) == answers(player, others)


def test_explaining_changes_no_play(name, hands):
    asked, left_alone = (bots.create(name, hands, seed=3) for _ in range(2))
    for other in random_hands(hands, 50):
        asked.explain()
        assert answers(asked, [other]) == answers(left_alone, [other])


def test_the_next_choice_does_not_leak_into_the_explanation(name, hands):
    bot = bots.create(name, hands, seed=3)
    for other in random_hands(hands, 30):
        before = bot.explain()
        own = bot.choose()
        assert bot.explain() == before
        bot.observe(own, other)


def test_the_forecast_was_made_before_the_hand_was_seen(name, hands):
    bot = bots.create(name, hands, seed=3)
    answers(bot, random_hands(hands, 30))
    explanations = set()
    for other in range(hands):
        twin = copy.deepcopy(bot)
        answers(twin, [other])
        explanations.add(twin.explain())
    assert len(explanations) == 1


def test_it_explains_itself_before_the_first_throw(name, hands):
    explanation = bots.create(name, hands).explain()
    assert explanation.forecast is None
    assert explanation.reason


@pytest.mark.parametrize("chosen", [False, True])
def test_a_pickled_bot_plays_on_unchanged(name, hands, chosen):
    bot, others = bots.create(name, hands, seed=5), random_hands(hands, 60)
    answers(bot, others)
    if chosen:
        bot.choose()
    assert answers(pickle.loads(pickle.dumps(bot)), others) == answers(bot, others)


def test_it_leaves_the_global_generator_alone(name, hands):
    state = random.getstate()
    answers(bots.create(name, hands), random_hands(hands, 20))
    assert random.getstate() == state


def smallest_size(bot, hands):
    """The champion gathers throws in batches, and lets them go when it has learnt from them."""
    sizes = []
    for hand in random_hands(hands, 120):
        answers(bot, [hand])
        sizes.append(len(pickle.dumps(bot)))
    return min(sizes)


def test_its_state_stops_growing(name, hands):
    bot = bots.create(name, hands, seed=1)
    answers(bot, random_hands(hands, 1500))
    early = smallest_size(bot, hands)
    answers(bot, random_hands(hands, 6000, seed=1))
    # Less than a byte a throw: the slack is for numbers that take more digits.
    assert smallest_size(bot, hands) < early + 3000


@pytest.mark.parametrize("bad", [-1, 5, "rock", None, 0.5])
def test_it_refuses_a_hand_that_is_not_in_the_game(name, hands, bad):
    bot = bots.create(name, hands)
    for throw in (bad, 0), (0, bad):
        with pytest.raises(ValueError, match=f"numbered 0 to {hands - 1}"):
            bot.observe(*throw)
