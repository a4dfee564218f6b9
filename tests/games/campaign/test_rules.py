import random
from fractions import Fraction
from math import ceil, prod

import pytest
from msgspec.structs import replace

from rps_widgets import IllegalAction, Match, Rps
from rps_widgets.games.campaign import ai, bout, fight
from rps_widgets.games.campaign.bosses import ORIGINAL
from rps_widgets.games.campaign.state import Run
from rps_widgets.hands import NAMES
from tests.benchmarks.campaign import at_random, learning, runs
from tests.engine.games import with_state

ROCK, PAPER, SCISSORS, SPOCK, LIZARD = range(5)


class Dice(random.Random):
    def __init__(self, roll):
        super().__init__(0)
        self.random = lambda: roll


PLAIN, CRITICAL = Dice(0.1), Dice(0.0999)


def full(**fields):
    return Run(**{"rules": "full", "difficulty": "normal", "opponent_health": 80, **fields})


def test_the_original_opponents_deal_their_damage_and_fall_to_one_win():
    for floor, damage in enumerate([20, 25, 34, 50, 100]):
        run = Run("original", "normal", opponent_health=1, floor=floor)
        assert fight.throw(run, ROCK, PAPER, Dice(0)).health == 100 - damage
        assert fight.throw(run, ROCK, ROCK, Dice(0)).health == 100
        after = fight.throw(replace(run, health=5), PAPER, ROCK, Dice(0))
        expected = (floor + 1, 100, 1) if floor < 4 else (4, 5, 0)
        assert (after.floor, after.health, after.opponent_health) == expected
        assert after.items == ()


def test_random_play_finishes_29_8_percent_of_original_runs():
    exact = prod(1 - Fraction(1, 2) ** ceil(100 / boss.damage) for boss in ORIGINAL.bosses)
    assert round(float(exact), 3) == 0.298
    share, _ = runs(at_random, 2000, rules="original")
    assert share == pytest.approx(0.298, abs=0.025)


@pytest.mark.parametrize(("difficulty", "share"), [("easy", 0.95), ("normal", 0.7), ("hard", 0.35)])
@pytest.mark.slow
def test_a_player_who_needs_ten_throws_for_a_habit_finishes_its_share(difficulty, share):
    finished, _ = runs(learning, 100, difficulty=difficulty)
    assert finished == pytest.approx(share, abs=0.1)


def test_luck_alone_seldom_finishes_a_normal_run():
    assert runs(at_random, 100)[0] < 0.15


@pytest.mark.parametrize(
    ("yours", "theirs", "dice", "healths"),
    [
        (ROCK, SCISSORS, PLAIN, (100, 60)),
        (ROCK, SCISSORS, CRITICAL, (100, 40)),
        (LIZARD, PAPER, PLAIN, (100, 50)),  # the Intern's weakness
        (LIZARD, PAPER, CRITICAL, (100, 20)),
        (ROCK, SPOCK, PLAIN, (88, 80)),
        (ROCK, SPOCK, CRITICAL, (76, 80)),
        (ROCK, PAPER, PLAIN, (82, 80)),  # and his strength
        (PAPER, PAPER, CRITICAL, (100, 80)),
    ],
)
def test_damage_follows_strength_weakness_and_critical_hits(yours, theirs, dice, healths):
    after = fight.throw(full(), yours, theirs, dice)
    assert (after.health, after.opponent_health) == healths


def test_items_are_earned_on_the_way():
    run = full()
    while run.opponent_health:
        run = fight.throw(run, ROCK, SCISSORS, PLAIN)
    assert run.items == ("coffee", "hr", "second-chance", "coffee")


def test_coffee_restores_40_and_no_more_than_is_missing():
    assert fight.use(full(health=30, items=("coffee",)), "coffee").health == 70
    after = fight.use(full(health=90, items=("coffee", "coffee")), "coffee")
    assert (after.health, after.items) == (100, ("coffee",))


def test_hr_shields_one_hit_and_is_not_spent_on_a_draw():
    run = fight.throw(fight.use(full(items=("hr",)), "hr"), ROCK, ROCK, PLAIN)
    run = fight.throw(run, ROCK, SPOCK, CRITICAL)
    assert run.health == 100
    assert fight.throw(run, ROCK, SPOCK, PLAIN).health == 88


def test_a_second_chance_takes_back_the_throw_just_lost():
    lost = fight.throw(full(health=50, items=("second-chance",)), ROCK, PAPER, CRITICAL)
    assert fight.use(lost, "second-chance").health == 50
    assert fight.why_unusable(fight.throw(lost, ROCK, ROCK, PLAIN), "second-chance")


def test_a_second_chance_spends_itself_on_the_last_blow():
    run = fight.throw(full(health=8, items=("second-chance",)), ROCK, SPOCK, PLAIN)
    assert (run.health, run.items) == (8, ())
    assert fight.throw(run, ROCK, SPOCK, PLAIN).health == 0


def test_an_item_that_would_be_wasted_is_refused():
    match = Match.start("campaign", seed=1)
    with pytest.raises(IllegalAction, match="you have no coffee"):
        match.submit(0, "coffee")
    match = with_state(match, run=full(floor=1, items=("coffee",)))
    with pytest.raises(IllegalAction, match="your health is full"):
        match.submit(0, " Coffee ")
    match.submit(0, Rps.ROCK)
    assert match.view(0).run.throws[0][0] == ROCK


@pytest.mark.parametrize(
    ("floor", "hands"),
    [(0, {"paper"}), (1, {"rock"}), (2, {"scissors", "lizard"}), (3, {"lizard"}), (4, {"spock"})],
)
def test_each_opponent_has_its_habit(floor, hands):
    run = full(floor=floor, throws=((SPOCK, ROCK), (PAPER, LIZARD)), bout_length=2)
    rng = random.Random(1)
    throws = [ai.opponent(run, rng) for _ in range(400)]
    assert set(throws) == set(NAMES)
    assert sum(throw in hands for throw in throws) > 280


def test_on_hard_the_bossu_has_learnt_the_whole_run():
    rng = random.Random(1)
    throws = tuple((n % 2, rng.randrange(5)) for n in range(40))  # rock is next
    run = full(difficulty="hard", floor=4, throws=throws)
    assert {ai.opponent(run, rng) for _ in range(10)} <= {"paper", "spock"}


def test_the_meter_changes_colour_below_75_50_and_25():
    colours = [bout.colour(health) for health in (100, 75, 74, 50, 49, 25, 24, 0)]
    assert colours == ["green", "green", "orange", "orange", "gold", "gold", "red", "red"]
