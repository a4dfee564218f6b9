import subprocess
import sys

SCRIPT = """
import ipykernel.zmqshell
from rps_widgets.common.progress import progress_bar

with progress_bar(2, "matches", True) as show:
    show(2)
"""


def test_a_script_that_imports_ipykernel_gets_no_notebooks_bar():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
