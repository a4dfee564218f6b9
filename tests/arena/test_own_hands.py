"""Tournaments and practice matches with one's own hands."""

from rps_widgets import spar, tournament
from tests.hand_sets import FIFTEEN, HEAVY
from tests.runner.files import bot


def test_rankings_go_by_the_margin_in_points():
    throwers = {name: (lambda mine, theirs, name=name: name) for name in HEAVY.names}
    results = tournament(throwers, hands=HEAVY, throws=10, repeats=1)
    ranking = [(row.name, row.score) for row in results.standings]
    assert ranking == [("rock", 5), ("paper", 0), ("scissors", -5)]
    assert "points won minus points conceded" in repr(results)
    assert results.plot_lead("rock", "scissors").axes[0].lines[0].get_ydata()[-1] == 20


def test_fifteen_hands_pass_between_processes_and_each_format_knows_them(folder):
    files = {
        "named.py": "def helper(a): return 'no'\ndef mine(a, b): return 'Lightning'",
        "counts.py": "def agent(obs, conf): return obs.step % conf.signs",
        "early.py": bot("return theirs[-1]"),
        "scores.py": "from kaggle_environments.envs.rps.utils import get_score\n"
        "def agent(obs, conf): return max(range(conf.signs), key=lambda n: get_score(n, 0))",
        "rock.py": bot("return 'rock'"),
        "camp.py": "def player(prev_play): return 'R'",
    }
    results = tournament(folder(files), against="cycle", hands=FIFTEEN, throws=30, repeats=2)
    assert results.moves("counts", "cycle") == [(name, name) for name in FIFTEEN.names] * 2
    assert results.margin("named", "cycle") == 2 * (7 * 5 - 7)
    assert results.moves("scores", "cycle")[0][0] == "lightning"
    assert "return 'Feuer'" in results.errors["early"]
    assert "Return one of Feuer, 水" in results.errors["rock"]
    assert "R, P and S, but was given other hands" in results.errors["camp"]


def test_a_practice_match_shows_the_games_own_pictures_and_margin():
    match = spar(lambda mine, theirs: "lightning", "constant", hands=FIFTEEN, throws=2, seed=1)
    assert (
        repr(match) == "Won 2, tied 0 and lost 0 against constant, a margin of 10 points (seed 1)"
    )
    assert match._repr_html_().count("background-image") == 2
