import csv
import random

import pytest
from playwright.sync_api import expect

from tests.browser.playing import (
    button,
    expect_round,
    expect_scores,
    open_game,
    ready,
    scrolls_sideways,
    serious_violations,
)
from tests.support import ROOT

GREEN, RED = "rgb(46, 139, 61)", "rgb(211, 33, 45)"
PANEL = "Why did it throw that?"
PHONES = [(280, 650), (360, 740), (568, 320), (844, 390)]


@pytest.fixture
def game(page, dashboard):
    return open_game(page, dashboard.url)


def expect_borders(game, *colours):
    for border, colour in zip(game.locator(".rps-move").all(), colours, strict=True):
        expect(border).to_have_css("border-top-color", colour)


def test_a_round_and_a_reset_look_as_the_classic_game_must(page, game):
    reply, result = game.locator(".rps-reply"), game.locator(".rps-result")
    expect_borders(game, GREEN, GREEN, GREEN)
    expect(reply).to_have_css("border-top-color", "rgb(0, 0, 0)")
    expect(game.locator(".rps-title")).to_have_css("text-align", "center")
    for label in game.locator(".widget-label:visible").all():
        expect(label).to_have_css("font-weight", "700")
        expect(label).to_have_css("margin", "4px 2px")

    game.locator(".rps-move img").nth(1).click()
    expect_round(game, 1)
    expect_borders(game, GREEN, RED, GREEN)
    verdict, *score = {
        "Rock": ("Player Wins!", 1, 0),
        "Paper": ("It's a Tie!", 0, 0),
        "Scissors": ("Computer Wins!", 0, 1),
    }[reply.get_attribute("alt")]
    expect(result).to_have_text(verdict)
    expect(game.get_by_role("status")).to_contain_text(verdict)
    expect_scores(game, *score)

    page.keyboard.press("r")
    expect(reply).to_have_attribute("alt", "Question mark")
    expect(result).to_have_text("")
    expect_borders(game, GREEN, GREEN, GREEN)
    expect_scores(game, 0, 0)


def test_the_keyboard_alone_plays(page, game):
    page.keyboard.press("2")  # the dashboard's game needs no click first
    expect_round(game, 1)
    for number, (name, key) in enumerate([("Rock", "Enter"), ("Paper", "Space")], start=2):
        page.keyboard.press("Tab")
        expect(button(game, name)).to_be_focused()
        page.keyboard.press(key)
        expect_round(game, number)
    page.keyboard.press("Control+1")  # the browser's shortcut, not ours
    page.keyboard.press("3")
    expect_round(game, 4)
    expect_borders(game, GREEN, GREEN, RED)


def test_200_rapid_clicks_are_200_rounds_in_order(page, game):
    moves = random.Random(1).choices(["rock", "paper", "scissors"], k=200)
    page.evaluate("ms => ms.forEach((m) => document.querySelector(`.rps-${m} img`).click())", moves)
    expect_round(game, 200)
    button(game, PANEL).click()
    with page.expect_download() as download:
        button(game, "Download history as CSV").click()
    rounds = list(csv.DictReader(download.value.path().read_text().splitlines()))
    results = [played["result"] for played in rounds]
    assert all(0 <= int(row["reaction_ms"]) < 600_000 for row in rounds)
    assert download.value.suggested_filename == "rps-history.csv"
    assert [played["human"] for played in rounds] == moves
    expect_scores(game, results.count("win"), results.count("loss"))


def test_a_hand_responds_at_once_and_the_reveal_honours_reduced_motion(page, game):
    page.emulate_media(reduced_motion="no-preference")
    assert button(game, "Rock").evaluate("hand => (hand.click(), hand.getAnimations().length)") == 1
    reply = game.locator(".rps-reply")
    expect(reply).to_have_css("animation-name", "rps-throw")
    first = reply.evaluate("r => r.getAnimations()[0].finished.then((reveal) => reveal.startTime)")
    button(game, "Rock").click()
    expect_round(game, 2)
    assert (
        reply.evaluate("r => r.getAnimations()[0].finished.then((reveal) => reveal.startTime)")
        > first
    )
    page.emulate_media(reduced_motion="reduce")
    for element in game.locator(".rps-reveal").all():
        expect(element).to_have_css("animation-name", "none")


def test_axe_finds_nothing_serious_in_light_or_dark(page, game):
    assert serious_violations(page) == []
    button(game, "Hard").click()
    expect(button(game, "Hard")).to_have_attribute("aria-pressed", "true")
    button(game, PANEL).click()
    expect(button(game, PANEL)).to_have_attribute("aria-expanded", "true")
    for _ in range(8):
        page.keyboard.press("1")
    expect_round(game, 8)
    expect(game.get_by_text("What it expected you to throw")).to_be_visible()
    for scheme, card in (("light", "rgb(255, 250, 240)"), ("dark", "rgb(38, 33, 51)")):
        page.emulate_media(color_scheme=scheme)
        expect(game).to_have_css("background-color", card)
        assert serious_violations(page) == []


def test_a_phone_shows_hands_result_and_scores_without_scrolling(page, game):
    button(game, "Rock").click()
    expect_round(game, 1)
    for width, height in [*PHONES, (2560, 1440)]:
        page.set_viewport_size({"width": width, "height": height})
        assert not scrolls_sideways(page)
        for part in game.locator(".rps-move, .rps-reply, .rps-result, .rps-score").all():
            expect(part).to_be_in_viewport(ratio=0.99)
        for image in game.locator("img").all():
            assert 75 <= image.evaluate("image => image.clientWidth") <= 300
            expect(image).to_have_css("margin", "4px")


def test_five_hands_and_the_open_panel_fit_a_phone(open_notebook):
    cell = "from rps_widgets import RpsGame\nRpsGame('constant', hands=5)"
    page = open_notebook("voila/render", cell)
    game = ready(page)
    button(game, PANEL).click()
    page.keyboard.press("4")
    expect(game.get_by_role("status")).to_contain_text("Spock beats rock")
    for width, height in PHONES:
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function(
            "w => document.querySelector('.rps-screen').clientWidth < w", arg=width
        )
        assert not scrolls_sideways(page)


def test_an_error_shows_under_the_game_as_text(open_notebook):
    cell = "from rps_widgets import RpsGame\nRpsGame(lambda mine, theirs: '<b>well</b>')"
    game = ready(open_notebook("voila/render", cell))
    button(game, "Rock").click()
    expect(game.get_by_role("alert")).to_contain_text("'<b>well</b>' is not a move")
    expect_scores(game, 0, 0)


def test_fifteen_hands_of_ones_own_fit_a_phone(open_notebook, page):
    page.set_viewport_size({"width": 360, "height": 640})
    sets = (ROOT / "tests/hand_sets.py").read_text("utf-8")
    open_notebook(
        "voila/render", f"{sets}import rps_widgets\nrps_widgets.RpsGame('constant', hands=FIFTEEN)"
    )
    button(page, "Lightning").click()
    expect_scores(page, 5, 0)
    for part in (*page.locator(".rps-move").all(), page.locator(".rps-result")):
        expect(part).to_be_in_viewport(ratio=0.99)
    page.get_by_text("What beats what").click()
    expect(page.get_by_text("for 5 points", exact=True)).to_be_visible()


def test_two_friends_play_in_german_and_the_first_throw_is_hidden(open_notebook):
    words = {"rock": "Stein", "player_1": "Ada", "friend_waiting": "{next} ist dran."}
    cell = f"from rps_widgets import RpsGame\nRpsGame('friend', words={words})"
    page = open_notebook("voila/render", cell)
    game = page.locator(".rps-classic")
    button(game, "Stein").dblclick()
    expect(game.get_by_role("status")).to_have_text("Player 2 ist dran.")
    expect(game).to_be_focused()
    expect_borders(game, GREEN, GREEN, GREEN)
    flash = "key => { key.click(); return getComputedStyle(key).opacity }"
    assert game.locator("[aria-keyshortcuts=S]").evaluate(flash) == "1"
    page.keyboard.press("l")
    expect(game.locator(".rps-result")).to_have_text("Ada Wins!")
    tag = button(game, "Stein").evaluate("hand => getComputedStyle(hand, '::before').content")
    assert tag == '"Ada"'
