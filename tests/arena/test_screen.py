from contextlib import closing

import pytest
from ipywidgets import Dropdown, IntSlider

from rps_widgets import Arena, RpsGame, bots
from tests.screens import click, find, live_widgets, press, send, tell, toast, walk
from tests.support import wait_until

PAPER = "def play(mine, theirs): return 'paper'"
SECOND_ROUND_HANG = "def play(mine, theirs):\n    while mine: pass\n    return 'paper'"


@pytest.fixture
def new_arena():
    before, arenas = live_widgets(), []
    yield lambda *entrants: arenas.append(Arena(*entrants, seed=1)) or arenas[-1]
    for arena in arenas:
        arena.close()
    assert live_widgets() == before


def dropdown(arena, caption):
    return next(w for w in walk(arena) if isinstance(w, Dropdown) and w.description == caption)


def status(arena):
    return find(arena, "rps-status").value


def run(arena):
    press(arena, "Run")
    wait_until(lambda: not status(arena).startswith("Playing"))
    assert toast(arena) == ""
    return arena.results


def test_the_chosen_bots_play_and_a_rerun_reads_the_files_again(new_arena, folder):
    arena = new_arena(folder({"ada.py": PAPER}))
    press(arena, "Run")
    assert toast(arena) == "Choose at least two bots."
    click(arena, str(1 + bots.names().index("constant")))
    assert run(arena).margin("ada", "constant") == 300
    assert status(arena) == "First place: ada"

    folder({"ada.py": PAPER.replace("paper", "scissors")})
    dropdown(arena, "Throws").value = 100
    assert run(arena).margin("ada", "constant") == -100


def test_a_replay_shows_each_round_from_either_side(new_arena):
    arena = new_arena({"ada": lambda mine, theirs: len(mine) % 3, "<bob>": "constant"})
    run(arena)
    for view in ("Heat map", "Replay"):
        press(arena, view)
    dropdown(arena, "Bot").value = "ada"
    press(arena, "Next")
    assert "Round 2</b>ada&#39;s paper beats rock<b>1 : 0" in find(arena, "rps-replay-story").value
    dropdown(arena, "Against").value = "ada"
    next(w for w in walk(arena) if isinstance(w, IntSlider)).value = 300
    assert (
        "&lt;bob&gt;&#39;s rock beats scissors<b>100 : 100" in find(arena, "rps-replay-story").value
    )


def test_stop_ends_a_run_and_a_second_click_on_run_starts_none(new_arena, folder):
    arena = new_arena(folder({"ada.py": PAPER, "bob.py": SECOND_ROUND_HANG}))
    press(arena, "Run")
    press(arena, "Run")
    press(arena, "Stop")
    wait_until(lambda: status(arena) == "Stopped.")
    assert arena.results is None


def test_a_tournament_of_forfeits_still_tells_why(new_arena):
    arena = new_arena([lambda mine, theirs: None, "cycle"])
    run(arena)
    assert status(arena) == "No match counted."
    assert "it returned None" in find(arena, "rps-table").value


def test_a_submission_that_is_played_by_hand_cannot_hang_the_kernel(new_arena, folder):
    arena = new_arena(folder({"bob.py": SECOND_ROUND_HANG}))
    press(arena, "Play")
    (game,) = [widget for widget in walk(arena) if isinstance(widget, RpsGame)]
    game.reset()  # asks the bot again, which must not count as a round
    click(game, "scissors")
    click(game, "scissors")
    assert [(played["result"], played["opponent"]) for played in game.history] == [("win", "bob")]
    assert "bob.py, line 2: out of time in round 2 against you" in toast(game)


def test_a_browser_can_ask_for_no_other_bot_and_no_more_work(new_arena):
    arena = new_arena()
    for name in ("None", "0", "1", "-1", "99", "/etc", "print(1)"):
        click(arena, name)
    throws = dropdown(arena, "Throws")
    send(throws, method="update", state={"value": 10**5, "_options_labels": ["100000"] * 9})
    send(throws, method="update", state={"index": 8})
    results = run(arena)
    assert sorted(results.head_to_head) == sorted(bots.names()[:2])
    assert len(results.moves(*results.head_to_head)) <= 1000


def after_a_reload(arena, new):
    tell(new, recall_tab=arena._bridge._tab_text)
    wait_until(lambda: new._bridge._tab_text and status(new).startswith("First place"))
    with new._lock:
        return new.results


def test_a_reload_brings_back_the_same_results_and_line_up():
    with closing(Arena()) as arena, closing(Arena()) as reloaded:
        tell(arena, recall_tab="")
        for name in ("None", *(str(bots.names().index(bot)) for bot in ("random", "markov"))):
            click(arena, name)
        dropdown(arena, "Hands").value = 5
        moves = run(arena).moves("random", "markov")
        wait_until(lambda: arena._bridge._tab_text)
        assert after_a_reload(arena, reloaded).moves("random", "markov") == moves
        assert (dropdown(reloaded, "Hands").value, toast(reloaded)) == (5, "")


def test_a_reload_says_so_if_a_bot_has_changed_since(new_arena, folder):
    arena = new_arena(folder({"ada.py": PAPER}))
    tell(arena, recall_tab="")
    click(arena, str(1 + bots.names().index("constant")))
    run(arena)
    wait_until(lambda: arena._bridge._tab_text)
    reloaded = new_arena(folder({"ada.py": PAPER.replace("paper", "scissors")}))
    assert after_a_reload(arena, reloaded).margin("ada", "constant") == -300
    assert toast(reloaded).startswith("These results differ from those before the reload")


@pytest.mark.parametrize(
    "kept", ["{", '{"bots":["random","markov"],"throws":999999,"repeats":2,"hands":3,"seed":1}']
)
def test_a_tab_cannot_ask_for_a_run_that_is_not_on_offer(new_arena, kept):
    arena = new_arena()
    tell(arena, recall_tab=kept)
    assert (status(arena), toast(arena)) == ("", "")
