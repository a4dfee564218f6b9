import random
from collections import Counter

import pytest
from msgspec.structs import replace

from rps_widgets import IllegalAction, Match, SaveError
from rps_widgets.engine import saves
from rps_widgets.games.regatta import ai, rowing
from rps_widgets.games.regatta.difficulty import LEVELS
from rps_widgets.games.regatta.game import GAME
from rps_widgets.games.regatta.river import PowerUp, River
from rps_widgets.games.regatta.rowing import standings
from rps_widgets.games.regatta.state import Boat, Order, View
from tests.benchmarks.regatta import wins
from tests.engine.games import edited, state_of, turns

KOI = Boat("koi", channel=4)
ROCK, PAPER, SPRINT = (
    Order("straight", "rock"),
    Order("straight", "paper"),
    Order("straight", "rock", sprint=True),
)


def river(stacks=None, *power_ups):
    """Return open water, but for `stacks` by (reach, channel)."""
    rows = (",".join((stacks or {}).get((r, c), "") for c in range(10)) for r in range(25))
    return River(0, tuple(rows), power_ups)


def after(order, water=None, boat=KOI, **changes):
    (moved,), _ = rowing.row((replace(boat, **changes),), {0: order}, water or river(), "normal")
    return moved


def gauges(boat):
    return boat.clock, boat.stamina, boat.durability


def gift(name):
    return river(None, PowerUp(name, 1, 4, 1))


@pytest.mark.parametrize(
    ("difficulty", "speed", "obstacles", "power_ups"),
    [
        ("easy", 0.8, [50, 75, 100], 50),
        ("normal", 0.88, [100, 200, 300], 25),
        ("hard", 0.99, [200, 500, 800], 25),
    ],
)
def test_the_difficulty_sets_the_rivals_and_each_legs_river(
    difficulty, speed, obstacles, power_ups
):
    match, rivers = Match.start("regatta", 1, difficulty=difficulty), {}
    for _ in turns(match):
        rivers.setdefault(match.view(0).leg, state_of(match).river)
    for leg, expected in enumerate(obstacles):
        stacks = [stack for reach in range(1, 25) for stack in rivers[leg].stacks(reach)]
        assert (len(stacks), len("".join(stacks))) == (10 * 24, expected)
        assert max(map(len, stacks)) <= 5
        assert set(Counter(power_up.gift for power_up in rivers[leg].power_ups).values()) == {
            power_ups // 5
        }
    (_, rival), _ = rowing.row((KOI, KOI), {1: SPRINT}, river(), difficulty)
    assert rival.clock == pytest.approx(2 / speed, abs=0.001)


def test_a_boat_sees_five_reaches_ahead():
    view = Match.start("regatta", 1, difficulty="easy").view(0)
    assert view.river.last == max(power_up.reach for power_up in view.river.power_ups) == 5


def test_a_boat_advances_one_reach_and_cannot_steer_into_a_bank():
    cells = [after(Order(steer, "rock")).cell for steer in ("left", "straight", "right")]
    assert cells == [(1, 3), (1, 4), (1, 5)]
    match = Match.start("regatta", 1)
    for _ in range(4):
        match.submit(0, {"steer": "left", "hand": " Rock"})
    with pytest.raises(IllegalAction, match="left bank"):
        match.submit(0, {"steer": "left", "hand": "rock"})
    with pytest.raises(IllegalAction, match="choose rock, paper or scissors"):
        match.submit(0, {"steer": "right", "hand": "spock"})


def test_cruising_restores_stamina_and_sprinting_spends_it():
    assert gauges(after(ROCK, stamina=0.5)) == (2.5, 0.55, 1)
    assert gauges(after(ROCK)) == (2.5, 1, 1)
    assert gauges(after(SPRINT)) == (2, 0.8, 1)


def test_a_full_meter_is_five_sprints_and_then_the_crew_cruises():
    boat = KOI
    for _ in range(5):
        boat = after(SPRINT, boat=boat)
    assert gauges(boat) == (10, 0, 1)
    assert gauges(after(SPRINT, boat=boat)) == (12.5, 0.05, 1)


def test_the_boats_trade_speed_hull_and_stamina():
    water = river({(1, 4): "p"})
    swallow, koi, turtle = (after(SPRINT, water, kind=k) for k in ("swallow", "koi", "turtle"))
    assert swallow.clock < koi.clock < turtle.clock
    assert swallow.durability < koi.durability < turtle.durability
    assert swallow.stamina < koi.stamina < turtle.stamina


@pytest.mark.parametrize(
    ("stack", "expected"),
    [
        ("s", (2.5, 0.6, 1)),
        ("r", (2.7, 0.55, 1)),
        ("p", (3.1, 0.55, 0.85)),
        ("srpps", (3.9, 0.65, 0.7)),
    ],
)
def test_the_hand_meets_each_obstacle_of_a_stack(stack, expected):
    assert gauges(after(ROCK, river({(1, 4): stack}), stamina=0.5)) == expected


def test_a_wreck_costs_five_seconds_and_restarts_at_half():
    wreck = after(ROCK, river({(1, 4): "pp"}), durability=0.3)
    assert (wreck.clock, wreck.durability, wreck.last.wrecked) == (2.5 + 1.2 + 5, 0.5, True)


def test_boats_that_collide_compare_hands_and_the_loser_gives_up_a_second():
    boats = (KOI, replace(KOI, channel=3), KOI, replace(KOI, reach=1))
    orders = {0: ROCK, 1: Order("right", "paper"), 2: ROCK, 3: Order("straight", "scissors")}
    moved, _ = rowing.row(boats, orders, river(), "normal")
    assert [boat.clock for boat in moved] == [3.5, 2.5, 3.5, 2.5]


def test_each_power_up_acts_at_once():
    assert after(ROCK, gift("repair"), durability=0.4).durability == 0.7
    assert after(ROCK, gift("repair"), durability=0.9).durability == 1
    assert after(SPRINT, gift("stamina"), stamina=0.2).stamina == 0.5
    assert after(ROCK, gift("time")).clock == 1
    jumped = after(ROCK, river({(2, 4): "ppp"}, PowerUp("teleport", 1, 4, 1)))
    assert (jumped.reach, jumped.clock, jumped.durability) == (2, 2.5, 1)


def test_a_boost_lasts_three_reaches():
    boat, clocks = after(ROCK, gift("boost")), []
    for _ in range(4):
        boat = after(ROCK, boat=boat)
        clocks.append(boat.clock)
    assert clocks == [4.5, 6.5, 8.5, 11]


def test_a_power_up_goes_to_the_first_there_and_the_others_drift_between_the_banks():
    water = river(
        None, PowerUp("time", 1, 4, 1), PowerUp("boost", 5, 2, 1), PowerUp("boost", 6, 9, 1)
    )
    boats, water = rowing.row((KOI, KOI), {0: ROCK, 1: SPRINT}, water, "hard")
    assert [boat.last.gift for boat in boats] == [None, "time"]
    assert water.power_ups == (PowerUp("boost", 5, 3, 1), PowerUp("boost", 6, 8, -1))


def choice(water, *rivals):
    return ai.careful(View(0, "hard", 0, (KOI, *rivals), water.seen_from(0)), random.Random(0))


def test_a_crew_shows_the_best_hand_and_looks_ahead():
    assert choice(river({(1, c): "r" for c in range(10)})).hand == "paper"
    wall = {(3, channel): "rps" for channel in range(10) if channel != 7}
    assert choice(river(wall)).steer == "right"


def test_a_crew_steers_for_where_a_power_up_will_be_and_away_from_boats():
    assert choice(river(None, PowerUp("teleport", 3, 3, -1))).steer == "left"
    assert choice(river(), replace(KOI, channel=3)).steer == "right"


@pytest.mark.parametrize("difficulty", LEVELS)
def test_in_any_race_meters_stay_in_bounds_and_refill_and_the_lowest_total_wins(difficulty):
    match, rng = Match.start("regatta", 2, difficulty=difficulty), random.Random(2)
    while not match.over:
        match.submit(0, ai.rash(match.view(0), rng))
        GAME.rules.audit(state := state_of(match))
        for boat in state.boats:
            assert 0 <= boat.stamina <= 1
            assert 0 < boat.durability <= 1
            assert boat.reach or gauges(boat) == (0, 1, 1)
    totals = [sum(boat.leg_times) for boat in state.boats]
    assert [len(boat.leg_times) for boat in state.boats] == [3] * 4
    assert match.winners == (totals.index(min(totals)),) == (standings(state.boats)[0].seat,)


def test_a_boat_that_is_a_reach_ahead_leads_at_the_same_time():
    boats = [replace(KOI, reach=3, clock=7.5), replace(KOI, reach=4, clock=7.5), KOI]
    assert standings(boats) == [(1, 0, 0), (0, 1, 2.5), (2, 1, 2.5)]


def test_care_wins_and_random_play_does_not():
    assert wins(5, slips=0, difficulty="normal") > 0.5 > wins(5, slips=1, difficulty="normal")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda state: state["boats"][0].update(stamina=9), "stamina"),
        (lambda state: state["boats"][0].update(leg_times=[1]), "leg times"),
        (lambda state: state["river"]["reaches"].pop(), "24 reaches"),
        (lambda state: state["river"].update(reaches=["rrrrrr,,,,,,,,,"] * 25), "reaches"),
    ],
)
def test_an_impossible_race_is_refused(edit, cause):
    with pytest.raises(SaveError, match=cause):
        saves.decode(edited(Match.start("regatta", 1), lambda save: edit(save["state"])))


@pytest.mark.slow
def test_sprinting_always_or_never_loses_to_saving_it_for_the_rapids():
    always, never, planned = (
        wins(12, 0.1, sprint, difficulty="hard") for sprint in (True, False, None)
    )
    assert never < always < planned
