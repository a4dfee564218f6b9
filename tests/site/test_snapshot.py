"""The arcade's snapshot is taken after one import, so that import must leave nothing to share."""

import subprocess
import sys

AFTER_THE_IMPORT = """
import gc, random, sys
import rps_widgets.site.worker
from ipywidgets import Widget

objects = gc.get_objects()
generators = [item for item in objects if type(item) is random.Random]
assert generators == [random._inst], "only the module's own generator is seeded again"
assert not [item for item in objects if issubclass(type(item), Widget)]
assert not {"msgspec", "numpy"} & set(sys.modules), "a snapshot cannot hold a library in C"
"""


def test_importing_the_arcade_makes_no_widget_and_no_random_generator():
    done = subprocess.run([sys.executable, "-c", AFTER_THE_IMPORT], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
