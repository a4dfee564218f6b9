import pytest

from rps_widgets import RpsGame


@pytest.fixture
def new_game():
    """Return a function that makes games, against rock by default, and close them afterwards."""
    games = []

    def make(opponent="constant", **options):
        games.append(RpsGame(opponent, **options))
        return games[-1]

    yield make
    for game in games:
        game.close()
