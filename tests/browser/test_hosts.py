"""The same games, clicks and keys in every program that shows notebooks."""

import re
import string
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from rps_widgets import check
from tests.browser.hosts import NOTEBOOK, Lab, Notebook6, Voila, write_notebook
from tests.browser.lite import build_lite
from tests.browser.playing import button, expect_round, expect_scores, ready
from tests.environments import environment
from tests.support import ROOT, free_port, running, serve

GAMES = [
    "from rps_widgets import Cards, RpsGame, spar\ngame = RpsGame('constant')\ngame",
    "Cards(seed=1)",
    "spar('cycle', 'constant').show()",
]
# In a notebook, these cut, add, merge, move, run or convert cells, or lead to another cell.
NOTEBOOK_KEYS = [*string.ascii_lowercase, *string.digits, "d", "d", "Shift+M", "Control+Enter"]
NOTEBOOK_KEYS += ["Escape", "ArrowUp", "ArrowDown"]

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


@pytest.fixture(scope="module")
def lite(tmp_path_factory):
    """JupyterLite, under a sub-path of a plain file server."""
    folder, port = tmp_path_factory.mktemp("lite"), free_port()
    build_lite(folder)
    arguments = [sys.executable, "-m", "http.server", str(port), "--bind=127.0.0.1"]
    with running(arguments, port, folder) as server:
        yield server


def open_in_lite(page, server, cells, keeps_homework=True):
    page.goto(f"{server.url}lite/site/lab/index.html?path=homework.ipynb")
    page.wait_for_function(f"window.jupyterapp && {NOTEBOOK}?.sessionContext?.isReady")
    add_cells = f"""([sources, keeps]) => {{
        const model = {NOTEBOOK}.model.sharedModel, count = model.cells.length;
        for (const source of sources) model.addCell({{ cell_type: "code", source }});
        if (!keeps) model.deleteCellRange(0, count);
    }}"""
    page.evaluate(add_cells, [cells, keeps_homework])
    return Lab(page)


@pytest.fixture
def in_lab(open_notebook, tmp_path):
    return Lab(open_notebook(f"lab/workspaces/{tmp_path.name}/tree", *GAMES))


@pytest.fixture
def in_notebook_7(open_notebook):
    return Lab(open_notebook("notebooks", *GAMES))


@pytest.fixture
def in_notebook_6(page, tmp_path):
    write_notebook(tmp_path / "games.ipynb", GAMES)
    arguments = [environment("colab") / "jupyter-notebook", "--allow-root", "--ip=127.0.0.1"]
    with serve([*arguments, "--NotebookApp.token=test"], tmp_path) as server:
        page.goto(f"{server.url}notebooks/games.ipynb?token=test")
        yield Notebook6(page)


@pytest.fixture
def in_voila(open_notebook):
    return Voila(open_notebook("voila/render", *GAMES))


@pytest.fixture
def in_lite(page, lite):
    return open_in_lite(page, lite, GAMES, keeps_homework=False)


@pytest.fixture
def page(visitor):
    return visitor(viewport={"width": 1280, "height": 3000})  # Lab draws only the cells in view


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def play_the_classic_game(page):
    game = ready(page)
    button(game, "Paper").click()
    expect_scores(game, 1, 0)
    press(page, "1", "2", "3")
    expect_round(game, 4)
    expect_scores(game, 2, 1)
    press(page, "r")
    expect_scores(game, 0, 0)
    press(page, "x")
    expect(game).to_contain_text("Goodbye!")
    press(page, *NOTEBOOK_KEYS)
    button(game, "Play again").click()
    expect(button(game, "Paper")).to_be_visible()


def play_cards(page):
    cards = page.locator(".rps-cards")
    held = cards.get_by_role("group", name="Your cards").get_by_role("button")
    for caption in ("Play", "Start"):
        button(cards, caption).click()
    expect(cards.get_by_role("heading", name="Your turn")).to_be_visible()
    press(page, "l")
    expect(cards.get_by_text("Draw a card first")).to_be_visible()
    press(page, "s")
    expect(held).to_have_count(11)
    press(page, "h")
    expect(cards.get_by_text("Hint: ").first).to_be_visible()
    press(page, "o", "c", "Escape", *NOTEBOOK_KEYS, "-")


def watch_the_finale(page):
    finale = page.locator(".rps-finale")
    scene = finale.locator(".rps-show")
    button(finale, "Next throw").click()
    expect(scene).to_contain_text("Throw 1 of")
    steps = {"ArrowRight": 2, "PageDown": 3, "ArrowLeft": 2, "PageUp": 1, "End": 30, "Home": 0}
    for key, throw in steps.items():
        press(page, key)
        expect(scene).to_contain_text(f"Throw {throw} of")
    press(page, "Space")
    expect(scene).to_contain_text(re.compile(r"Throw ([2-9]|\d\d) of"))  # it plays by itself
    press(page, "f")
    page.wait_for_function("document.fullscreenElement?.matches('.rps-finale')")
    press(page, *NOTEBOOK_KEYS)
    page.wait_for_function("!document.fullscreenElement")


@pytest.mark.parametrize("name", ["lab", "notebook_7", "notebook_6", "voila", "lite"])
def test_clicks_and_keys_reach_the_games_and_leave_the_cells_alone(name, page, request):
    host = request.getfixturevalue(f"in_{name}")
    host.run_all()
    ready(page)
    expect(button(page, "Next throw")).to_be_visible()
    cells = host.cells()
    for play in (play_the_classic_game, play_cards, watch_the_finale):
        play(page)
        assert host.cells() == cells


def test_a_game_goes_on_when_its_notebook_is_saved_closed_and_reopened(in_lab, jupyter, tmp_path):
    page, file = in_lab.page, jupyter.log.with_name(f"{tmp_path.name}.ipynb")
    in_lab.run_all()
    button(ready(page), "Paper").click()
    expect_scores(ready(page), 1, 0)
    press(page, "Control+s")
    page.wait_for_function(f"!{NOTEBOOK}.model.dirty")
    assert "image/png" in nbformat.read(file, 4).cells[0].outputs[0].data
    in_lab.command("application:close")
    expect(page.locator(".rps-screen")).to_have_count(0)
    in_lab.command("docmanager:open", path=file.name)
    game = ready(page)
    button(game, "Paper").click()
    press(page, "3")
    expect_round(game, 3)
    expect_scores(game, 2, 1)


def results(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [output for output in outputs if output.output_type != "execute_result"] == []
    return [output.data["text/plain"] for output in outputs]


def test_the_homework_gets_the_same_marks_in_jupyterlite(lite, page, tmp_path):
    host = open_in_lite(page, lite, MORE_CELLS)
    host.run_all()
    *homework, from_a_file, asking, endless, lesson, megabytes = results(host.notebook())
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
