import json
import random
import re

import pytest

from rps_widgets import Arcade, Rps
from rps_widgets.arcade.challenge import findings
from rps_widgets.arcade.challenge.page import ChallengePage
from rps_widgets.arcade.challenge.results import GameResult, PastGames
from rps_widgets.games.classic.history import Round
from tests.screens import click, clicks, find, live_widgets, overhear, tell, toast, words

WON, LOST, TIED = " 10", " 01", " 00"


@pytest.fixture
def page():
    before = live_widgets()
    page = ChallengePage()
    yield page
    page.close()
    assert live_widgets() == before


def random_rounds(rng, choose=lambda before: None):
    rounds = []
    for _ in range(30):
        hand = choose(rounds[-1]) if rounds else None
        rounds.append(Round(hand or Rps(rng.randrange(3)), Rps(rng.randrange(3)), "champion"))
    return rounds


def test_thirty_throws_count_down_to_a_card_that_is_kept_once(page):
    sent = overhear(page)
    tell(page, recall=json.dumps({"best": [29, 0], "recent": [[3, 4]]}))
    for left in range(30, 0, -1):
        assert re.match(f"{left} throws? left", words(page))
        click(page, "again")
        click(page, "rock")
    click(page, "rock")
    wins, losses = page.human.score, page.computer.score
    assert f"{wins} won · {30 - wins - losses} tied · {losses} lost" in words(page)
    assert "It found a habit: you threw rock 30 times of 30." in words(page)
    assert re.search("Your score is .* 30 times of 30. Pure chance", page._bridge.news)
    (kept,) = (json.loads(message["text"]) for message in sent if message["type"] == "remember")
    assert kept == {"best": [29, 0], "recent": [[3, 4], [wins, losses]]}
    click(page, "again")
    assert re.match(r"30 throws left .* Your best is \+29", words(page))


def test_a_reload_brings_the_card_back_and_keeps_no_second_result(page):
    sent = overhear(page)
    tell(page, recall_tab="5:champion" + WON * 12 + LOST * 7 + TIED * 11)
    page.visit("5")
    assert "You beat the champion 12 won · 11 tied · 7 lost +5" in words(page)
    assert "You matched the link's score of +5." in words(page)
    assert sent == []


@pytest.mark.parametrize("link_first", [True, False])
@pytest.mark.parametrize(
    ("kept", "shown"),
    [
        ("champion" + WON * 30, "30 throws left"),
        ("3:champion" + WON * 30, "30 throws left"),
        ("3:champion" + WON * 20, "10 throws left"),
        ("4:champion" + WON * 30, "You beat the link's score"),
    ],
    ids=range(4),
)
def test_a_new_link_replaces_only_a_finished_game(page, link_first, kept, shown):
    steps = [lambda: tell(page, recall_tab=kept), lambda: page.visit("4")]
    for step in reversed(steps) if link_first else steps:
        step()
    assert re.search(rf"{shown} .* \+4\.", words(page))
    assert page._bridge._tab_text.startswith("4:champion")


@pytest.mark.parametrize("text", ["champion" + WON * 31, "random" + WON * 30])
def test_a_kept_game_that_is_no_challenge_is_refused(page, text):
    tell(page, recall_tab=text)
    assert "damaged" in toast(page)
    assert words(page).startswith("30 throws left")


@pytest.mark.parametrize("text", ["[", '{"best": [31, 0]}', '{"best": [30, 30]}', "\ud800"])
def test_damaged_results_are_named_and_not_shown(page, text):
    tell(page, recall=text)
    assert "damaged" in toast(page)
    assert "Your best" not in words(page)


@pytest.mark.parametrize(("place", "score"), [("7", "+7"), ("-30", "−30"), ("0).", "0")])
def test_a_link_names_the_score_to_beat(page, place, score):
    page.visit(place)
    assert f"The score to beat is {score}." in words(page)


@pytest.mark.parametrize("place", ["31", "<b>7", "7e0", "٧", "9" * 5000, "7/x"], ids=range(6))
def test_any_other_link_names_none(page, place):
    page.visit(place)
    assert "score to beat is" not in words(page)
    assert "holds no score" in toast(page)


def test_a_habit_is_found_with_its_true_count_and_seldom_claimed_of_chance():
    rng = random.Random(1)
    rounds = random_rounds(rng, lambda before: before.human if before.outcome == -1 else None)
    losses = sum(played.outcome == -1 for played in rounds[:-1])
    assert findings.finding(rounds) == (
        f"It found a habit: after a loss you kept your hand {losses} times of {losses}."
    )
    claims = sum("found a habit" in findings.finding(random_rounds(rng)) for _ in range(1000))
    assert claims < 50


def test_the_chance_is_that_of_random_throws():
    rng = random.Random(1)
    scores = [sum(rng.choices((-1, 0, 1), k=30)) for _ in range(10_000)]
    for score in (-6, 0, 1, 9):
        seen = sum(sample >= score for sample in scores) / len(scores)
        assert findings.chance_of_at_least(score) == pytest.approx(seen, abs=0.015)


@pytest.mark.parametrize(
    ("losses", "verdict"),
    [
        ([20, 20, 5], "Play 1 more"),
        ([12, 12, 10, 9], "yet: the champion won 9.5 throws a game in your last 2, and 12.0"),
        ([0] * 9 + [15] * 5 + [11] * 5, "You are getting harder to read"),
        ([9, 9, 20, 20], "You are getting easier to read"),
    ],
)
def test_a_trend_is_claimed_only_beyond_luck(losses, verdict):
    results = PastGames()
    for lost in losses:
        results.add(GameResult(5, lost))
    assert verdict in results.trend()
    assert results.best == (5, min(losses))


def test_tiles_under_the_classic_game_lead_to_every_other_page():
    arcade = Arcade()
    door = find(arcade, "rps-front-door")
    assert clicks(door)[:4] == ["challenge", "campaign", "regatta", "cards"]
    assert "classic" not in clicks(door)
    click(arcade, "challenge")
    assert clicks(door) == []
    arcade.close()
