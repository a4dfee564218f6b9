import pytest

from rps_widgets import grade
from tests.arena.conftest import _no_process_is_left_behind  # noqa: F401
from tests.grading.files import RUBRIC, SECRET, zipped
from tests.runner.files import write


@pytest.fixture(autouse=True)
def _same_secret_in_every_test_run(data_folder):
    write(data_folder, SECRET)


@pytest.fixture
def graded(tmp_path):
    """Return a function that grades files as a zip, on a rubric in which paper earns 2.5."""

    def run(files, rubric=RUBRIC, gradebook=None, name="submissions", **options):
        given = {f"{name}.zip": zipped(files), "rubric.toml": rubric}
        write(tmp_path, given | ({"book.csv": gradebook} if gradebook else {}))
        book = gradebook and tmp_path / "book.csv"
        download = tmp_path / f"{name}.zip"
        return grade(download, rubric=tmp_path / "rubric.toml", gradebook=book, **options)

    return run
