"""The champion's sentences are read back here, and checked against the game itself."""

import random
import re
from itertools import cycle, islice, product

import pytest

from rps_widgets import bots
from rps_widgets.bots.champion import lags, reasons
from rps_widgets.hands import THREE, outcome
from tests.benchmarks.matches import Shadow
from tests.benchmarks.rule_followers import RuleFollower

HANDS = ["rock", "paper", "scissors", "Spock", "lizard"]
HAND = "|".join(HANDS)
OWN, OTHER = 0, 1
SIDES = {"it": OWN, "its": OWN, "you": OTHER, "your": OTHER}
STEPS = {"one hand on": 1, "two hands on": 2, "one hand back": -1, "two hands back": -2}
RELATIONS = {"": 0, "what beats ": 1, "what loses to ": -1} | {
    f"{words} from ": step for words, step in STEPS.items()
}
ANCHORS = {
    "your last hand": lambda own, other: other,
    "its last hand": lambda own, other: own,
    "the sum of the last two hands": lambda own, other: own + other,
    "the difference of the last two hands": lambda own, other: own - other,
}
TALLY = re.compile(r"(?:(.*) )?(you|it) threw (.*) (\d+) times? of (\d+)(.*)")
ECHO = re.compile(
    rf"(its|your|the) last (\d*) ?\w+ had come up before, "
    rf"and that time (you|it) went on with ({HAND})"
)


def holds(situation, past, hands):
    """Return whether the words describe the end of `past`."""
    if "numbered" in situation:
        return bool(past) and ("odd" in situation) == (len(past) % 2 == 0)
    checks = []
    for side, run in re.findall(rf"(your|its) ((?:{HAND}|-)+)", situation):
        thrown = [HANDS[throw[SIDES[side]]] for throw in past[-len(run.split("-")) :]]
        checks.append(thrown == run.split("-"))
    if found := re.search("after a (win|tie|loss)", situation):
        result = {"win": 1, "tie": 0, "loss": -1}[found[1]]
        checks.append(bool(past) and outcome(past[-1][OTHER], past[-1][OWN]) == result)
    if found := re.search("keeping your hand|moving (.*)", situation):
        step = STEPS[found[1]] if found[1] else 0
        checks.append(len(past) > 1 and (past[-2][OTHER] + step) % hands == past[-1][OTHER])
    assert checks or not situation
    return all(checks)


def meant(habit, past, hands):
    """Return the hand that the words stand for after `past`, if any."""
    if habit in HANDS:
        return HANDS.index(habit)
    relation, anchor = re.match(f"(.*?)({'|'.join(ANCHORS)})", habit).groups()
    return (ANCHORS[anchor](*past[-1]) + RELATIONS[relation]) % hands if past else None


def check_tally(found, past, hands):
    situation, side, habit, count, total, _ = found.groups("")
    assert holds(situation, past, hands)
    assert HANDS[meant(habit, past, hands)] in habit
    sightings = [
        throw[SIDES[side]] == meant(habit, past[:index], hands)
        for index, throw in enumerate(past)
        if holds(situation, past[:index], hands) and meant(habit, past[:index], hands) is not None
    ]
    assert (sum(sightings), len(sightings)) == (int(count), int(total))
    assert int(count) / int(total) > 1 / hands + 0.05


def check_echo(found, past):
    stream, length, side, hand = found.groups()
    length = int(length or 1)
    seen = [throw if stream == "the" else throw[SIDES[stream]] for throw in past]
    ends = [end for end in range(length, len(past)) if seen[end - length : end] == seen[-length:]]
    assert hand in [HANDS[past[end][SIDES[side]]] for end in ends]


def game(bot, opponent, throws, slips=0.0):
    """Yield each reason with the throws that came before it."""
    rng, past = random.Random(0), []
    for _ in range(throws):
        own, other = bot.choose(), opponent.choose()
        if rng.random() < slips:
            other = rng.randrange(bot.hands)
        bot.observe(own, other)
        opponent.observe(other, own)
        yield bot.explain().reason, past
        past.append((own, other))


@pytest.mark.parametrize("hands", [3, 5])
@pytest.mark.parametrize("name", bots.names())
def test_every_pattern_it_names_is_true_of_the_game(hands, name):
    bot, checked = bots.create("champion", hands, 1), 0
    for reason, past in game(bot, bots.create(name, hands, 2), 120, slips=0.3):
        sentence = reason[0].lower() + reason[1:]
        if found := TALLY.match(sentence):
            check_tally(found, past, hands)
        elif found := ECHO.match(sentence):
            check_echo(found, past)
        elif not reason.startswith("At its last count"):
            assert re.search(
                "other people|at random|outguess|small signs|how fast|by heart", reason
            )
        checked += bool(found)
    assert checked > 10


def test_it_names_the_habit_that_the_opponent_has():
    *_, (reason, _) = game(bots.create("champion", seed=1), bots.create("biased", seed=2), 150)
    assert re.fullmatch(rf"You threw ({HAND}) \d+ times of 149.*", reason)


LOOPS = [loop for n in (2, 3, 4) for loop in product(range(3), repeat=n)]


@pytest.mark.parametrize(("hands", "loops"), [(3, LOOPS), (5, LOOPS[::7])], ids=["3", "5"])
def test_a_beaten_loop_is_named_as_the_players_own_with_a_count_far_above_chance(hands, loops):
    for loop in loops:
        bot, past, wins = bots.create("champion", hands, 1), [], 0
        for other in islice(cycle(loop), 30):
            own = bot.choose()
            bot.observe(own, other)
            wins = wins + 1 if outcome(own, other) == 1 else 0
            if len(past) >= 18 and wins >= 4:
                reason = bot.explain().reason
                found = TALLY.match(reason[0].lower() + reason[1:])
                assert found, (loop, reason)
                assert found[2] == "you", (loop, reason)
                assert int(found[4]) >= max(3, 0.7 * int(found[5])), (loop, reason)
                check_tally(found, past, hands)
            past.append((own, other))
        assert sum(outcome(*throw) for throw in past) >= 8, loop


def test_a_long_lag_is_named_with_the_count_of_the_last_review():
    bot, named = bots.create("champion", seed=1), 0
    for reason, past in game(bot, RuleFollower("your hand 11 back", 2), 400):
        found = re.search(r"thrown (.*)its hand of 11 throws before (\d+) times of (\d+)", reason)
        if not found:
            continue
        interval = lags.REVIEW if len(past) < lags.SETTLED else lags.LATE_REVIEW
        counted = past[: len(past) - len(past) % interval]
        pairs = zip(counted, counted[11:], strict=False)
        hits = [(old[OWN] + RELATIONS[found[1]]) % 3 == new[OTHER] for old, new in pairs]
        assert (sum(hits), len(hits)) == (int(found[2]), int(found[3]))
        named += 1
    assert named > 100


def test_its_first_throw_rests_on_other_people_or_with_five_hands_on_nothing():
    def first_reasons(hands):
        champions = [bots.create("champion", hands, seed) for seed in range(20)]
        return {next(game(bot, bots.create("constant", hands), 1))[0] for bot in champions}

    assert first_reasons(3) == {reasons.PEOPLE.format("paper"), reasons.VARIED}
    assert first_reasons(5) == {reasons.NO_IDEA}


def test_it_owns_up_to_chance_just_when_its_first_throw_does_not_answer_the_forecast():
    for seed in range(40):
        bot = bots.create("champion", seed=seed)
        own = bot.choose()
        bot.observe(own, 0)
        forecast, reason = bot.explain().forecast, bot.explain().reason
        answers = outcome(own, forecast.index(max(forecast))) == 1
        assert answers == (reason != reasons.VARIED)


def test_it_owns_up_to_the_guard():
    said = [reason for reason, _ in game(bots.create("champion", seed=1), Shadow(3, 1), 100)]
    assert reasons.guarded(THREE) not in said[:20]
    assert reasons.guarded(THREE) in said


def test_it_owns_up_to_the_probe_with_a_true_count():
    bot, probes = bots.create("champion", seed=1), 0
    for reason, past in game(bot, bots.create("frequency"), 500, slips=0.6):
        if found := re.match(rf"To test .*: ({HAND}) in (\d+) of your last (\d+) throws", reason):
            recent = [HANDS[other] for _, other in past[-int(found[3]) :]]
            assert recent.count(found[1]) == int(found[2])
            probes += 1
    assert probes


REFLEXES = {"copycat": "You threw its last hand", "win-stay-lose-shift": "After a loss"}


@pytest.mark.parametrize("name", REFLEXES)
def test_a_reflex_is_named_unless_the_loop_that_it_falls_into_fits_as_well(name):
    named = 0
    for seed in range(30):
        *_, (reason, _) = game(bots.create("champion", seed=seed), bots.create(name, seed=seed), 40)
        named += reason.startswith(REFLEXES[name])
        assert reason.startswith(REFLEXES[name]) or "threw what beats your last hand" in reason
    assert named >= 6


def test_two_of_two_is_no_habit():
    said = game(bots.create("champion", seed=1), bots.create("random", seed=2), 100)
    assert not [reason for reason, _ in said if " 2 times of " in reason]
