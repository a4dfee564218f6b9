import string

import pytest
from playwright.sync_api import expect

from tests.browser.playing import (
    button,
    expect_round,
    expect_scores,
    ready,
    serious_violations,
    stall_while_the_bridge_loads,
)
from tests.support import ROOT, example_in

CELLS = [
    "from rps_widgets import RpsGame\none = RpsGame('constant')\none",
    "other = RpsGame('constant')\nother",
    "from rps_widgets import Cards\nCards(seed=1)",
    "",
]
PARTS = """from ipywidgets import VBox
from rps_widgets import HandPicker, Player, Scoreboard
ada, picker = Player(), HandPicker(hands=5, tooltip="Pick a hand")
picker.on_click(lambda hand: ada.increment_score())
VBox([picker, Scoreboard({"Ada": ada})])"""
RECORD_COMMANDS = """() => {
    window.commandsRun = [];
    jupyterapp.commands.commandExecuted.connect((_, { id }) => commandsRun.push(id));
}"""


def run_command(page, name, **arguments):
    page.evaluate("([name, a]) => void jupyterapp.commands.execute(name, a)", [name, arguments])


@pytest.fixture
def lab(open_notebook, page, tmp_path):
    page.set_viewport_size({"width": 1280, "height": 2000})  # Lab draws only the cells in view
    stall_while_the_bridge_loads(page)  # as on a slow machine, where a game must still be whole
    open_notebook(f"lab/workspaces/{tmp_path.name}/tree", *CELLS)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    run_command(page, "notebook:run-all-cells")
    return ready(page, 0), ready(page, 1)


def run_in_last_cell(page, code):
    page.locator(".jp-Cell .cm-content").last.click()
    page.keyboard.type(code)
    page.keyboard.press("Control+Enter")
    return page.locator(".jp-Cell").last.locator(".jp-OutputArea-output")


def test_keys_stay_on_their_own_side_and_games_are_independent(page, lab):
    one, other = lab
    button(one, "Paper").click()
    expect_scores(one, 1, 0)
    page.evaluate(RECORD_COMMANDS)
    harmless = [key for key in string.ascii_lowercase + "04567" if key not in "rx"]
    for key in [*harmless, "d", "d", "Shift+M", "Escape", "ArrowDown", "Control+Enter", "3"]:
        page.keyboard.press(key)
    expect_scores(one, 1, 1)
    page.keyboard.press("r")
    page.keyboard.press("Enter")
    expect_round(one, 1)
    assert page.evaluate("commandsRun") == []

    output = run_in_last_cell(page, "x, r = 123, len(one.history); x, r, len(other.history)")
    expect(output).to_have_text("(123, 1, 0)")
    expect_scores(one, 1, 0)
    expect_scores(other, 0, 0)


def test_exit_spares_the_kernel_the_cell_and_the_other_game(page, lab):
    one, other = lab
    button(one, "Paper").click()
    page.evaluate(RECORD_COMMANDS)
    page.keyboard.press("x")
    expect(one).to_contain_text("Goodbye!")
    page.keyboard.press("x")  # would cut the cell
    assert page.evaluate("commandsRun") == []
    expect(button(one, "Paper")).to_be_hidden()
    button(other, "Scissors").click()
    expect_scores(other, 0, 1)
    expect(run_in_last_cell(page, "one.human.score + 41")).to_have_text("42")
    button(one, "Play again").click()
    expect_scores(one, 0, 0)
    page.keyboard.press("3")
    expect_scores(one, 0, 1)


def test_the_parts_work_alone_by_mouse_and_keys(page, open_notebook):
    open_notebook("voila/render", PARTS)
    picker, scores = page.locator(".rps-part").first, page.locator(".rps-part").last
    button(picker, "Lizard").click()
    page.keyboard.press("2")
    expect(button(picker, "Paper")).to_have_attribute("aria-current", "true")
    expect(scores.locator(".rps-score")).to_have_text("2")
    assert serious_violations(page, ".rps-screen") == []


def test_a_game_on_the_engine_plays_in_a_cell_and_all_follow_labs_theme(page, lab):
    cards = page.locator(".rps-cards")
    for caption in ("Play", "Start"):
        button(cards, caption).click()
    expect(cards.get_by_role("heading", name="Your turn")).to_be_visible()
    page.keyboard.press("l")
    expect(cards.get_by_text("Draw a card first")).to_be_visible()
    page.keyboard.press("s")
    expect(cards.get_by_role("group", name="Your cards").get_by_role("button")).to_have_count(11)

    one, _ = lab
    assert page.evaluate("hasStalled")
    button(one, "Paper").click()
    expect(button(one, "Paper")).to_have_attribute("aria-current", "true")
    button(one, "Why did it throw that?").click()
    with page.expect_download():
        button(one, "Download history as CSV").click()
    expect(one).to_have_css("background-color", "rgb(255, 250, 240)")
    assert serious_violations(page, ".rps-screen") == []
    run_command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(one).to_have_css("background-color", "rgb(38, 33, 51)")
    run_command(page, "apputils:change-theme", theme="JupyterLab Light")
    expect(one).to_have_css("background-color", "rgb(255, 250, 240)")


def test_the_manuals_example_restyles_a_game(open_notebook):
    example = example_in("styling.md")
    game = ready(open_notebook("voila/render", example))
    expect(game).to_have_css("background-color", "rgb(230, 247, 255)")
    expect(button(game, "Reset")).to_have_css("font-family", "Georgia, serif")


def test_labs_own_styles_do_not_push_the_marks_to_the_right(page, lab):
    download = ROOT / "notebooks" / "example_download"
    output = run_in_last_cell(page, f"import rps_widgets; rps_widgets.grade({str(download)!r})")
    expect(output.get_by_role("cell").first).to_have_css("text-align", "start")
