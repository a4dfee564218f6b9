"""The dashboard through a relay that delays, drops and cuts."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.playing import button, expect_round, open_game, open_page, ready
from tests.dashboard.kernel_client import get
from tests.relay import Relay
from tests.support import command, serve, wait_until


@pytest.fixture
def relay(dashboard):
    def complaints():  # other tests share this server, and the kernels that they left are culled
        return [line for line in dashboard.log.read_text().splitlines() if "Culling" not in line]

    before = complaints()
    with Relay(dashboard.port) as running:
        yield running
    assert complaints() == before


@pytest.mark.parametrize(
    ("request_part", "how"),
    [(b"/channels", "reset"), (b"/channels", "hang"), (b"/bundle/", "reset")],
    ids=["dropped handshake", "hanging handshake", "dropped script"],
)
def test_the_page_loads_though_a_request_is_lost(relay, page, request_part, how):
    for _ in range(1 if request_part == b"/channels" else 4):  # a browser retries a script itself
        relay.spoil_next(request_part, how)
    game = open_game(page, relay.url)
    button(game, "Rock").click()
    expect_round(game, 1)
    assert relay.has_spoilt_all


def test_connection_lost_goes_only_when_the_board_works_and_nothing_is_lost(relay, page):
    game, lost = open_game(page, relay.url), page.get_by_text("Connection lost")
    status = "jupyterapp.widgetManager.kernel.connectionStatus"
    page.keyboard.press("1")
    expect_round(game, 1)

    relay.cut()
    expect(lost).to_be_visible()
    relay.mend()
    expect(lost).to_have_count(0)
    assert page.evaluate(status) == "connected"
    page.keyboard.press("1")
    expect_round(game, 2)

    relay.answers_are_held = True  # the kernel plays this round, and its answer never arrives
    page.keyboard.press("2")
    expect(lost).to_be_visible()
    relay.bytes_a_second = 4000  # ipywidgets gives the widgets' state four seconds to arrive
    relay.deafen_websockets()
    relay.answers_are_held = False
    expect(lost).to_have_count(0, timeout=90_000)
    assert "Round 3:" in game.get_by_role("status").text_content()
    relay.bytes_a_second = float("inf")
    page.wait_for_function("Object.values(sessionStorage).some((text) => / 1.$/.test(text))")
    page.reload()
    expect(ready(page).locator(".rps-result")).to_have_attribute("data-caption", re.compile("3:"))


def test_two_quick_backs_on_a_slow_line_leave_the_history_whole(relay, page):
    open_game(page, relay.url)
    for caption in ("Rules", "Contact"):
        open_page(page, caption)
        expect(page.get_by_role("heading", name=caption, exact=True)).to_be_visible()
    relay.delay, steps = 0.3, page.evaluate("history.length")
    page.go_back()
    page.go_back()
    ready(page)
    assert (page.url, page.evaluate("history.length")) == (relay.url, steps)
    page.go_forward()
    page.go_forward()
    expect(page.get_by_role("heading", name="Contact")).to_be_visible()
    expect(page).to_have_url(f"{relay.url}#contact")


def test_thanks_does_not_stay_over_a_message_that_was_never_delivered(relay, page):
    page.goto(f"{relay.url}#contact")
    thanks = page.get_by_text("Thank you!")
    for caption in ("First name", "Last name", "Email", "Message"):
        page.get_by_label(caption).fill("rex@example.org")
    button(page, "Send").click()
    expect(thanks).to_be_visible()
    expect(page.get_by_label("Message")).to_have_value("")
    relay.cut()
    page.get_by_label("Message").fill("and another thing")
    expect(thanks).to_have_count(0)


def test_a_full_arcade_keeps_a_place_over_a_reload_and_frees_it_on_leaving(visitor, tmp_path):
    with serve([command("rps-widgets"), "--max-visitors=1"], tmp_path) as server:
        assert get(server.url)[1]  # a link preview takes the only place
        ada, bob = visitor(), visitor()
        button(open_game(ada, f"{server.url}?theme=dark#classic"), "Rock").click()
        expect_round(ready(ada), 1)
        assert bob.goto(server.url).status == 503
        expect(bob.get_by_role("heading", name="The arcade is full")).to_be_visible()

        ada.reload(wait_until="commit")
        assert get(f"{server.url}?place=new")[0] == 503
        button(ready(ada), "Rock").click()
        expect_round(ready(ada), 2)
        assert ada.url == f"{server.url}?theme=dark#classic"

        ada.goto("about:blank")
        wait_until(lambda: get(server.url)[0] == 200)
        button(bob, "Try again").click()
        ready(bob)
    assert server.log.read_text() == f"The arcade is open at {server.url}\n"
