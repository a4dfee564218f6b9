import pytest

from tests.screens import click, find, find_all, walk


def on_screen(game):
    """Return all that the browser knows of a game, but for the widgets' ids."""
    ids = ("children", "layout", "style", "bridge_id")
    return [
        {key: value for key, value in widget.get_state().items() if key not in ids}
        for widget in walk(game)
    ]


@pytest.mark.parametrize("throws", [("rock", "paper"), ("key-A", "key-S"), ("key-J", "key-L")])
def test_the_first_throw_leaves_no_trace(new_game, throws):
    games = [new_game("friend") for _ in throws]
    for game, throw in zip(games, throws, strict=True):
        game.play("rock")
        game.play("rock")
        click(game, throw)
        assert (str(game.human), str(game.computer), len(game.history)) == ("rock", "rock", 1)
        assert find(game, "rps-result").value == ""
    assert on_screen(games[0]) == on_screen(games[1])


def test_taps_take_turns(new_game):
    game = new_game("friend", first_to=1, words={"player_2": "Bo"})
    click(game, "rock")
    assert find(game, "rps-prompt").value == "Player 1 has thrown. Now Bo:"
    click(game, "paper")
    assert (find(game, "rps-result").value, game.over) == ("Bo Wins!", True)
    assert game.history == [
        {"round": 1, "human": "rock", "computer": "paper", "result": "loss", "opponent": "friend"}
    ]


def test_either_player_may_press_first_and_only_the_first_press_counts(new_game):
    game = new_game("friend")
    for key in "LJA" + "SDJ":
        click(game, f"key-{key}")
    throws = [(record["human"], record["computer"]) for record in game.history]
    assert throws == [("rock", "scissors"), ("paper", "rock")]


def test_a_reset_or_another_opponent_drops_the_hidden_throw(new_game):
    game = new_game("friend")
    game.play("rock")
    game.reset()
    game.play("paper")
    assert game.history == find_all(game, "rps-switch") == []
    game.opponent = "constant"
    click(game, "key-A")
    game.play("scissors")
    assert ([record["human"] for record in game.history], game.result) == (["scissors"], "loss")
    assert find_all(game, "rps-switch")
    assert not find_all(game, "rps-friend-keys")


def test_two_players_of_one_name_have_a_score_each(new_game):
    game = new_game("friend", words={"player_1": "Ada", "player_2": "Ada"})
    assert len(find_all(game, "rps-score")) == 2
