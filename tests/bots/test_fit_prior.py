import json
import random

import pytest

from rps_widgets.bots.champion import Champion
from rps_widgets.bots.champion.prior import Prior
from tests.benchmarks import fit_prior
from tests.benchmarks.games import Game, read_games, replay


def test_games_are_read_however_they_were_saved(tmp_path):
    path = tmp_path / "games.txt"
    path.write_bytes(b"\xef\xbb\xbfRPS SSR label\r\n\r\n  rp\tPs  \r\n")
    assert read_games(path) == [Game([0, 1, 2], [2, 2, 0]), Game([0, 1], [1, 2])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"RP RP\n\nRX RP", "line 3: 'X' is not a move"),
        (b"RPS", "line 1: expected the person's moves"),
        (b"RPS RP", "line 1: the person has 3 moves but the computer has 2"),
        (b"\n", "holds no games"),
        ("RP RP".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, content, message):
    path = tmp_path / "games.txt"
    path.write_bytes(content)
    with pytest.raises(ValueError, match=message):
        read_games(path)


def test_a_fitted_prior_knows_a_shared_habit_from_the_first_throw():
    rng = random.Random(1)
    games = [Game([2, 1, 0] * 3, rng.choices(range(3), k=9)) for _ in range(60)]
    text = fit_prior.as_json(fit_prior.solve(fit_prior.moments(games[1:])))
    prior = Prior(3, json.loads(text)["weights"])
    assert replay(Champion(3, 1, prior), games[0]) == [1] * 9
