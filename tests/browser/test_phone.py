"""Thumbs on a small phone, stray keys, and a second tab."""

import time

import pytest
from playwright.sync_api import expect

from rps_widgets import Match
from tests.browser.playing import (
    button,
    expect_round,
    looks_right,
    open_page,
    ready,
    remembered,
    upload,
)


class Thumb:
    """Taps at times that the test names, however fast or slow the machine is."""

    def __init__(self, page):
        self._input, self._clock = page.context.new_cdp_session(page), None

    def tap(self, target, after):
        """Tap a button, or the last spot if that is None, so many seconds after the last tap."""
        if target:
            target.scroll_into_view_if_needed()
            box = target.bounding_box()
            self._spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        self._clock = (self._clock or time.time()) + after
        for kind, points in (("touchStart", [self._spot]), ("touchEnd", [])):
            touch = {"type": kind, "touchPoints": points, "timestamp": self._clock}
            self._input.send("Input.dispatchTouchEvent", touch)


@pytest.fixture
def page(visitor):
    return visitor(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)


def turn(page, number):
    return page.locator(f'[data-rps-click^="straight:rock@{number}/"]')


def test_a_second_tap_does_not_act_on_what_appeared_and_a_quick_next_one_does(page, dashboard):
    page.goto(f"{dashboard.url}#regatta")
    twin, thumb = Match.start("regatta", 3), Thumb(page)
    upload(page, twin.to_json())
    thumb.tap(turn(page, 0), after=0)
    expect(turn(page, 1)).to_be_visible()
    thumb.tap(None, after=0.2)
    thumb.tap(page.locator('[data-rps-click^="straight:paper@1/"]'), after=0.1)
    expect(turn(page, 2)).to_be_visible()
    thumb.tap(None, after=0.45)
    for hand in ("rock", "paper", "paper"):
        twin.submit(0, {"steer": "straight", "hand": hand})
    remembered(page, twin.to_json())

    open_page(page, "Classic")
    thumb.tap(button(ready(page), "Rock"), after=60)
    for _ in range(4):
        thumb.tap(None, after=0.1)
    expect_round(ready(page), 5)


def test_an_answer_appears_in_sight_and_moves_nothing(page, dashboard):
    page.goto(f"{dashboard.url}#cards")
    upload(page, Match.start("cards", 1, seats=4).to_json())
    discard = button(page, "Discard")
    discard.scroll_into_view_if_needed()
    before = discard.bounding_box()
    discard.click(force=True)
    expect(page.get_by_text("Draw a card first")).to_be_in_viewport(ratio=1)
    assert discard.bounding_box() == before
    looks_right(page)
    page.keyboard.press("s")
    expect(page.get_by_text("Draw a card first")).to_have_count(0)

    open_page(page, "Contact")
    button(page, "Send").click()
    expect(page.get_by_text("Not sent.")).to_be_in_viewport(ratio=1)

    open_page(page, "Bot arena")
    button(page.locator(".rps-arena"), "Play").click()
    expect(button(page.locator(".rps-arena"), "Rock")).to_be_in_viewport(ratio=1)
    expect(page.locator(".rps-arena .rps-classic")).to_be_focused()

    open_page(page, "Classic")
    ready(page)
    page.keyboard.press("x")
    question = page.get_by_role("alertdialog")
    expect(question).to_contain_text("your game of Janken Phases")
    expect(question).to_be_in_viewport(ratio=1)
    looks_right(page)
    for key in ("1", "x", "Escape"):
        page.keyboard.press(key)
    expect(question).to_have_count(0)
    page.keyboard.press("1")
    expect_round(ready(page), 1)
    button(ready(page), "Why did it throw that?").click()
    expect(page.locator(".rps-insights section").first).to_be_in_viewport(ratio=1)


def test_keys_outlast_a_click_on_the_margin_and_the_menu(visitor, dashboard):
    page = visitor()
    page.goto(dashboard.url)
    game = ready(page)
    page.mouse.click(10, 500)
    page.keyboard.press("1")
    expect_round(game, 1)
    button(page, "Menu").click()
    expect(page.locator(".rps-menu").get_by_role("link", name="Rules")).to_be_visible()
    page.keyboard.press("2")  # the menu covers the game, so this is no throw
    page.keyboard.press("Escape")
    expect(button(page, "Menu")).to_have_attribute("aria-expanded", "false")
    page.keyboard.press("3")
    expect(button(game, "Scissors")).to_have_attribute("aria-current", "true")
    expect_round(game, 2)


def test_an_older_tab_continues_at_the_latest_turn_and_a_reload_keeps_sprint(page, dashboard):
    page.goto(f"{dashboard.url}#regatta")
    twin = Match.start("regatta", 3, boat="turtle")
    upload(page, twin.to_json())
    remembered(page, twin.to_json())
    older = page.context.new_page()
    older.goto(f"{dashboard.url}#regatta")
    expect(button(older, "Turtle")).to_have_attribute("aria-pressed", "true")

    button(page, "Sprint").click()
    turn(page, 0).click()
    twin.submit(0, {"steer": "straight", "hand": "rock", "sprint": True})
    remembered(older, twin.to_json())
    button(older, "Continue").click()
    turn(older, 1).click()
    expect(turn(page, 2)).to_be_visible()

    page.reload()
    button(page, "Continue").click()
    expect(turn(page, 2)).to_be_visible()
    expect(button(page, "Sprint")).to_have_attribute("aria-pressed", "true")

    # Another tab's save arrives between a click and its answer, and no event tells of it.
    other = Match.start("regatta", 4).to_json()
    turn(page, 2).evaluate(
        "(go, save) => { go.click(); localStorage[Object.keys(localStorage)[0]] = save; }", other
    )
    expect(page.get_by_role("alertdialog")).to_contain_text("saved a different game")
    remembered(page, other)

    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    button(page, "Keep this one").click()
    warning = page.get_by_role("alert").filter(has_text="Not saved")
    expect(warning).to_be_in_viewport()
    page.evaluate("""() => {
      Storage.prototype.setItem = function (key, text) { this[key] = text; };
    }""")
    page.keyboard.press("w")
    expect(warning).to_have_count(0)
