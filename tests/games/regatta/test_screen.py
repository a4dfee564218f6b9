import re

import pytest

from rps_widgets import Regatta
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
        click(race, [one for one in clicks(race) if "difficulty" in one][button])
        assert f"◀ {expected} ▶" in words(race)
    for name in ("set:boat:turtle", "introduce", "start"):
        push(race, name)
    assert (race.view.difficulty, race.view.boat.kind) == ("easy", "turtle")


def test_a_button_shows_what_it_costs(race):
    shown = []
    for _ in range(20):
        before = race.view.boat.clock, race.view.boat.boost
        caption = re.search(r'"straight:rock@.*?<span>(.*?)</button>', markup(race))[1]
        push(race, "straight:rock")
        last, seconds = race.view.boat.last, re.match(r"\+([\d.]+) s", caption)
        if last and not (last.gift or last.bumps_lost or before[1]):
            shown.append(float(seconds[1]) if seconds else 0)
            assert race.view.boat.clock - before[0] == pytest.approx(2.5 + shown[-1])
    assert len(set(shown)) > 2


def test_a_double_click_is_one_reach_and_sprint_stays_on(race):
    push(race, "sprint")
    for name in ("straight:rock@0", "straight:rock@0", "straight:rock@1"):
        click(race, name)
    assert race.view.boat.reach == 2
    assert race.view.boat.stamina < 0.8


def test_hints_lead_through_a_table_after_each_leg_to_the_podium(race):
    tables = 0
    while "Race again" not in words(race):
        if "next" in clicks(race):
            tables += 1
            assert f"Seconds after leg {tables}" in words(race)
            click(race, f"straight:rock@{race._table.turn}")  # a key too many starts nothing
            assert race.view.boat.reach == 0
            push(race, "next")
        push(race, "hint")
        click(race, re.search(r'rps-hinted"[^>]*click="([^"]*)', markup(race))[1])
    assert tables == 2
    assert "rps-podium" in markup(race)
