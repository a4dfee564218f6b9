import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ipywidgets import HBox, Image, Label, VBox

from rps_widgets import Rps, RpsGame
from rps_widgets.common.assets import picture
from tests.screens import (
    click,
    find,
    find_all,
    live_widgets,
    overhear,
    press,
    send,
    tell,
    toast,
    walk,
)


def scores(game):
    shown = [label.value for label in find_all(game, "rps-score")]
    assert shown == [str(game.human.score), str(game.computer.score)]
    return game.human.score, game.computer.score


def chosen(game):
    marks = game._bridge.live_attributes
    return [
        marks[f".rps-{hand}"]["aria-current"] == "true" for hand in ("rock", "paper", "scissors")
    ]


def fail(_change):
    raise KeyError("my mistake")


def test_the_labels_stand_in_the_classic_order(new_game):
    assert [widget.value for widget in walk(new_game()) if isinstance(widget, Label)][:8] == [
        "Play Rock, Paper, Scissors!",
        "Choose your method of destruction:",
        "Computer chooses:",
        "",
        "Your Score:",
        "0",
        "Computer Score:",
        "0",
    ]


def test_each_hand_is_an_image_in_its_own_hbox(new_game):
    borders = find_all(new_game(), "rps-move")
    assert [(type(box), *map(type, box.children)) for box in borders] == [(HBox, Image)] * 3
    assert [box.children[0].value for box in borders] == [picture(str(hand)) for hand in Rps]


@pytest.mark.parametrize(
    ("move", "verdict", "score", "borders"),
    [
        ("rock", "It's a Tie!", (0, 0), [True, False, False]),
        ("paper", "Player Wins!", (1, 0), [False, True, False]),
        ("scissors", "Computer Wins!", (0, 1), [False, False, True]),
    ],
)
def test_a_click_plays_a_round(new_game, move, verdict, score, borders):
    game = new_game()
    click(game, "rock")
    click(game, move)
    assert find(game, "rps-result").value == verdict
    assert find(game, "rps-reply").value == picture("rock")
    assert (scores(game), chosen(game)) == (score, borders)
    assert (str(game.human), str(game.computer)) == (move, "rock")


def test_by_default_the_computer_throws_each_hand_equally_often():
    game = RpsGame(seed=1)
    for _ in range(3000):
        game.play("rock")
    counts = Counter(record["computer"] for record in game.history)
    game.close()
    assert all(900 < counts[str(hand)] < 1100 for hand in Rps)


def test_reset_restores_everything(new_game):
    game = new_game()
    game.play("paper")
    game.play("scissors")
    press(game, "Reset")
    assert (scores(game), chosen(game), game.history) == ((0, 0), [False] * 3, [])
    assert find(game, "rps-reply").value == picture("question")
    assert find(game, "rps-result").value == ""
    assert game.human.move is game.computer.move is None


@given(st.lists(st.sampled_from(["rock", "paper", "scissors", "Reset", "Easy", "Normal", "well"])))
def test_the_scores_always_agree_with_the_history(actions):
    game = RpsGame(seed=2)
    for action in actions:
        (press if action.istitle() else click)(game, action)
    results = Counter(record["result"] for record in game.history)
    assert scores(game) == (results["win"], results["loss"])
    game.close()


def test_the_labels_follow_the_players(new_game):
    game = new_game()
    game.computer.score = 41
    assert scores(game) == (0, 41)


@pytest.mark.parametrize("forged", ["999", "abc", "-1", ""])
def test_a_browser_cannot_set_the_score(new_game, forged):
    game = new_game()
    game.play("paper")
    send(find_all(game, "rps-score")[0], method="update", state={"value": forged})
    assert scores(game) == (1, 0)


@pytest.mark.parametrize("content", [None, "rock", [], {}, {"click": 1}, {"click": "lizard"}])
def test_a_strange_message_plays_no_round(new_game, content):
    game = new_game()
    send(find(game, "rps-bridge"), method="custom", content=content)
    assert game.history == []


def test_two_games_are_independent(new_game):
    game, other = new_game(), new_game()
    click(game, "paper")
    assert (scores(game), scores(other), chosen(other)) == ((1, 0), (0, 0), [False] * 3)


def test_rounds_from_several_threads_all_count(new_game):
    game = new_game()
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(game.play, ["paper"] * 400))
    assert scores(game) == (400, 0)


@pytest.mark.parametrize("trait", ["score", "move"])
def test_an_observers_error_is_shown_and_logged_and_scores_nothing(new_game, caplog, trait):
    game = new_game()
    click(game, "scissors")
    game.human.observe(fail, trait)
    click(game, "paper")
    assert "KeyError: 'my mistake'" in toast(game)
    assert caplog.records[-1].exc_info[0] is KeyError
    assert (scores(game), len(game.history), str(game.human)) == ((0, 1), 1, "scissors")
    assert find(game, "rps-result").value == "Computer Wins!"

    game.human.unobserve(fail, trait)
    click(game, "paper")
    assert (scores(game), toast(game)) == ((1, 1), "")


def test_an_error_during_reset_leaves_the_game_as_it_was(new_game):
    game = new_game()
    game.play("paper")
    game.play("scissors")
    game.computer.observe(fail, "score")
    press(game, "Reset")
    assert (scores(game), len(game.history)) == ((1, 1), 2)
    assert "my mistake" in toast(game)


def test_an_opponent_that_calls_exit_does_not_end_the_kernel(new_game):
    game = new_game(lambda mine, theirs: sys.exit("bye"))
    click(game, "rock")
    assert "SystemExit: bye" in toast(game)


def test_an_observer_may_reset_the_game_at_a_winning_score(new_game):
    game = new_game()
    game.human.observe(lambda change: change.new == 2 and game.reset(), "score")
    for _ in range(3):
        game.play("paper")
    assert (scores(game), len(game.history)) == ((1, 0), 1)


def test_an_observer_may_close_the_game():
    before, game = live_widgets(), RpsGame("constant")
    game.human.observe(lambda _: game.close(), "score")
    game.play("paper")
    assert (game.human.score, live_widgets()) == (1, before)


def test_an_observer_cannot_play_inside_a_round(new_game):
    game = new_game()
    game.human.observe(lambda _: game.play("paper"), "score")
    with pytest.raises(RuntimeError, match="inside another round"):
        game.play("paper")
    assert (scores(game), game.history) == ((0, 0), [])


def test_close_frees_every_widget_after_500_rounds():
    before, game = live_widgets(), RpsGame()
    for number in range(500):
        game.play(Rps(number % 3))
        if number % 100 == 0:
            press(game, "Why did it throw that?")
    game.close()
    game.close()
    assert live_widgets() == before


def test_exit_ends_the_game_until_play_again():
    before, game = live_widgets(), RpsGame("constant")
    bridge = find(game, "rps-bridge")
    game.play("paper")
    press(game, "Exit")
    send(bridge, method="custom", content={"click": "paper"})  # it was already on its way
    assert find(game, "rps-goodbye").value == "Goodbye!\nThanks for playing.\nYou 1, computer 0."
    assert (game.human.score, len(game.history)) == (1, 1)
    with pytest.raises(RuntimeError, match="this game has ended"):
        game.play("rock")
    heard = []
    game.human.observe(lambda change: heard.append(change.new), "score")
    game.rounds = 1
    press(game, "Play again")
    click(game, "paper")
    assert game.over
    assert (heard, scores(game), find_all(game, "rps-goodbye")) == ([0, 1], (1, 0), [])
    game.close()
    assert live_widgets() == before


def test_a_layout_can_hold_the_game_and_its_repr_is_stable(new_game):
    with closing(VBox([new_game()])) as layout:
        assert repr(layout) == "VBox(children=(RpsGame(),))"


def test_a_study_hears_every_round_with_its_times_and_ends_by_itself():
    game, heard = RpsGame("constant", rounds=5), []
    game.on_round(heard.append)
    game.play("rock")
    for waited in (640, "soon", -1, True, 5):
        tell(game, click="rock", waited=waited)
    assert [record["reaction_ms"] for record in heard] == [None, 640, None, None, None]
    assert datetime.fromisoformat(heard[0]["time"]) <= datetime.now(UTC)
    assert game.history[4] == {key: heard[4][key] for key in list(heard[4])[:5]}
    assert (game.over, find(game, "rps-prompt").value) == (
        True,
        "The game is over. You 0, computer 0.",
    )
    sent = overhear(game)
    game._controls._download()
    assert sent[0]["content"].splitlines()[2] == f"2,rock,rock,tie,constant,{heard[1]['time']},640"
    with pytest.raises(RuntimeError, match="all 5 rounds"):
        game.play("rock")
    game.reset()
    assert not game.over
    game.close()


@pytest.mark.parametrize("rounds", [0, True, "5"])
def test_rounds_must_be_a_count(rounds):
    with pytest.raises(ValueError, match="rounds must be"):
        RpsGame(rounds=rounds)
