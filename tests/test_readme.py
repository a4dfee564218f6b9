from tests.support import example_in


def test_the_first_example_links_a_menu_and_a_game_both_ways():
    names = {}
    exec(example_in("../README.md"), names)
    game, menu = names["game"], names["menu"]
    menu.value = "hard"
    game.play("rock")
    assert game.history[0]["opponent"] == "champion"
    game.opponent = "normal"
    assert menu.value == "normal"
    game.close()
