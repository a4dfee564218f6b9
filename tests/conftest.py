import pytest
from hypothesis import settings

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
