import pytest
from traitlets import TraitError, link

from rps_widgets import HandPicker, Player, Rps, RpsGame, Scoreboard
from tests.screens import click, find, find_all, live_widgets


def marked(picker):
    marks = picker._bridge.live_attributes
    return [name for name, mark in marks.items() if mark.get("aria-current") == "true"]


def test_every_click_reaches_the_callbacks_until_they_are_removed():
    picker, heard = HandPicker(), []
    picker.on_click(heard.append)
    click(picker, "rock")
    picker.click("Rock")
    picker.on_click(heard.append, remove=True)
    click(picker, "paper")
    assert (heard, picker.value, marked(picker)) == ([Rps.ROCK] * 2, Rps.PAPER, [".rps-paper"])
    picker.close()


def test_a_disabled_picker_ignores_clicks():
    picker, heard = HandPicker(value="paper", disabled=True), []
    picker.on_click(heard.append)
    click(picker, "rock")
    picker.click("rock")
    assert (heard, picker.value, marked(picker)) == ([], Rps.PAPER, [".rps-paper"])
    assert picker._bridge.live_attributes[".rps-move"] == {"aria-disabled": "true"}
    picker.close()


def test_the_value_links_to_a_move_and_is_one_of_the_hands():
    picker, ada = HandPicker(hands=5), Player(hands=5)
    link((picker, "value"), (ada, "move"))
    picker.value = "spock"
    assert str(ada) == "spock"
    ada.move = None
    assert marked(picker) == []
    with pytest.raises(TraitError, match="'well' is not a move"):
        picker.value = "well"
    picker.close()


def test_a_scoreboard_follows_its_players_until_it_is_closed():
    ada = Player()
    board = Scoreboard({"Ada": ada})
    score = find(board, "rps-score")
    ada.increment_score()
    board.close()
    ada.increment_score()
    assert score.value == "1"


@pytest.mark.parametrize("make", [HandPicker, lambda **more: Scoreboard({"A": Player()}, **more)])
def test_a_part_takes_a_layout_and_frees_itself(make):
    before, part = live_widgets(), make(layout={"width": "260px"})
    assert part.layout.width == "260px"
    part.close()
    part.close()
    assert live_widgets() == before


@pytest.mark.parametrize(
    "make",
    [
        lambda: HandPicker(hands=4),
        lambda: HandPicker(value="well"),
        lambda: HandPicker(disabeld=True),
        lambda: Scoreboard([Player()]),
        lambda: Scoreboard({"Ada": 3}),
    ],
)
def test_a_refusal_leaves_no_widget_behind(make):
    before = live_widgets()
    with pytest.raises((TypeError, ValueError, TraitError)):
        make()
    assert live_widgets() == before


def test_a_game_is_made_of_the_parts_which_share_its_bridge():
    game = RpsGame()
    picker = find(game, "rps-hands")
    picker.click("rock")
    assert (len(game.history), picker.value) == (1, Rps.ROCK)
    assert isinstance(find(game, "rps-scoreboard"), Scoreboard)
    assert len(find_all(game, "rps-bridge")) == 1
    game.close()
