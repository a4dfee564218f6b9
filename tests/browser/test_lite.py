"""The homework in a real JupyterLite, under a sub-path of a plain file server."""

import json
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from rps_widgets import check
from tests.browser.lite import build_lite
from tests.support import PATIENCE, ROOT, free_port, running

NOTEBOOK = "jupyterapp.shell.currentWidget"
# The bot's margin depends on `spar`, both generators and a set's order. Its helper has try-outs.
FILES = {
    "rubric.toml": '[[task]]\nagainst = "constant"\nmargin = 750\npoints = 2',
    "helper.py": """
from rps_widgets import check, spar
def paper(mine, theirs):
    return "paper"
check("bot.py")
spar(paper, "nobody")
""",
    "bot.py": """
import random
import numpy
from helper import paper
from rps_widgets import check, spar
EVERY = 12 + spar(paper, "biased").margin % 5
def play(mine, theirs):
    if numpy.random.randint(EVERY):
        return paper(mine, theirs)
    return random.choice(list({"rock", "paper", "scissors"})[:2])
check(play)
""",
}
MORE_CELLS = [
    f"for name, text in {FILES}.items():\n    with open(name, 'w') as file: file.write(text)\n"
    "check('bot.py', rubric='rubric.toml')",
    "def play(mine, theirs):\n    print('thinking')\n    return input()\ncheck(play)",
    "def play(mine, theirs):\n    while True: pass\ncheck(play)",
    "from rps_widgets import analyse\nwith open('room.csv', 'w', encoding='cp1252') as file:\n"
    "    file.write('round;player;hand;opponent_hand\\n1;Zoë;R;P')\nanalyse('room.csv')",
    "import pyodide_js\npyodide_js._module.HEAP8.length // 2**20",
]


@pytest.fixture
def host(tmp_path):
    settings = build_lite(tmp_path) / "jupyter-lite.json"
    config = json.loads(settings.read_text())
    config["jupyter-config-data"]["exposeAppInBrowser"] = True
    settings.write_text(json.dumps(config))
    port = free_port()
    arguments = [sys.executable, "-m", "http.server", str(port), "--bind=127.0.0.1"]
    with running(arguments, port, tmp_path) as server:
        yield server


def run_all(page, more_cells):
    """Add cells to the open notebook, run it, and return it."""
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.isReady")
    cells = [{"cell_type": "code", "source": source} for source in more_cells]
    page.evaluate(f"cells => cells.forEach(c => {NOTEBOOK}.model.sharedModel.addCell(c))", cells)
    page.evaluate(
        "void jupyterapp.commands.execute('notebook:run-all-cells').finally(() => ran = 1)"
    )
    page.wait_for_function("window.ran", timeout=3 * PATIENCE * 1000)  # Python has yet to start
    return nbformat.from_dict(page.evaluate(f"{NOTEBOOK}.model.toJSON()"))


def results(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [one for one in outputs if one.output_type != "execute_result"] == []
    return [one.data["text/plain"] for one in outputs]


def test_the_homework_runs_and_gets_the_marks_that_it_gets_here(host, page, tmp_path):
    page.goto(f"{host.url}lite/site/lab/index.html?path=homework.ipynb")
    *homework, from_a_file, asking, endless, lesson, megabytes = results(run_all(page, MORE_CELLS))
    # nbval sees to it that the notebook's saved outputs are those of this Python.
    assert homework == results(nbformat.read(ROOT / "notebooks/homework.ipynb", 4))
    expect(page.locator(".rps-report").first).to_contain_text("Won 12, tied 0 and lost 0")

    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    assert from_a_file == repr(check(tmp_path / "bot.py", rubric=tmp_path / "rubric.toml"))
    assert "Passed" in from_a_file
    assert "play, line 3 of its cell: EOFError" in asking
    assert "-->   3      return input()" in asking
    assert "round 1: thinking" in asking
    assert "play, line 2 of its cell: out of time" in endless
    assert lesson.startswith("1 throws by 1 players: rock 100%")
    assert int(megabytes) < 200  # WebAssembly never gives memory back
