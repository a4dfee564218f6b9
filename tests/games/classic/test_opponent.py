import numpy as np
import pandas as pd
import pytest

from rps_widgets import Rps, RpsGame, bots
from tests.screens import click, find, find_all, live_widgets, press, toast


def replies(game, moves):
    for move in moves:
        game.play(move)
    return [record["computer"] for record in game.history]


def pressed_level(game):
    attributes = find(game, "rps-bridge").steady_attributes
    (selector,) = [key for key, value in attributes.items() if value == {"aria-pressed": "true"}]
    return find(game, selector[1:]).description


@pytest.mark.parametrize("hands", [3, 5])
@pytest.mark.parametrize("name", bots.names())
def test_a_name_plays_as_the_bot_with_that_seed_also_after_a_reset(new_game, name, hands):
    moves = ["rock", "rock", "paper", "scissors"] * 5
    expected = replies(new_game(bots.create(name, hands, seed=3), hands=hands), moves)
    game = new_game(name, hands=hands, seed=3)
    assert replies(game, moves) == expected
    game.reset()
    assert replies(game, moves) == expected


def test_a_function_gets_its_own_moves_then_the_persons(new_game):
    calls = []

    def mirror(mine, theirs):
        calls.append((list(mine), list(theirs)))
        return theirs[-1] if theirs else "rock"

    assert replies(new_game(mirror), ["paper", "scissors"]) == ["rock", "paper"]
    assert calls == [([], []), (["rock"], ["paper"]), (["rock", "paper"], ["paper", "scissors"])]


@pytest.mark.parametrize("answer", ["paper", " PAPER\n", Rps.PAPER, 1, np.int64(1)])
def test_a_move_may_be_a_name_a_hand_or_a_number(new_game, answer):
    assert replies(new_game(lambda mine, theirs: answer), ["rock"]) == ["paper"]


@pytest.mark.parametrize(
    ("strategy", "cause"),
    [
        (lambda mine, theirs: None, "must `return` a move"),
        (lambda mine, theirs: "spock", "'spock' is not a move"),
        (lambda mine, theirs: 3, "a number from 0 to 2"),
        (lambda mine, theirs: True, "is not a move"),
        (lambda mine, theirs: theirs[-1], "IndexError"),
        (lambda mine, theirs: mine.append("rock"), "read-only"),
        (lambda: "rock", "takes 0 positional arguments"),
    ],
)
def test_a_faulty_function_is_named_under_the_game(new_game, strategy, cause):
    game = new_game(strategy)
    click(game, "rock")
    assert cause in toast(game)
    assert (game.human.score, game.computer.score, game.history) == (0, 0, [])


def test_an_error_in_picking_spoils_the_coming_round_and_not_the_last(new_game):
    game = new_game(lambda mine, theirs: ["rock"][len(mine)])
    game.play("paper")
    with pytest.raises(IndexError):
        game.play("paper")
    assert (game.human.score, len(game.history)) == (1, 1)


def test_an_error_in_observing_leaves_the_scores(new_game):
    class Forgetful:
        def choose(self):
            return 0

        def observe(self, own, other):
            raise OSError("no memory")

    game = new_game(Forgetful())
    click(game, "paper")
    assert (game.human.score, game.history) == (0, [])
    assert "no memory" in toast(game)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"opponent": "champ"}, "champion"),
        ({"opponent": 7}, "a bot's name or file, a function"),
        ({"opponent": dict}, "pass an instance"),
        ({"opponent": bots.create("random", hands=5)}, "plays 5 hands and the game has 3"),
        ({"hands": 4}, "3 or 5"),
        ({"oponent": "random"}, "oponent"),
    ],
)
def test_a_bad_argument_names_its_cause_and_leaves_no_widget(options, cause):
    before = live_widgets()
    with pytest.raises((TypeError, ValueError), match=cause):
        RpsGame(**options)
    assert live_widgets() == before


def test_five_hands_have_five_pictures_and_their_own_rules(new_game):
    game = new_game(hands=5)
    click(game, "spock")
    click(game, "lizard")
    assert len(find_all(game, "rps-move")) == 5
    assert [record["result"] for record in game.history] == ["win", "loss"]


@pytest.mark.parametrize(
    ("opponent", "level"),
    [("random", "Normal"), (" Champion", "Hard"), ("easy", "Easy"), ("markov", "markov")],
)
def test_the_switch_shows_the_opponent(new_game, opponent, level):
    assert pressed_level(new_game(opponent)) == level


def test_the_switch_changes_the_opponent_and_loses_nothing(new_game):
    game = new_game()
    for level in ("Easy", "Normal", "Hard", "constant"):
        press(game, level)
        assert pressed_level(game) == level
        game.play("paper")
    played = [record["opponent"] for record in game.history]
    assert played == ["win-stay-lose-shift", "random", "champion", "constant"]


def test_the_history_is_a_copy_that_pandas_accepts(new_game):
    game = new_game()
    replies(game, ["paper", "rock"])
    game.history.clear()
    assert pd.DataFrame(game.history).to_dict("list") == {
        "round": [1, 2],
        "human": ["paper", "rock"],
        "computer": ["rock", "rock"],
        "result": ["win", "tie"],
        "opponent": ["constant", "constant"],
    }
