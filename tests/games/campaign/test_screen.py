import pytest

from rps_widgets import Campaign, IllegalAction, Match, SaveError
from tests.engine.games import edited
from tests.screens import click, clicks, live_widgets, markup, overhear, push, tell, toast, words


def begin(game):
    for name in ("introduce", "start", "next"):
        push(game, name)
    return game


def throw(game, hand):
    push(game, f"pick:{hand}")
    push(game, "go")


@pytest.fixture
def game():
    game = begin(Campaign(seed=1, autosave=True))
    yield game
    game.close()


def test_the_scenes_come_in_order_and_the_settings_count():
    game = Campaign(seed=1)
    assert "Five hands. Five colleagues." in words(game)
    push(game, "introduce")
    push(game, "set:difficulty:hard")
    assert "How to play" in words(game)
    push(game, "start")
    assert "Health 80 Damage 14 Strength Paper" in words(game)
    push(game, "next")
    assert "Your health 100" in words(game)


def test_a_double_click_on_go_is_one_round(game):
    push(game, "pick:rock")
    (go,) = [name for name in clicks(game) if name.startswith("go")]
    for name in (go, "pick:paper", go):
        click(game, name)
    assert len(game.view.run.throws) == 1
    assert toast(game) == ""


def test_go_without_a_hand_says_what_to_do(game):
    push(game, "go")
    assert toast(game) == "Pick a hand first."


def test_a_second_tap_on_the_picked_hand_is_go(game):
    for name in ("pick:rock", "pick:paper", "pick:paper"):
        push(game, name)
    assert [yours for yours, _ in game.view.run.throws] == [1]


@pytest.mark.parametrize("difficulty", ["easy", "normal", "hard"])
def test_only_easy_tells_the_habit_before_the_fight(difficulty):
    game = begin(Campaign(difficulty=difficulty))
    assert ("whatever you just did" in words(game)) == (difficulty == "easy")
    assert ("Clue: " in words(game)) == (difficulty != "easy")


def test_a_lost_run_shows_the_last_blow_and_try_again_starts_another(game):
    while game.view.run.health:
        health = game.view.run.health
        game.play("lizard" if game.view.run.throws[-1:] == ((0, 0),) else "rock")
    assert f"took your last {health} health" in words(game)
    push(game, "again")
    assert "Meet the Intern" in words(game)
    assert game.view.run.throws == ()


def test_the_rules_open_over_the_game_and_lose_nothing(game):
    throw(game, "rock")
    before = markup(game)
    assert "Settings: full rules, normal" in words(game)
    push(game, "rules")
    assert "go" not in [name.partition("@")[0] for name in clicks(game)]
    push(game, "back")
    assert markup(game) == before


def test_each_result_is_acted_out_and_a_win_names_who_is_next():
    game, seen = begin(Campaign(difficulty="easy", seed=1)), set()
    while "Next opponent" not in words(game):
        throw(
            game, "paper" if seen >= {"loss", "draw"} and len(game.view.run.throws) % 2 else "rock"
        )
        seen |= {n for n in ("win", "draw", "loss") if f"rps-hands-met rps-{n}" in markup(game)}
        if "rps-hands-met rps-draw" in markup(game):
            assert "Draw! Try again" in words(game)
        assert ("rps-blinking" in markup(game)) == ("rps-hands-met rps-loss" in markup(game))
    assert seen == {"win", "draw", "loss"}
    assert "You beat the Intern!" in words(game)
    assert "is the knockout. Next is the Salaryman." in words(game)


def test_restart_loses_nothing_until_a_new_game_starts(game):
    throw(game, "rock")
    before = game.view
    push(game, "restart")
    push(game, "continue")
    assert game.view == before
    for name in ("restart", "introduce", "start", "answer:other"):
        push(game, name)
    assert game.view.run.throws == ()


def test_a_saved_game_plays_on_as_the_unbroken_one(game, tmp_path):
    throw(game, "rock")
    game.save(tmp_path / "run.json")
    other = Campaign(rules="original")
    other.load(str(tmp_path / "run.json"))
    for screen in (game, other):
        throw(screen, "spock")
    assert markup(other).replace(other._table.id, game._table.id) == markup(game)


def test_a_bad_save_leaves_the_running_game_untouched(game, tmp_path):
    throw(game, "rock")
    push(game, "pick:paper")
    before = markup(game)
    data = edited(Match.start("campaign"), lambda save: save["state"]["run"].update(health=900))
    (tmp_path / "bad.json").write_bytes(data)
    with pytest.raises(SaveError, match="health"):
        game.load(tmp_path / "bad.json")
    tell(game, [memoryview(data)], upload="run.json")
    assert toast(game).startswith("“run.json” holds an impossible game: its health")
    assert markup(game) == before


def test_a_save_of_another_game_is_refused_by_name(game, tmp_path):
    Match.start("duel").save(tmp_path / "duel.json")
    with pytest.raises(SaveError, match="another game: Duel, not Janken Bossu"):
        game.load(tmp_path / "duel.json")


def test_the_browser_is_told_each_turn_and_forgets_a_finished_game(game):
    tell(game, recall="")
    sent = overhear(game)
    throw(game, "rock")
    (message,) = sent
    reloaded = Campaign(autosave=True)
    tell(reloaded, recall=message["text"])
    push(reloaded, "continue")
    assert reloaded.view == game.view
    while game.view.run.health and game.view.run.opponent_health:
        game.play("rock")
    assert sent[-1]["text"] == ""


def test_a_remembered_game_that_cannot_be_opened_is_explained_and_kept():
    game = Campaign(autosave=True)
    sent = overhear(game)
    tell(game, recall='{"format": "rps_widgets save", "version": 99}')
    assert "newer version" in toast(game)
    assert "continue" not in clicks(game)
    assert sent == []


def test_a_game_in_a_cell_leaves_the_browsers_storage_alone():
    game = Campaign()
    sent = overhear(game)
    game.play("rock")
    assert sent == []


def test_closing_frees_every_widget_and_a_bad_argument_makes_none():
    before = live_widgets()
    with pytest.raises(ValueError, match="brutal"):
        Campaign(difficulty="brutal")
    game = begin(Campaign())
    with pytest.raises(IllegalAction, match="choose rock"):
        game.play("well")
    game.close()
    assert live_widgets() == before


def test_an_item_shows_its_message_while_a_hand_stays_picked(game):
    match = Match.start("campaign", 1)
    while "hr" not in match.view(0).run.items:
        match.submit(0, match.hint(0))
    tell(game, [match.to_json().encode()], upload="save.json")
    for name in ("answer:other", "next", "pick:rock", "use:hr"):
        push(game, name)
    assert "HR! The next hit on you is blocked." in words(game)
    assert game._bridge.news.startswith("HR! The next hit")
    push(game, "go")
    assert game.view.run.clash.yours == 0
