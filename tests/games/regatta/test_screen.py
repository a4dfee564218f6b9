import random
import re

import pytest

from rps_widgets import Regatta
from rps_widgets.games.regatta.state import Order
from rps_widgets.games.regatta.words import hint
from tests.screens import click, clicks, live_widgets, markup, push, words


@pytest.fixture
def race():
    before, race = live_widgets(), Regatta(difficulty="hard", seed=1)
    for name in ("introduce", "start"):
        push(race, name)
    yield race
    race.close()
    assert live_widgets() == before


def test_the_difficulty_cannot_be_stepped_past_either_end():
    race = Regatta()
    for button, expected in [(1, "Hard"), (1, "Hard"), (0, "Normal"), (0, "Easy"), (0, "Easy")]:
        click(race, [name for name in clicks(race) if "difficulty" in name][button])
        assert f"◀ {expected} ▶" in words(race)
    for name in ("set:boat:turtle", "introduce", "start"):
        push(race, name)
    assert (race.view.difficulty, race.view.boat.kind) == ("easy", "turtle")


@pytest.mark.parametrize("difficulty", ["easy", "normal", "hard"])
def test_captions_are_on_for_easy_and_a_choice_above_it(difficulty):
    race = Regatta(difficulty=difficulty, seed=1)
    race.play({"steer": "straight", "hand": "rock"})
    for has_captions in (difficulty == "easy", difficulty != "easy"):
        assert bool(re.search(r"Free|\d s", caption(race, "straight:rock"))) == has_captions
        push(race, "captions")


def caption(race, move):
    return re.search(rf'"{move}@.*?<span>(.*?)</button>', markup(race))[1]


@pytest.mark.parametrize("seed", range(6))
def test_what_a_caption_shows_is_what_is_paid(seed):
    race, rng = Regatta(difficulty="hard", seed=seed), random.Random(seed)
    for name in ("introduce", "start", "captions"):
        push(race, name)
    while race.view.boat.reach < 22:
        before, moves = race.view.boat, re.findall(r'click="(\w+:\w+)@', markup(race))
        move = rng.choice([name for name in moves if "collision" in caption(race, name)] or moves)
        figures = re.match(r"\+([\d.]+)(?:\u2013([\d.]+))? s", caption(race, move))
        least, most = (float(figures[1]), float(figures[2] or figures[1])) if figures else (0, 0)
        push(race, move)
        if not (race.view.boat.last.gift == "time" or before.boost):
            assert least - 0.01 < race.view.boat.clock - before.clock - 2.5 < most + 0.01
    assert f"Your time {race.view.boat.clock:.1f} s" in words(race)


def test_a_double_click_is_one_reach_and_sprint_stays_on(race):
    push(race, "sprint")
    for name in ("straight:rock@0", "straight:rock@0", "straight:rock@1"):
        click(race, name)
    assert race.view.boat.reach == 2
    assert race.view.boat.stamina < 0.8


def test_a_hint_asks_for_sprint_to_be_switched_only_if_it_must_be():
    order = Order(steer="left", hand="rock", sprint=True)
    assert hint(order, sprinting=False) == "Hint: turn Sprint on, go left, and show rock."
    assert hint(order, sprinting=True) == "Hint: go left, and show rock."


def test_hints_lead_through_a_table_after_each_leg_to_the_podium(race):
    tables = 0
    while "Race again" not in words(race):
        if "next" in clicks(race):
            tables += 1
            assert f"Seconds after leg {tables}" in words(race)
            assert "Your last reach. " in words(race)
            click(race, f"straight:rock@{race._table.turn}")  # a key too many starts nothing
            assert race.view.boat.reach == 0
            push(race, "next")
        push(race, "hint")
        click(race, re.search(r'rps-hinted"[^>]*click="([^"]*)', markup(race))[1])
    assert tables == 2
    assert "rps-podium" in markup(race)
