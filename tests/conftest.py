from pathlib import Path

import pytest
from hypothesis import settings

from rps_widgets import games
from rps_widgets.engine.registry import game_names

# The same examples in every run, and no deadline that a busy machine could miss.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

pytest.register_assert_rewrite("tests.support")


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """Keep every test out of the user's own inbox and database."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("RPS_WIDGETS_DATA", str(folder))
    return folder


@pytest.fixture
def dice(monkeypatch):
    """Add `other_games/dice` to the package's games, as if its folder lay beside theirs."""
    folders = [*games.__path__, str(Path(__file__).with_name("other_games"))]
    monkeypatch.setattr(games, "__path__", folders)
    game_names.cache_clear()
    yield
    game_names.cache_clear()
