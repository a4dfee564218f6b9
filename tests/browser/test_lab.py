"""What is worth testing in one host only. `test_hosts.py` has what all must do."""

import pytest
from playwright.sync_api import expect

from tests.browser.hosts import Lab
from tests.browser.playing import (
    button,
    expect_scores,
    ready,
    serious_violations,
    stall_while_the_bridge_loads,
)
from tests.support import ROOT, example_in

CELLS = [
    "from rps_widgets import RpsGame\none = RpsGame('constant')\none",
    "other = RpsGame('constant')\nother",
    "",
]
PARTS = """from ipywidgets import VBox
from rps_widgets import HandPicker, Player, Scoreboard
ada, picker = Player(), HandPicker(hands=5, tooltip="Pick a hand")
picker.on_click(lambda hand: ada.increment_score())
VBox([picker, Scoreboard({"Ada": ada})])"""


@pytest.fixture
def lab(open_notebook, page, tmp_path):
    page.set_viewport_size({"width": 1280, "height": 2000})  # Lab draws only the cells in view
    stall_while_the_bridge_loads(page)  # as on a slow machine, where a game must still be whole
    open_notebook(f"lab/workspaces/{tmp_path.name}/tree", *CELLS)
    Lab(page).run_all()
    return ready(page, 0), ready(page, 1)


def run_in_last_cell(page, code):
    page.locator(".jp-Cell .cm-content").last.click()
    page.keyboard.type(code)
    page.keyboard.press("Control+Enter")
    return page.locator(".jp-Cell").last.locator(".jp-OutputArea-output")


def test_games_are_independent_and_exit_spares_the_kernel_and_the_other_game(page, lab):
    game, other = lab
    button(game, "Paper").click()
    output = run_in_last_cell(page, "x, r = 123, len(one.history); x, r, len(other.history)")
    expect(output).to_have_text("(123, 1, 0)")  # what is typed in a cell is no hot key
    expect_scores(other, 0, 0)

    button(game, "Exit").click()
    expect(game).to_contain_text("Goodbye!")
    expect(button(game, "Paper")).to_be_hidden()
    button(other, "Scissors").click()
    expect_scores(other, 0, 1)
    button(game, "Play again").click()
    expect_scores(game, 0, 0)
    page.keyboard.press("3")
    expect_scores(game, 0, 1)


def test_the_parts_work_alone_by_mouse_and_keys(page, open_notebook):
    open_notebook("voila/render", PARTS)
    picker, scores = page.locator(".rps-part").first, page.locator(".rps-part").last
    button(picker, "Lizard").click()
    page.keyboard.press("2")
    expect(button(picker, "Paper")).to_have_attribute("aria-current", "true")
    expect(scores.locator(".rps-score")).to_have_text("2")
    assert serious_violations(page, ".rps-screen") == []


def test_a_game_that_was_slow_to_load_is_whole_and_follows_labs_theme(page, lab):
    game, _ = lab
    assert page.evaluate("hasStalled")
    button(game, "Paper").click()
    expect(button(game, "Paper")).to_have_attribute("aria-current", "true")
    button(game, "Why did it throw that?").click()
    with page.expect_download():
        button(game, "Download history as CSV").click()
    expect(game).to_have_css("background-color", "rgb(255, 250, 240)")
    assert serious_violations(page, ".rps-screen") == []
    Lab(page).command("apputils:change-theme", theme="JupyterLab Dark")
    expect(game).to_have_css("background-color", "rgb(38, 33, 51)")
    Lab(page).command("apputils:change-theme", theme="JupyterLab Light")
    expect(game).to_have_css("background-color", "rgb(255, 250, 240)")


def test_the_manuals_example_restyles_a_game(open_notebook):
    example = example_in("styling.md")
    game = ready(open_notebook("voila/render", example))
    expect(game).to_have_css("background-color", "rgb(230, 247, 255)")
    expect(button(game, "Reset")).to_have_css("font-family", "Georgia, serif")


def test_labs_own_styles_do_not_push_the_marks_to_the_right(page, lab):
    download = ROOT / "notebooks" / "example_download"
    output = run_in_last_cell(page, f"import rps_widgets; rps_widgets.grade({str(download)!r})")
    expect(output.get_by_role("cell").first).to_have_css("text-align", "start")
