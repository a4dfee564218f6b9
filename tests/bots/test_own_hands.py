"""The built-in bots play any set of hands, by its stakes."""

import random
from collections import Counter

import pytest

from rps_widgets import bots
from rps_widgets.bots.champion import reasons
from tests.hand_sets import ELEMENTS, FIFTEEN, HEAVY, WELL


def play(bot, throw, throws):
    """Return the bot's hands, and its mean gain against a function of its hands so far."""
    own, total = [], 0
    for _ in range(throws):
        other = throw(own)
        own.append(bot.choose())
        bot.observe(own[-1], other)
        total += bot.game.gains[own[-1]][other]
    return own, total / throws


@pytest.mark.parametrize("hands", [ELEMENTS, WELL, FIFTEEN], ids=len)
@pytest.mark.parametrize("name", bots.names())
def test_a_bot_throws_and_explains_in_the_games_own_hands(name, hands):
    bot, rng = bots.create(name, hands, seed=1), random.Random(1)
    for _ in range(40):
        assert play(bot, lambda _: rng.choice([0, 0, len(hands) - 1]), 1)[0][0] < len(hands)
        assert "rock" in hands.names or "rock" not in bot.explain().reason


@pytest.mark.parametrize("name", ["champion", "frequency"])
def test_against_even_throws_it_plays_the_hand_that_pays(name):
    rng = random.Random(1)
    own, gain = play(bots.create(name, HEAVY, seed=1), lambda _: rng.randrange(3), 1000)
    assert (own.count(0) > 800, gain > 0.2) == (True, True)


@pytest.mark.parametrize("hands", [ELEMENTS, HEAVY, WELL, FIFTEEN], ids=len)
def test_the_champion_beats_a_copycat(hands):
    _, gain = play(bots.create("champion", hands, seed=1), lambda own: (own or [0])[-1], 300)
    assert gain > 0.8


def test_a_champion_that_is_seen_through_falls_back_on_the_equilibrium():
    champion = bots.create("champion", HEAVY, seed=1)

    def counter_the_reply(_):
        champion.choose()
        return (champion._thought.reply + 1) % 3

    guarded = Counter()
    for _ in range(3000):
        (hand,), _ = play(champion, counter_the_reply, 1)
        guarded[hand] += champion._last_thought.overruled == reasons.guarded(HEAVY)
    shares = [guarded[hand] / guarded.total() for hand in range(3)]
    assert shares == pytest.approx([0.25, 0.5, 0.25], abs=0.05)


def test_an_opponent_who_knows_all_but_its_dice_wins_little_with_stakes():
    champion, dice = bots.create("champion", HEAVY, seed=1), random.Random(2)

    def counter_a_twin(_):
        own_dice, champion._rng = champion._rng, dice
        guess, champion._rng = champion._decide(), own_dice
        return (guess + 1) % 3

    assert play(champion, counter_a_twin, 3000)[1] > -0.08
