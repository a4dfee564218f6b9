from playwright.sync_api import expect

from rps_widgets import Match
from rps_widgets.games.regatta.helm import KEYS
from rps_widgets.hands import NAMES
from tests.browser.playing import button, looks_right, remembered, upload


def row(page, twin):
    """Follow the hint by keyboard. `twin` is the same race, and says what the page must show."""
    view, order = twin.view(0), twin.hint(0)
    if view.leg and not view.boat.reach:
        button(page, f"Start leg {view.leg + 1}").click()
    page.wait_for_selector(f'[data-rps-click^="straight:rock@{twin.turn}/"]')
    page.keyboard.press(KEYS[order.steer][NAMES.index(order.hand)].lower())
    twin.submit(0, {"steer": order.steer, "hand": order.hand})


def test_a_race_goes_to_the_podium_with_a_reload_and_under_15_kb_a_turn(page, dashboard):
    twin, frames, turns = Match.start("regatta", 3, difficulty="hard"), [], []

    def count(socket):
        for event in ("framesent", "framereceived"):
            socket.on(event, lambda frame: frames.append(len(frame)))

    page.on("websocket", count)
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(f"{dashboard.url}#regatta")
    upload(page, twin.to_json())
    for _ in range(3):
        row(page, twin)
    remembered(page, twin.to_json())
    looks_right(page)
    page.emulate_media(color_scheme="dark")  # a stack's number has a white outline in both themes
    expect(page.locator(".rps-water p > b").first).to_have_css("color", "rgb(36, 24, 32)")
    page.reload()
    button(page, "Continue").click()
    while not twin.over:
        frames.clear()
        row(page, twin)
        remembered(page, "" if twin.over else twin.to_json())
        if twin.view(0).boat.reach > 2:  # the first of a leg includes the click on its table
            turns.append(sum(frames))
    expect(page.get_by_role("list", name="Podium")).to_be_visible()
    expect(page.get_by_role("table")).to_contain_text(f"{twin.view(0).boat.total:.2f}")
    looks_right(page)
    assert 3000 < max(turns[1:]) < 15_000


def test_no_rivals_name_lies_on_a_boat(page, dashboard):
    twin = Match.start("regatta", 3, difficulty="easy")
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(f"{dashboard.url}#regatta")
    upload(page, twin.to_json())
    names = 0
    for _ in range(25):
        row(page, twin)
        covered = page.evaluate(
            """() => [...document.querySelectorAll(".rps-marker")]
                .filter((name) => getComputedStyle(name).opacity > 0)
                .map((name) => name.getBoundingClientRect())
                .map((a) => [...document.querySelectorAll(".rps-boat")]
                    .filter((boat) => boat.style.getPropertyValue("--y") >= 0)
                    .map((boat) => boat.getBoundingClientRect())
                    .some((b) => a.left < b.right && b.left < a.right
                        && a.top + 1 < b.bottom && b.top < a.bottom))"""
        )
        assert not any(covered)
        names += len(covered)
    assert names
