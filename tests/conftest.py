from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from rps_widgets import games
from rps_widgets.engine.registry import game_names
from rps_widgets.runner.backends import for_others_code
from rps_widgets.runner.confined.sandbox import has_kernel_sandbox

# The same examples in every run, and no deadline that a busy machine could miss.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

pytest.register_assert_rewrite("tests.support")

# `-m quick` runs the tests whose paths begin so: the core of every part of the product.
QUICK = (
    *("docs/", "rps_widgets/", "tests/test_", "tests/common/", "tests/engine/", "tests/widgets/"),
    *("tests/bots/", "tests/games/", "tests/arcade/", "tests/workshop/"),
    *("tests/runner/test_contract", "tests/runner/test_choice", "tests/runner/test_notebooks"),
    *("tests/arena/test_results", "tests/arena/test_spar"),
    *("tests/grading/test_gradebook", "tests/grading/test_own_hands"),
    *("tests/classroom/test_rules", "tests/classroom/test_formats"),
    *("tests/online/test_tables", "tests/server/test_database", "tests/dashboard/test_visits"),
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(QUICK) and not item.get_closest_marker("slow"):
            item.add_marker("quick")


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """Keep every test out of the user's own inbox and database."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("RPS_WIDGETS_DATA", str(folder))
    return folder


@pytest.fixture
def native_workers(monkeypatch):
    """Play every file as `check` does, which needs no sandbox, unless the test asks for "wasm"."""

    def as_own_code(settings, has_files=True):
        return for_others_code(settings, has_files) if settings.sandbox == "wasm" else settings

    for module in ("arena.running", "grading.api", "runner.bot_process"):
        monkeypatch.setattr(f"rps_widgets.{module}.for_others_code", as_own_code)


@pytest.fixture(autouse=True)
def native_workers_on_every_system(request):
    """Many tests' bots use threads, programs or packages that the portable sandbox lacks."""
    if not has_kernel_sandbox() and not request.node.get_closest_marker("real_sandbox"):
        request.getfixturevalue("native_workers")


@pytest.fixture
def dice(monkeypatch):
    """Add `other_games/dice` to the package's games, as if its folder lay beside theirs."""
    folders = [*games.__path__, str(Path(__file__).with_name("other_games"))]
    monkeypatch.setattr(games, "__path__", folders)
    game_names.cache_clear()
    yield
    game_names.cache_clear()
