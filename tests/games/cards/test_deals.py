"""Deals that were saved by version 0.1, each at a moment that is hard to show."""

import re
from pathlib import Path

import pytest

from rps_widgets import Cards
from tests.screens import click, clicks, markup, push, words

DEALS = Path(__file__).parent / "deals"


@pytest.fixture
def game():
    game = Cards()
    yield game
    game.close()


def pick(game, card):
    click(game, next(name for name in clicks(game) if re.fullmatch(rf"pick:\d+:{card}", name)))


def draw_and_discard(game, deal, card):
    game.load(DEALS / f"{deal}.json")
    push(game, "draw:stock")
    pick(game, card)
    push(game, "discard")


@pytest.mark.parametrize(
    ("deal", "hand"), [("lost_challenge", "scissors"), ("lost_challenge_three", "rock")]
)
def test_a_lost_challenge_reveals_both_hands_and_the_result(game, deal, hand):
    draw_and_discard(game, deal, "rock 8")
    push(game, f"throw:{hand}")
    push(game, "skip")
    assert re.search(rf"\w+: \w+\. You: {hand}\. You lost a turn\.", words(game))


def test_the_others_moves_come_one_by_one_until_they_are_skipped(game):
    draw_and_discard(game, "lost_challenge", "rock 8")
    beats = [int(beat) for beat in re.findall(r"--at:(\d+);", markup(game))]
    assert beats == list(range(len(beats))) != []
    push(game, "skip")
    assert "rps-slides" not in markup(game)


def test_a_round_that_passed_without_you_shows_the_cards_behind_its_points(game):
    game.load(DEALS / "round_without_you.json")
    push(game, "hint")
    push(game, "discard")
    assert words(game).count("'s last move: ") == 2
    assert re.search(r"You had no turn [\w ]+ \+34", words(game))


@pytest.mark.parametrize(("end", "place"), [(":low", 0), ("", -1)])
def test_a_wild_goes_to_the_end_that_is_pressed(game, end, place):
    game.load(DEALS / "wild_low_end.json")
    push(game, "draw:stock")
    pick(game, "wild")
    pile = next(name.split(":")[1] for name in clicks(game) if ":low" in name)
    push(game, f"add:{pile}{end}")
    assert game.view.play.piles[int(pile)].cards[place] == "wild"
