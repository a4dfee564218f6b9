import re

import pytest

from rps_widgets import Arcade
from rps_widgets.dashboard.pages import PAGES
from rps_widgets.dashboard.rules_page import what_beats_what
from tests.screens import click, find, find_all, live_widgets, markup, press, tell


def shown(arcade):
    (page,) = [page for page in find(arcade, "rps-pages").children if page.layout.display is None]
    return page


def test_a_page_is_built_when_first_opened_and_keeps_its_game():
    arcade = Arcade()
    classic = shown(arcade)
    classic.play("rock")
    assert find_all(arcade, "rps-campaign") == []
    click(arcade, "campaign")
    assert shown(arcade) is find(arcade, "rps-campaign")
    tell(arcade, address="CLASSIC")
    assert shown(arcade) is classic
    assert len(classic.history) == 1


def test_the_menu_lists_every_page_and_marks_this_one():
    arcade = Arcade("rules")
    click(arcade, "menu")
    assert re.findall(r'href="#(\w+)"', markup(arcade)) == list(PAGES)
    assert re.findall(r'"(\w+)" aria-current', markup(arcade)) == ["rules"]


def test_an_address_that_is_no_page_is_refused():
    with pytest.raises(ValueError, match="choose from classic"):
        Arcade("nope")
    arcade = Arcade()
    tell(arcade, address="nope")
    assert arcade._error.value.startswith("There is no page 'nope'")
    assert shown(arcade) is find(arcade, "rps-classic")


def test_a_game_that_was_left_by_exit_is_built_again_and_closing_frees_all():
    before = live_widgets()
    arcade = Arcade()
    press(shown(arcade), "Exit")
    for address in PAGES:
        arcade.open_page(address)
    arcade.open_page("classic")
    shown(arcade).play("rock")
    arcade.close()
    assert live_widgets() == before


def test_what_beats_what_gives_each_hand_the_two_that_it_beats():
    rows = [re.findall(r"rps-pic-(\w+)", row) for row in str(what_beats_what()).split("<li>")[1:]]
    assert rows == [
        ["rock", "scissors", "lizard"],
        ["paper", "rock", "spock"],
        ["scissors", "paper", "lizard"],
        ["spock", "rock", "scissors"],
        ["lizard", "paper", "spock"],
    ]
