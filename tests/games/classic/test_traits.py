import json

import pytest
from ipywidgets import Dropdown, IntSlider
from traitlets import HasTraits, List, TraitError, dlink, link

from rps_widgets import RpsGame
from tests.games.classic.test_opponent import pressed_level
from tests.screens import click, find, find_all, live_widgets, press


def test_the_opponent_is_linked_both_ways_and_kept_as_given(new_game):
    game, dropdown = new_game(), Dropdown(options=["Cycle", "easy", "hard"])
    link((dropdown, "value"), (game, "opponent"))
    game.play("rock")
    assert (game.opponent, pressed_level(game)) == ("Cycle", "cycle")
    press(game, "Easy")
    game.play("rock")
    assert dropdown.value == "easy"
    assert [record["opponent"] for record in game.history] == ["cycle", "win-stay-lose-shift"]


def test_a_limit_ends_and_reopens_a_game_under_way(new_game):
    game, slider, heard = new_game(), IntSlider(5, min=1), []
    link((slider, "value"), (game, "rounds"))
    game.observe(lambda change: heard.append(change.new), "over")
    for _ in range(3):
        game.play("paper")
    slider.value = 2
    assert find(game, "rps-prompt").value == "The game is over. You 3, computer 0."
    game.rounds, game.first_to = 9, 4
    assert (slider.value, find(game, "rps-prompt").value) == (9, "First to 4. Choose your hand:")
    game.computer.score = 4
    assert heard == [True, False, True]


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("opponent", "champ", "champion"),
        ("opponent", None, "a bot's name"),
        ("rounds", 0, "from 1 up"),
        ("first_to", True, "from 1 up"),
        ("controls", "reset", "must be a list"),
        ("controls", None, "must be a list"),
        ("controls", ["rest"], "'levels'"),
        ("words", {"titel": ""}, "choose from rock, .* title"),
        ("words", {"title": 3}, "must be a text"),
        ("words", {"round": "{runde}"}, "Round {round}"),
        ("history", [], "read-only"),
        ("over", True, "read-only"),
        ("result", "win", "read-only"),
    ],
)
def test_a_bad_value_raises_and_changes_nothing(new_game, name, value, cause):
    game = new_game()
    before = getattr(game, name), live_widgets()
    with pytest.raises(TraitError, match=cause):
        setattr(game, name, value)
    assert (getattr(game, name), live_widgets()) == before
    game.play("paper")
    assert game.result == "win"


def test_controls_come_and_go_and_leave_no_widget():
    before, game = live_widgets(), RpsGame("constant", controls=["reset"], layout={"width": "9em"})
    parts = ("rps-title", "rps-reset", "rps-exit", "rps-switch", "rps-insights")
    assert [len(find_all(game, part)) for part in parts] == [0, 1, 0, 0, 0]
    game.play("paper")
    game.controls = ("title", "panel")
    assert [len(find_all(game, part)) for part in parts] == [1, 0, 0, 0, 1]
    click(game, "paper")
    assert [score.value for score in find_all(game, "rps-score")] == ["2", "0"]
    game.close()
    assert live_widgets() == before


def test_the_panel_is_a_trait(new_game):
    game = new_game(panel_open=True)
    assert find_all(game, "rps-insights-content")
    press(game, "Why did it throw that?")
    assert (game.panel_open, find_all(game, "rps-insights-content")) == (False, [])


def test_the_results_fire_after_a_round_and_a_reset_and_always_agree(new_game):
    game, heard = new_game(rounds=2), []
    game.play("rock")
    first = game.history
    game.observe(
        lambda change: heard.append((change.name, change.old, change.new, game.over)),
        ["history", "result", "over"],
    )
    game.play("paper")
    both = game.history
    game.reset()
    assert (len(first), len(json.loads(json.dumps(both)))) == (1, 2)
    assert heard == [
        ("history", first, both, True),
        ("result", "tie", "win", True),
        ("over", False, True, True),
        ("history", both, [], False),
        ("result", "win", None, False),
        ("over", True, False, False),
    ]


def test_a_link_hands_on_every_round(new_game):
    class Chart(HasTraits):
        data = List()

    game, chart, heard = new_game(), Chart(), []
    dlink((game, "history"), (chart, "data"))
    chart.observe(lambda change: heard.append(change.new), "data")
    for _ in range(3):
        game.play("rock")
    game.rounds = 9
    assert list(map(len, heard)) == [1, 2, 3]


def test_a_round_callback_can_be_removed(new_game):
    game, heard = new_game(), []
    game.on_round(heard.append)
    game.play("rock")
    game.on_round(heard.append, remove=True)
    game.play("rock")
    assert len(heard) == 1


@pytest.mark.parametrize("side", ["human", "computer"])
def test_a_reset_by_an_observer_of_a_move_leaves_nothing_of_the_round(new_game, side):
    game = new_game()
    getattr(game, side).observe(lambda change: change.new and game.reset(), "move")
    game.play("paper")
    assert (game.history, game.human.score, game.computer.move) == ([], 0, None)


def test_new_words_or_another_opponent_do_not_redraw_the_hands(new_game):
    game = new_game()
    down_to_the_hands = game.children[:3]
    assert find(game, "rps-hands") in down_to_the_hands
    game.words, game.opponent = {"title": "Los!"}, "friend"
    assert (game.children[:3], find(game, "rps-title").value) == (down_to_the_hands, "Los!")
