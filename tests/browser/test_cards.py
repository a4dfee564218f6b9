import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.playing import arrive, button, looks_right, upload
from tests.support import serve, wait_until

DEALS = Path(__file__).parents[1] / "games" / "cards" / "deals"
KEYS = {"draw": "s", "take": "d", "lay": "l", "add": "a", "discard": "d", "any": "1"}

# Every table of this dashboard has the same deal, with a short first round.
SEEDED = """
import sys; sys.modules["rfc3987_syntax"] = None  # as the command does
from rps_widgets import cli
from rps_widgets.engine.match import initial_record
from rps_widgets.online.server import hosted_table
hosted_table.initial_record = lambda game, _seed, options: initial_record(game, 22, options)
cli.main()
"""


@pytest.fixture
def seeded(tmp_path):
    with serve([sys.executable, "-c", SEEDED], tmp_path) as server:
        yield server


def held(page):
    hand = page.get_by_role("group", name="Your cards")
    expect(hand).to_be_visible()
    return hand.get_by_role("button").evaluate_all("all => all.map((card) => card.ariaLabel)")


def turn_of(page):
    """Return the turn that a page shows, and whether it asks for a move. None after the round."""
    return page.evaluate("""() => {
        const call = document.querySelector(".rps-felt h2")?.textContent;
        const turn = document.querySelector(".rps-moves button")?.dataset.rpsClick.split("@")[1];
        return call ? [turn, !call.startsWith("Waiting")] : null;
    }""")


def follow_the_hint(page, shown):
    page.keyboard.press("h")
    hint = page.locator(".rps-felt").get_by_text("Hint: ").inner_text()
    if " add " in hint:
        page.wait_for_selector(".rps-pile.rps-lit")
    page.keyboard.press(KEYS[hint.split()[1]])
    wait_until(lambda: turn_of(page) != shown)


def test_two_people_and_a_computer_play_a_round_and_one_returns_to_the_same_cards(visitor, seeded):
    ada = arrive(visitor(), f"{seeded.url}#lobby", "Ada")
    for caption in ("Janken Phases", "2 players"):
        button(ada, caption).click()
    ada.get_by_role("group", name="Players").get_by_role("button", name="3").click()
    expect(button(ada, "Full rules")).to_have_attribute("aria-pressed", "true")
    button(ada, "Original").click()  # whose rounds are shorter
    button(ada, "Open a table").click()
    link = ada.get_by_label("Link to this table").input_value()
    button(ada, "Add the computer").click()
    bob = arrive(visitor(), link, "Bob")
    cards, browser = held(bob), bob.context
    assert len(cards) == 8

    bob.goto("about:blank")
    bob.close()
    bob = browser.new_page()
    bob.set_viewport_size({"width": 360, "height": 640})
    bob.goto(f"{seeded.url}#lobby")
    assert held(bob) == cards
    looks_right(bob)

    while all(shown := [turn_of(ada), turn_of(bob)]):
        for page, (turn, asks) in zip((ada, bob), shown, strict=True):
            if asks and turn == shown[0][0] == shown[1][0]:
                follow_the_hint(page, [turn, asks])
                break
    for page in (ada, bob):
        expect(page.get_by_role("heading", name="went out in round 1")).to_be_visible()
        expect(page.get_by_role("table", name="Score sheet")).to_contain_text("✓")
    looks_right(bob)


def test_four_seats_fit_a_phone_and_a_laptop_has_a_layout_of_its_own(visitor, seeded):
    page = visitor(viewport={"width": 360, "height": 640})
    page.goto(f"{seeded.url}#cards")
    upload(page, (DEALS / "four_seats_laid.json").read_text())
    for part in (button(page, "Menu"), page.get_by_label("Your cards"), button(page, "Discard")):
        expect(part).to_be_in_viewport(ratio=1)
    beside = page.get_by_role("heading", name="Phases and points")
    expect(beside).to_be_hidden()
    page.set_viewport_size({"width": 1440, "height": 900})
    expect(beside).to_be_in_viewport()
    looks_right(page)
    page.set_viewport_size({"width": 1280, "height": 720})
    expect(button(page, "Discard")).to_be_in_viewport(ratio=1)


def test_four_seats_fit_a_phone_held_sideways(visitor, dashboard):
    page = visitor(viewport={"width": 640, "height": 360}, has_touch=True, is_mobile=True)
    page.goto(f"{dashboard.url}#cards")
    upload(page, (DEALS / "four_seats_laid.json").read_text())
    assert held(page)
    for part in page.locator(".rps-place, .rps-own-cards, .rps-moves").all():
        expect(part).to_be_in_viewport(ratio=0.99)
