"""Every public widget in every kind of box, and the tutorial."""

import re

import nbformat
from playwright.sync_api import expect

from tests.browser.playing import button, expect_scores, ready
from tests.support import ROOT

PAGE = """
from ipywidgets import Accordion, GridBox, HBox, IntSlider, Tab, VBox
from rps_widgets import *

def compact(hands):
    game = RpsGame(hands=hands, controls=[], layout={"width": "260px"}).add_class("compact")
    game.play("rock")
    return game

def own_hands(count):
    names = ["rock", *(f"hand {number}" for number in range(1, count))]
    return Hands({name: (names * 2)[place + 1 :][: count // 2] for place, name in enumerate(names)})

display(*map(compact, (3, 5, own_hands(5), own_hands(15))))

for widget in (
    RpsGame("markov"), RpsGame("friend"), HandPicker(hands=5), Campaign(), Regatta(), Cards(),
    Scoreboard(dict.fromkeys(["Ada", "Grace", "The rest of the class"], Player())),
    Arena(), Arcade(), Lobby(URL), Classroom(URL),
):
    display(HBox([VBox([widget.add_class("measured")])]).add_class("room"))

for box in (
    lambda game: HBox([VBox([game]), IntSlider()], layout={"min_width": "400px"}),
    lambda game: HBox([Tab([game])], layout={"min_width": "260px"}),
    lambda game: GridBox([Accordion([game], selected_index=0)], layout={"min_width": "260px"}),
    lambda game: GridBox([game], layout={"grid_template_columns": "1fr"}),
):
    display(box(RpsGame().add_class("measured")).add_class("room"))
"""
MISFITS = """(screens) => screens.flatMap((screen) => {
    const { left, right, width } = screen.getBoundingClientRect();
    const room = screen.closest(".room").getBoundingClientRect();
    const sticksOut = (part) => {
        const box = part.getBoundingClientRect();
        return box.width > 1 && (box.left < left - 1 || box.right > right + 1);
    };
    const isCutOff = (part) => part.matches("button") && part.scrollWidth > part.clientWidth + 1;
    const parts = [...screen.querySelectorAll(":not(.rps-bridge *)")];
    const misfits = parts.filter((part) => sticksOut(part) || isCutOff(part));
    if (width < Math.min(room.width / 2, 680) || right > room.right) misfits.push(screen);
    return misfits.map((part) => `${screen.className}: ${part.className}`);
})"""
SIZE = "(part) => [part.offsetWidth, part.offsetHeight]"


def test_every_public_widget_fits_its_box(open_notebook, dashboard):
    page = open_notebook("voila/render", f"URL = {dashboard.url!r}", PAGE)
    screens = page.locator(".measured")
    expect(screens.filter(visible=True)).to_have_count(15)
    for caption in ("Play as guest", "Open a cup"):  # these come from the server
        expect(button(page, caption)).to_be_visible()

    # The last window is a phone held sideways, whose two columns need a wide box.
    for height, width in ((900, 1200), (900, 400), (900, 220), (400, 220)):
        page.set_viewport_size({"width": 1280, "height": height})
        page.add_style_tag(content=f".room {{ width: {width}px }}")
        assert screens.evaluate_all(MISFITS) == [], (height, width)

    page.set_viewport_size({"width": 1280, "height": 900})
    for number, count in enumerate((3, 5, 5, 15)):
        game = page.locator(".compact").nth(number)
        width, height = game.evaluate(SIZE)
        assert width == 260
        assert height <= 420
        hands = game.locator(".rps-move").evaluate_all(f"(hands) => hands.map({SIZE})")
        assert len(hands) == count
        assert all(max(sizes) - min(sizes) <= 1 for sizes in zip(*hands, strict=True))


def test_the_tutorial_plays_under_voila(open_notebook):
    cells = nbformat.read(ROOT / "notebooks/tutorial.ipynb", 4).cells
    page = open_notebook("voila/render", *(c.source for c in cells if c.cell_type == "code"))
    game = ready(page)

    own_game = page.locator(".widget-vbox", has=button(page, "rock")).first
    button(own_game, "rock").click()  # with its seed, the computer throws rock, then scissors
    expect(own_game).to_contain_text("You threw rock, and the computer threw rock.")
    expect(own_game.locator(".widget-hbox:has(> img)").first).to_have_css(
        "border-color", "rgb(255, 0, 0)"
    )
    button(page.locator(".rps-part"), "Rock").click()
    expect(own_game).to_contain_text("You:1Computer:0")
    expect_scores(page.locator(".rps-part"), 1, 0)

    opponent, chart = page.get_by_role("combobox"), page.locator("img[width='300']")
    expect(opponent).to_have_value("constant")
    button(game, "Hard").click()
    expect(opponent).to_have_value("hard")
    opponent.select_option("easy")
    expect(button(game, "Easy")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("slider").press("ArrowRight")
    expect(game.locator(".rps-result")).to_have_attribute("data-caption", re.compile("of 11"))
    before = chart.get_attribute("src")
    button(game, "Paper").click()
    expect(game.get_by_role("status")).to_contain_text("Round 2 of 11")
    expect(chart).not_to_have_attribute("src", before)
