import re
from functools import partial

import psutil
import pytest

from rps_widgets import tournament
from tests.runner.files import write


@pytest.fixture
def folder(tmp_path):
    """Return a function that writes files, given by name and content, into a new folder."""

    return partial(write, tmp_path)


@pytest.fixture
def against_rock(folder):
    """Return a function that has files play two matches of 100 throws against rock."""

    def play(files, **options):
        defaults = {"against": "constant", "throws": 100, "repeats": 2, "seed": 1}
        return tournament(folder(files), **defaults | options)

    return play


@pytest.fixture(autouse=True)
def _no_process_is_left_behind():
    def workers():
        children = psutil.Process().children()
        ours = re.compile(r"confined\.worker|deno-worker")
        return [c for c in children if c.status() == "zombie" or ours.search(str(c.cmdline()))]

    yield
    assert workers() == []
