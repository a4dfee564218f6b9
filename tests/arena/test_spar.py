"""A practice match runs in the caller's own process."""

import random
import traceback

import pytest
from IPython.core.interactiveshell import InteractiveShell

from rps_widgets import spar, tournament
from tests.runner.files import bot, write


def dice(mine, theirs):
    return random.choice(["rock", "paper", "scissors"])


def test_prints_show_and_the_result_has_pictures_and_a_plot(capsys):
    match = spar(lambda mine, theirs: print(theirs) or "paper", "cycle", throws=3)
    assert capsys.readouterr().out == "[]\n['rock']\n['rock', 'paper']\n"
    assert (match.margin, match.moves[2]) == (0, ("paper", "scissors"))
    assert match._repr_html_().count('role="img"') == 7


def test_an_error_is_raised_with_the_bots_own_frame_and_the_moves_before_it():
    def play(mine, theirs):
        return {"rock": "paper"}[theirs[-1]] if theirs else "rock"

    with pytest.raises(KeyError) as caught:
        spar(play, "cycle")
    assert [frame.name for frame in traceback.extract_tb(caught.tb)][1:] == ["spar", "play"]
    assert caught.value.__context__ is None
    assert caught.value.__notes__[0].startswith("That was in round 3 against cycle. That key")
    assert caught.value.__notes__[2] == "theirs = ['rock', 'paper']"


def test_debug_stops_in_the_bot_with_its_variables(capsys, monkeypatch):
    commands = iter(["p len(theirs) * 111", "q"])
    monkeypatch.setattr("builtins.input", lambda _prompt="": next(commands))
    shell = InteractiveShell.instance()
    try:
        shell.run_cell("def play(mine, theirs):\n    return 1 // (3 - len(theirs))")
        shell.run_cell("from rps_widgets import spar\nspar(play, 'cycle')")
        assert "formats.py" not in capsys.readouterr().out
        shell.run_cell("%debug")
    finally:
        InteractiveShell.clear_instance()
    assert "333" in capsys.readouterr().out


def test_a_seed_gives_the_first_match_of_grading_and_leaves_random_as_it_was():
    before = random.getstate()
    moves = spar(dice, "markov", throws=50, seed=4).moves
    assert random.getstate() == before
    assert moves == tournament([dice], against="markov", throws=50, seed=4).moves("dice", "markov")


def test_a_file_plays_with_its_helper(tmp_path):
    write(
        tmp_path,
        {"me.py": bot("return MOVE", "from spar_tools import MOVE"), "spar_tools.py": "MOVE = 1"},
    )
    assert spar(tmp_path / "me.py", lambda observation: 0).margin == 30
    write(tmp_path, {"spar_tools.py": "MOVE = open('move.txt').read()", "move.txt": "scissors"})
    assert spar(tmp_path / "me.py", "constant").margin == -30


def test_a_hand_of_five_is_no_move_among_three():
    assert spar(lambda mine, theirs: "spock", "constant", hands=5).margin == 30
    with pytest.raises(ValueError, match="'spock' is not a move"):
        spar(lambda mine, theirs: "spock", "constant")
