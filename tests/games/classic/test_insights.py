import hashlib
import random
import re

import pytest
from markupsafe import escape

from rps_widgets import bots
from rps_widgets.common.lead_chart import Leads, lead_chart
from rps_widgets.games.classic.insights import habits, panel
from tests.screens import find, find_all, live_widgets, press


def toggle(game):
    press(game, "Why did it throw that?")


def html(game):
    return find(game, "rps-insights-content").value


def words(game):
    return " ".join(re.sub("<[^>]+>", " ", html(game)).split())


def code(game, css_class):
    return re.search(f'class="{css_class}">([^<]+)<', html(game))[1]


def test_the_closed_panel_builds_and_counts_nothing(new_game, monkeypatch):
    game = new_game("champion")
    closed = live_widgets()
    assert find_all(game, "rps-insights-content") == []
    toggle(game)
    toggle(game)
    monkeypatch.setattr(panel, "insights", lambda *_: pytest.fail("drawn while closed"))
    game.play("rock")
    assert live_widgets() == closed


def test_why_shows_the_bots_own_forecast_and_reason(new_game):
    game, twin = new_game("champion", seed=5), bots.create("champion", seed=5)
    for move in [0, 1] * 10:
        game.play(("rock", "paper")[move])
        twin.observe(twin.choose(), move)
    toggle(game)
    (rock, paper, scissors), reason = twin.explain().forecast, twin.explain().reason
    assert paper > 0.5
    assert f"Rock {rock:.0%} Paper {paper:.0%} you threw Scissors {scissors:.0%}" in words(game)
    assert escape(reason) in html(game)


def test_a_new_opponent_explains_no_round_that_it_did_not_play(new_game):
    game = new_game()
    toggle(game)
    game.play("rock")
    press(game, "Hard")
    assert "Throw a hand to see" in words(game)


def test_you_shows_the_mix_the_reactions_and_the_lead(new_game):
    game = new_game()
    toggle(game)
    for move in ("paper", "paper", "scissors", "paper", "rock"):  # win, win, loss, win, tie
        game.play(move)
    assert "Rock 20% Paper 60% Scissors 20%" in words(game)
    assert "After a Same Up Down win 1 1 1 loss 0 0 1 tie 0 0 0" in words(game)
    assert "You lead by 2. That could be luck." in words(game)
    assert "up to round 5: from 0 to 2, now 2" in html(game)


def test_the_pick_matches_the_digest_shown_before_the_throw(new_game):
    game, digests = new_game("random"), set()
    toggle(game)
    for _ in range(20):
        digest = code(game, "rps-next-digest")
        shown_before = html(game)
        game.play("rock")
        opened = code(game, "rps-opened")
        assert hashlib.sha256(opened.encode()).hexdigest() == digest
        assert code(game, "rps-last-digest") == digest
        assert re.fullmatch(f"{game.computer}:[0-9a-f]{{32}}", opened)
        assert opened not in shown_before
        digests.add(digest)
    assert len(digests) == 20


def test_the_salt_does_not_come_from_the_seed(new_game):
    game, other = new_game(seed=1), new_game(seed=1)
    toggle(game)
    toggle(other)
    assert code(game, "rps-next-digest") != code(other, "rps-next-digest")


def share_ever_beyond_luck(weights, rounds, games=1000):
    rng = random.Random(1)

    def is_ever_beyond():
        wins = losses = 0
        for outcome in rng.choices((1, 0, -1), weights, k=rounds):
            wins, losses = wins + (outcome == 1), losses + (outcome == -1)
            if habits.is_beyond_luck(wins, losses):
                return True
        return False

    return sum(is_ever_beyond() for _ in range(games)) / games


def test_few_random_games_are_ever_called_more_than_luck():
    assert share_ever_beyond_luck((1, 1, 1), rounds=300) < 0.05


def test_a_real_edge_is_called_more_than_luck():
    assert share_ever_beyond_luck((3, 1, 1), rounds=100) > 0.9


def test_the_chart_of_a_long_game_is_small_and_ends_at_the_last_round():
    chart = lead_chart(Leads([1] * 100_000))
    assert len(chart) < 2500
    assert '200.0,0.0"' in chart


def test_a_round_is_counted_once_and_a_reset_starts_again(new_game, monkeypatch):
    game, counted, count = new_game(), [], habits.Habits._count
    monkeypatch.setattr(habits.Habits, "_count", lambda *args: counted.append(count(*args)))
    toggle(game)
    for _ in range(10):
        game.play("rock")
    assert len(counted) == 10
    toggle(game)
    game.reset()
    for _ in range(11):
        game.play("paper")
    toggle(game)
    assert "Rock 0% Paper 100%" in words(game)
    assert "up to round 11: from 0 to 11, now 11" in html(game)
