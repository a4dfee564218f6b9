import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rps_widgets import Arcade
from rps_widgets.arcade.classic_page import ClassicPage
from rps_widgets.arcade.pages import all_pages
from rps_widgets.arcade.rules_page import what_beats_what
from tests.screens import (
    click,
    find,
    find_all,
    live_widgets,
    markup,
    press,
    push,
    tell,
    toast,
    words,
)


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
    assert re.findall(r'href="#(\w+)"', markup(arcade)) == list(all_pages())
    assert re.findall(r'"(\w+)" aria-current', markup(arcade)) == ["rules"]


def test_an_address_that_is_no_page_is_refused():
    with pytest.raises(ValueError, match="choose from classic"):
        Arcade("nope")
    arcade = Arcade()
    tell(arcade, address="nope")
    assert toast(arcade).startswith("There is no page 'nope'")
    assert shown(arcade) is find(arcade, "rps-classic")


def test_a_game_that_was_left_by_exit_is_built_again_and_closing_frees_all():
    before = live_widgets()
    arcade = Arcade()
    press(shown(arcade), "Exit")
    for address in all_pages():
        arcade.open_page(address)
    arcade.open_page("classic")
    shown(arcade).play("rock")
    arcade.close()
    assert live_widgets() == before


def test_without_a_server_the_lobby_says_so_and_leads_to_a_game_with_a_friend(monkeypatch):
    monkeypatch.setattr("rps_widgets.arcade.pages.HAS_SERVER", False)
    arcade = Arcade("lobby/k3f9x2ab")
    assert "Online tables need a server" in markup(arcade)
    assert re.findall(r'href="#(\w+)"', markup(arcade)) == ["friend"]
    click(arcade, "friend")
    assert shown(arcade).opponent == "friend"
    shown(arcade).play("rock")
    shown(arcade).play("paper")
    assert shown(arcade).unfinished_work() == "your game with a friend"
    arcade.close()


def test_what_beats_what_gives_each_hand_the_two_that_it_beats():
    rows = [re.findall(r"rps-pic-(\w+)", row) for row in str(what_beats_what()).split("<li>")[1:]]
    assert rows == [
        ["rock", "scissors", "lizard"],
        ["paper", "rock", "spock"],
        ["scissors", "paper", "lizard"],
        ["spock", "rock", "scissors"],
        ["lizard", "paper", "spock"],
    ]


def test_exit_asks_first_while_another_page_holds_something():
    arcade = Arcade()
    classic = shown(arcade)
    for address in ("rules", "regatta", "campaign"):
        arcade.open_page(address)
    shown(arcade).play("rock")
    find(arcade, "rps-regatta").play({"steer": "left", "hand": "rock"})
    press(classic, "Exit")
    assert "whole arcade, including your game of Regatta and your game of Janken Bossu." in words(
        classic
    )
    click(classic, "rock")
    push(classic, "answer:safe")
    click(classic, "answer:other")  # the question is gone by now
    click(classic, "paper")
    assert [played["human"] for played in classic.history] == ["paper"]
    press(classic, "Exit")
    push(classic, "answer:other")
    assert find_all(classic, "rps-goodbye")


def test_exit_in_a_notebook_ends_only_the_classic_game_and_asks_nothing():
    arcade = Arcade("campaign")
    shown(arcade).play("rock")
    tell(arcade, embedded=True)
    arcade.open_page("classic")
    press(shown(arcade), "Exit")
    assert find_all(arcade, "rps-goodbye")


def in_a_tab(text=""):
    """Return the classic page, and a function that returns what its tab would hold."""
    page, kept = ClassicPage(), [text]
    page._bridge.observe(
        lambda edit: kept.append(kept[-1][: edit.new[0]] + edit.new[1]), "tab_edit"
    )
    tell(page, recall_tab=text)
    return page, lambda: kept[-1]


@settings(max_examples=20)
@given(st.lists(st.sampled_from(["rock", "paper", "scissors", "Reset", "Easy", "Normal"])))
def test_a_reload_brings_back_the_classic_game(actions):
    page, kept = in_a_tab()
    for action in actions:
        (press if action.istitle() else click)(page, action)
    reloaded, _ = in_a_tab(kept())
    assert reloaded.history == page.history
    assert reloaded._bridge.live_attributes == page._bridge.live_attributes
    assert reloaded._bridge.steady_attributes == page._bridge.steady_attributes
    assert (reloaded.human.score, reloaded.computer.score) == (
        page.human.score,
        page.computer.score,
    )
    for screen in (page, reloaded):
        screen.close()


def test_the_champion_still_knows_you_after_a_reload_and_claims_no_old_seal():
    page, _ = in_a_tab("champion" + " 01" * 60)
    press(page, "Why did it throw that?")
    assert "Last round" not in words(page)
    assert "expected you to throw" not in words(page)
    for _ in range(10):
        page.play("rock")
    assert page.computer.score >= 68


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("random 01 34", "damaged"),
        ("os 01", "damaged"),
        ("01 " * 20_001, "20,000 rounds are too many"),
    ],
    ids=["hand", "opponent", "length"],
)
def test_a_kept_game_that_cannot_be_restored_is_explained(text, cause):
    page, kept = in_a_tab(text)
    assert cause in toast(page)
    assert (page.history, kept()) == ([], "random")
