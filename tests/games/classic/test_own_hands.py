"""The classic game with one's own hands, a score to reach, or a bot's file."""

import psutil
import pytest

from rps_widgets import RpsGame, bots
from tests.hand_sets import ELEMENTS, FIFTEEN, HEAVY
from tests.runner.files import bot, write
from tests.screens import click, find, markup, press, words


def test_a_score_is_the_points_won_and_first_to_ends_the_game(new_game):
    game = new_game(lambda mine, theirs: "scissors", hands=HEAVY, first_to=3)
    game.play("rock")
    game.play("paper")
    assert (game.human.score, game.computer.score, game.over) == (2, 1, False)
    game.play("rock")
    assert find(game, "rps-prompt").value == "The game is over. You 4, computer 1."
    with pytest.raises(RuntimeError, match="a score has reached 3"):
        game.play("rock")
    press(game, "Why did it throw that?")
    assert "You lead by 3." in words(game)
    assert "Rock beats scissors for 2 points" in words(game)
    game.reset()
    assert not game.over


def test_any_name_is_text_and_can_be_clicked(new_game):
    game = new_game("markov", hands=FIFTEEN)
    press(game, "Why did it throw that?")
    for hand in range(15):
        click(game, f"hand-{hand}")
    assert tuple(record["human"] for record in game.history) == FIFTEEN.names
    assert "<b>x" not in markup(game)


def test_a_bot_for_other_hands_is_refused():
    with pytest.raises(ValueError, match="the game's own `hands`"):
        RpsGame(bots.create("markov"), hands=ELEMENTS)


def test_a_file_is_confined_starts_again_on_reset_and_ends_with_the_game(tmp_path):
    write(tmp_path, {"ada.py": bot("return theirs[-1] if theirs else 'water'"), "empty.py": ""})
    before = psutil.Process().children()
    game = RpsGame(str(tmp_path / "ada.py"), hands=ELEMENTS)
    for _ in range(2):
        game.reset()
        game.play("fire")
        game.play("grass")
        assert [(record["opponent"], record["computer"]) for record in game.history] == [
            ("ada", "water"),
            ("ada", "fire"),
        ]
    game.close()
    for file, options, cause in (
        ("empty.py", {}, "no bot"),
        ("ada.py", {"first_to": 0}, "first_to"),
    ):
        with pytest.raises(ValueError, match=cause):
            RpsGame(tmp_path / file, **options)
    assert psutil.Process().children() == before
