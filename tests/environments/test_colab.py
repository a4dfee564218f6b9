"""The homework notebook as Colab opens it: alone, on Colab's versions, with the README's cell."""

import os
import re
import subprocess

import nbformat

from rps_widgets import grade
from tests.environments import install
from tests.support import ROOT


def results(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    return [output.get("data", {}).get("text/plain", output) for output in outputs]


def test_the_homework_runs_and_can_be_handed_in(tmp_path):
    pins = ROOT / "tests/environments/colab.txt"
    commands = install(tmp_path / "colab", f"--requirement={pins}", "pip")
    (cell,) = re.findall(r"^%pip .*", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    homework = nbformat.read(ROOT / "notebooks/homework.ipynb", 4)
    assert cell in homework.cells[0].source
    expected = results(homework)  # nbval sees to it that these are right

    # Git hands over the last commit, without the changes made since.
    homework.cells.insert(0, nbformat.v4.new_code_cell(cell.replace("ADDRESS", ROOT.as_uri())))
    path = tmp_path / "content" / "ada.ipynb"
    path.parent.mkdir()
    nbformat.write(homework, path)
    run = [commands / "python", "-m", "nbconvert", "--execute", "--inplace", path]
    # The cell installs into its kernel's Python, which must not be one of the developer's own.
    own_kernel = {"JUPYTER_PATH": str(tmp_path / "colab/share/jupyter")}
    subprocess.run(run, cwd=path.parent, env=os.environ | own_kernel, check=True)

    homework = nbformat.read(path, 4)
    del homework.cells[0]  # what pip said
    assert results(homework) == expected
    assert grade(path.parent).rows == [("ada", "ada", 10, False, "")]
